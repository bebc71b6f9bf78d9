package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.input.Input;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.time.DaySet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedCopiesTest extends SourceTest {
  private static final String START = "Title\nday;n\n2024-03-01;1\n2024-03-02;2\n";

  private Input read(String text) {
    return write("e.csv", text).source("file: e.csv", "time: day");
  }

  private List<Path> copies() throws IOException {
    try (Stream<Path> all = Files.walk(path(".accrete/cache"))) {
      return all.filter(path -> path.toString().endsWith(".parquet")).toList();
    }
  }

  private long parses() {
    return statements.stream().filter(sql -> sql.startsWith("COPY")).count();
  }

  @Test
  void aFileIsParsedOnceForEachVersion() {
    Input input = read(START);
    rows(input);
    rows(input.select(DaySet.parse("2024-03-02")));
    assertThat(parses()).isEqualTo(1);
    ChangeTokens before = input.tokens();

    Input rewritten = read(START);
    assertThat(rows(rewritten)).hasSize(2);
    assertThat(rewritten.tokens().differences(before)).isEqualTo(DaySet.NONE);
    assertThat(String.join("", statements)).doesNotContain("read_csv");
  }

  @Test
  void aFileThatGrewIsParsedFromWhereItEnded() {
    ChangeTokens before = read(START).tokens();
    Input grown = read(START + "2024-03-03;3\r\n");
    assertThat(grown.tokens().differences(before)).hasToString("2024-03-03");
    assertThat(statements).noneMatch(sql -> sql.startsWith("COPY") && sql.contains("e.csv"));
    assertThat(rows(grown)).containsExactly("2024-03-01|1", "2024-03-02|2", "2024-03-03|3");
  }

  @Test
  void aFaultInAddedLinesHasItsLineInTheWholeFile() {
    read(START).columns();
    assertThatThrownBy(read(START + "2024-03-03\n")::columns)
        .hasMessageStartingWith("e.csv: line 5 has too few");
  }

  @ParameterizedTest
  @ValueSource(strings = {"e.csv", "e.jsonl"})
  void growingAndEditingAtRandomGivesTheRowsOfTheText(String name) throws IOException {
    Random random = new Random(name.length());
    boolean json = name.endsWith("jsonl");
    List<String> values = new ArrayList<>();
    for (int step = 0; step < 25; step++) {
      int change = values.isEmpty() ? 0 : random.nextInt(8);
      if (change == 6) {
        values.set(random.nextInt(values.size()), Integer.toString(1 + random.nextInt(9)));
      } else if (change == 7) {
        // The last line grows, which is no new line.
        values.set(values.size() - 1, values.get(values.size() - 1) + "0");
      } else {
        values.add(Integer.toString(1 + random.nextInt(9)));
      }
      StringJoiner text =
          new StringJoiner("\n", json ? "" : "day,n\n", random.nextBoolean() ? "\n" : "");
      List<String> rows = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        LocalDate day = LocalDate.of(2024, 3, 1 + i / 2);
        text.add((json ? "{\"day\": \"%s\", \"n\": %s}" : "%s,%s").formatted(day, values.get(i)));
        rows.add(day + "|" + values.get(i));
      }
      if (step % 5 == 4) {
        for (Path copy : copies()) {
          Files.write(copy, Arrays.copyOf(Files.readAllBytes(copy), 20));
        }
      }
      Input input = write(name, text.toString()).source("file: " + name, "time: day");
      assertThat(rows(input)).containsExactlyInAnyOrderElementsOf(rows);
      assertThat(input.rowCounts().rows().values().stream().mapToLong(n -> n).sum())
          .isEqualTo(rows.size());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1        | {"day": "2024-03-02", "v": "2"} | BIGINT
          {"a": 1} | {"day": "2024-03-02", "v": ""}  | VARCHAR
          1        | {"v": 2}                        | BIGINT
          1        | {"day": null}                   | BIGINT
          """)
  void addedJsonReadsAsItDoesInTheWholeFile(String value, String added, String type) {
    String text = "";
    for (String line :
        List.of(
            "{\"day\": \"2024-03-01\", \"k\": 1}",
            "{\"day\": \"2024-03-01\", \"v\": " + value + "}",
            added)) {
      text += line + "\n";
      write("e.jsonl", text).source("file: e.jsonl", "time: day").columns();
    }
    Input grown = source("file: e.jsonl", "time: day");
    assertThat(types(grown)).isEqualTo("day DATE, k BIGINT, v " + type);
    assertThat(rows(grown))
        .hasSize(3)
        .isEqualTo(rows(write("whole.jsonl", text).source("file: whole.jsonl", "time: day")));
  }

  @Test
  void lostCopiesChangeNothing() throws IOException {
    read(START).columns();
    ChangeTokens before = read(START + "2024-03-03;3\n").tokens();
    for (Path copy : copies()) {
      Files.delete(copy);
    }
    Input input = source("file: e.csv", "time: day");
    assertThat(rows(input)).containsExactly("2024-03-01|1", "2024-03-02|2", "2024-03-03|3");
    assertThat(input.tokens().differences(before)).isEqualTo(DaySet.NONE);
  }

  @Test
  void onlyCopiesOfPresentFilesAreKept() throws IOException {
    write("sources/other.yml", "file: e.csv")
        .write("e.csv", START)
        .open(Access.WRITE)
        .input("other")
        .columns();
    Files.delete(path("sources/other.yml"));
    for (int n = 1; n < 5; n++) {
      read("day,n\n2024-03-01," + n + "\n").columns();
      assertThat(copies()).hasSize(1);
    }
  }

  @Test
  void aCommandThatOnlyReadsLeavesNoCopyInTheProject() {
    write("e.csv", START).write("sources/e.yml", "file: e.csv");
    assertThat(rows(open(Access.READ).input("e"))).hasSize(2);
    assertThat(path(".accrete")).doesNotExist();
  }
}
