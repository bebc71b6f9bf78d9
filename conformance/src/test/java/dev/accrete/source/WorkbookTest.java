package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.input.Input;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.time.DaySet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class WorkbookTest extends SourceTest {
  private void workbook(String... sheets) throws IOException {
    try (OutputStream out = Files.newOutputStream(path("e.xlsx"));
        org.dhatim.fastexcel.Workbook book =
            new org.dhatim.fastexcel.Workbook(out, "test", "1.0")) {
      book.newWorksheet("Blank");
      for (String name : sheets) {
        Worksheet sheet = book.newWorksheet(name);
        sheet.value(0, 0, "Sales, March");
        List<String> header = List.of("day", "at", "amount", "code", "ok", "note");
        IntStream.range(0, header.size()).forEach(i -> sheet.value(2, i, header.get(i)));
        sheet.value(3, 0, LocalDate.of(2024, 3, 1));
        sheet.style(3, 0).format("dd/mm/yyyy").set();
        sheet.value(3, 1, LocalDateTime.of(2024, 3, 1, 23, 59, 59));
        sheet.style(3, 1).format("yyyy-mm-dd hh:mm").set();
        sheet.value(3, 2, new BigDecimal("1.1000000000000001"));
        sheet.style(3, 2).format("[Red]#,##0.00 \"days\"").set();
        sheet.value(3, 3, "007");
        sheet.value(3, 4, true);
        sheet.value(3, 5, name + ", \"quoted\"");
        sheet.value(5, 0, "2024-03-02");
        sheet.value(5, 2, 1234.567);
        sheet.style(5, 2).format("#,##0.00 USD").set();
      }
    }
  }

  @Test
  void readsTheOneSheetWithRows() throws IOException {
    workbook("Orders");
    for (String options : List.of("", "csv: {skip: 2, decimal: ','}")) {
      assertThat(rows(source("file: e.xlsx", "time: day", options)))
          .containsExactly(
              "2024-03-01|2024-03-01 23:59:59|1.1|007|true|Orders, \"quoted\"",
              "2024-03-02|NULL|1234.567|NULL|NULL|NULL");
      assertThat(warnings()).isEmpty();
    }
  }

  @Test
  void asksWhichOfSeveralSheets() throws IOException {
    workbook("Orders", "Returns");
    assertThatThrownBy(source("file: e.xlsx")::columns)
        .hasMessageContainingAll("e.xlsx: has several sheets", "'sheet'", "Orders, Returns");
    assertThatThrownBy(source("file: e.xlsx", "sheet: Order")::columns)
        .hasMessageContaining("has no sheet 'Order'");
    ChangeTokens before = source("file: e.xlsx", "sheet: Orders").tokens();
    Input returns = source("file: e.xlsx", "sheet: Returns");
    assertThat(rows(returns).get(0)).endsWith("Returns, \"quoted\"");
    assertThat(returns.tokens().differences(before)).isEqualTo(DaySet.ALL);
  }

  @Test
  void saysHowToSaveCellsOfAnUnknownKind() throws IOException {
    workbook("Orders");
    try (FileSystem zip = FileSystems.newFileSystem(path("e.xlsx"))) {
      Path sheet = zip.getPath("xl/worksheets/sheet2.xml");
      Files.writeString(sheet, Files.readString(sheet).replace("t=\"b\"", "t=\"d\""));
    }
    assertThatThrownBy(source("file: e.xlsx")::columns)
        .hasMessageContainingAll("e.xlsx: cannot be read", "Save it again as an Excel Workbook");
  }

  @Test
  void refusesWhatIsNoWorkbook() {
    assertThatThrownBy(write("e.xlsx", "day,n\n").source("file: e.xlsx")::columns)
        .hasMessageStartingWith("e.xlsx: is damaged");
  }

  @Test
  void refusesOneThatUnpacksToTooMuch() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("xl/worksheets/sheet1.xml"));
    }
    // The archive's directory, 22 bytes from its end, says where the entry's size is stated.
    ByteBuffer archive = ByteBuffer.wrap(bytes.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    archive.putInt(archive.getInt(archive.limit() - 6) + 24, 1_000_000_001);
    assertThatThrownBy(write("e.xlsx", archive.array()).source("file: e.xlsx")::columns)
        .hasMessageStartingWith("e.xlsx: unpacks to more than 1000 MB");
  }
}
