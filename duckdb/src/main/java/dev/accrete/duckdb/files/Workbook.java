package dev.accrete.duckdb.files;

import dev.accrete.project.Source;
import dev.accrete.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/** Saves a sheet of an .xlsx file as CSV. Its library is loaded only when this class is. */
final class Workbook {
  private static final long MOST_MEGABYTES = 1000;

  private Workbook() {}

  static void writeCsv(FileSource from, DataFile file, Path csv) throws IOException {
    requireSmall(file);
    Optional<String> wanted = ((Source.FileOrigin) from.source().origin()).sheet();
    try (ReadableWorkbook book =
            new ReadableWorkbook(file.path().toFile(), new ReadingOptions(true, true));
        Writer out = Files.newBufferedWriter(csv)) {
      Map<Sheet, Integer> widths = new LinkedHashMap<>();
      for (Sheet sheet :
          book.getSheets()
              .filter(each -> wanted.map(each.getName()::equalsIgnoreCase).orElse(true))
              .toList()) {
        try (Stream<Row> rows = sheet.openStream()) {
          int width =
              rows.filter(row -> row.getFirstNonEmptyCell().isPresent())
                  .mapToInt(Row::getCellCount)
                  .max()
                  .orElse(0);
          widths.compute(sheet, (key, none) -> width > 0 || wanted.isPresent() ? width : null);
        }
      }
      if (widths.size() > 1 || (widths.isEmpty() && wanted.isPresent())) {
        throw file.fault(
            "has %s. Name one with 'sheet'%s: %s"
                .formatted(
                    wanted
                        .map(name -> "no sheet '" + name + "'")
                        .orElse("several sheets with rows"),
                    from.where(),
                    book.getSheets().map(Sheet::getName).collect(Collectors.joining(", "))));
      }
      for (Map.Entry<Sheet, Integer> sheet : widths.entrySet()) {
        try (Stream<Row> rows = sheet.getKey().openStream()) {
          int written = 0;
          for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
            Row row = each.next();
            out.append("\n".repeat(Math.max(0, row.getRowNum() - 1 - written)));
            written = row.getRowNum();
            for (int i = 0; i < sheet.getValue(); i++) {
              String text =
                  row.getOptionalCell(i)
                      .map(
                          cell ->
                              text(
                                  cell,
                                  book.isDate1904(),
                                  from.source().csv().decimal().orElse(".")))
                      .orElse("");
              out.append('"')
                  .append(text.replace("\"", "\"\""))
                  .append(i + 1 < sheet.getValue() ? "\"," : "\"\n");
            }
          }
        }
      }
    } catch (ExcelReaderException | UncheckedIOException | IllegalStateException e) {
      throw new IOException(e.getMessage() + ". Save it again as an Excel Workbook, or as CSV", e);
    }
  }

  // A time is a number whose format shows a day, a year or an hour outside quotes and brackets.
  // The D of 0.00 USD is no day.
  private static String text(Cell cell, boolean from1904, String decimalMark) {
    if (!(cell.getValue() instanceof BigDecimal stored)) {
      return Objects.toString(cell.getValue() == null ? cell.getRawValue() : cell.getValue(), "");
    }
    String format =
        Objects.toString(cell.getDataFormatString(), "")
            .replaceAll("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].", "");
    boolean day =
        (format.matches("(?i).*[dy].*") && !format.matches("(?i)[^s]*[#0].*"))
            || String.valueOf(cell.getDataFormatId()).matches("1[4-7]|22|2[7-9]|3[01]");
    if (day || (format.matches("(?i).*h.*") && stored.doubleValue() < 1)) {
      LocalDateTime time =
          LocalDate.of(1899, 12, 30)
              .atStartOfDay()
              .plusDays(from1904 ? 1462 : 0)
              .plus(Duration.ofMillis(Math.round(stored.doubleValue() * 86_400_000)));
      return !day ? time.toLocalTime().toString() : time.toString().replaceFirst("T00:00$", "");
    }
    // Excel writes 1.1 as 1.1000000000000001.
    BigDecimal number = stored.scale() > 0 ? BigDecimal.valueOf(stored.doubleValue()) : stored;
    return number.stripTrailingZeros().toPlainString().replace(".", decimalMark);
  }

  // The sizes that an archive states may be false, so the bytes are counted.
  private static void requireSmall(DataFile file) throws IOException {
    long left = MOST_MEGABYTES * 1_000_000;
    try (ZipFile zip = new ZipFile(file.path().toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        try (InputStream bytes = zip.getInputStream(entry)) {
          left -= entry.getSize() > left ? entry.getSize() : bytes.skip(left + 1);
        }
        if (left < 0) {
          throw file.fault("unpacks to more than " + MOST_MEGABYTES + " MB; save its sheet as CSV");
        }
      }
    } catch (ZipException e) {
      throw file.fault("is damaged, has a password, or is no .xlsx workbook; save it again as one");
    }
  }
}
