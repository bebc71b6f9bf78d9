package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.accrete.input.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RememberedTypesTest extends SourceTest {
  private String type(String... options) {
    return source("file: d", "time: day", String.join("\n", options)).columns().get(1).type().sql();
  }

  private void write(int day, String value) {
    write("d/" + day + ".csv", "day;v\n2024-03-0" + day + ";" + value + "\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10.5                | 10         | DOUBLE
          007                 | 12         | VARCHAR
          1234567890123456781 | 5          | BIGINT
          99999999999999.99   | 5          | DECIMAL(38,2)
          2024-03-01 10:00    | 2024-03-02 | TIMESTAMP
          2024-03-01 10:00Z   | 2024-03-02 | TIMESTAMPTZ
          """)
  void aTypeOutlivesTheFileThatCalledForIt(String old, String kept, String type)
      throws IOException {
    write(1, old);
    write(2, kept);
    assertThat(type()).isEqualTo(type);
    Files.delete(path("d/1.csv"));
    assertThat(List.of(type(), type())).containsOnly(type);
    assertThat(type("types: {day: date}")).isEqualTo(type);
    assertThat(List.of(type("types: {v: string}"), type())).containsExactly("VARCHAR", type);
  }

  @Test
  void integersThatWereTooLongForADoubleNeverWidenToOne() throws IOException {
    write(1, "1234567890123456781");
    write(2, "1");
    type();
    Files.delete(path("d/1.csv"));
    type();
    write(3, "0.5");
    assertThat(type()).isEqualTo("DECIMAL(38,1)");
  }

  @Test
  void aStrayValueMakesTextOnlyUntilItIsMendedUnlessItExpires() throws IOException {
    write(1, "1");
    write(2, "NA");
    assertThat(type("retention: 2d")).isEqualTo("VARCHAR");
    write(2, "2");
    assertThat(type("retention: 2d")).isEqualTo("BIGINT");

    write(1, "12A");
    assertThat(type("retention: 2d")).isEqualTo("VARCHAR");
    Files.delete(path("d/1.csv"));
    assertThat(List.of(type("retention: 2d"), type("retention: 2d"))).containsOnly("VARCHAR");
    assertThat(warnings()).singleElement().asString().contains("stays text", "types");
    assertThat(type("retention: 2d", "types: {v: integer}")).isEqualTo("BIGINT");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aNewOptionMakesANewStart() {
    write(1, "Mar 4 24");
    assertThat(type()).isEqualTo("VARCHAR");
    assertThat(type("csv: {date_format: '%b %d %y'}")).isEqualTo("DATE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          29/02/2024 | 01/03/2024 |                     | 2024-03-01
          02/29/2024 | 03/01/2024 | types: {v: date}    | 2024-03-01
          1,5        | 1.234      |                     | 1234.0
          1.5        | 1,234      | types: {v: double}  | 1234.0
          1.5        | 1.234      |                     | 1.234
          1,5        | 2.5        |                     | 2.5
          """)
  void whatAnExpiredFileShowedSettlesTheOthers(String old, String kept, String types, String value)
      throws IOException {
    String options = "retention: 1d\n" + (types == null ? "" : types);
    write(1, old);
    type(options);
    Files.delete(path("d/1.csv"));
    write(2, kept);
    for (int run = 0; run < 2; run++) {
      assertThat(rows(source("file: d", "time: day", options)))
          .containsExactly("2024-03-02|" + value);
    }
  }

  @Test
  void parquetTypesDoNotNarrow() throws IOException {
    parquet("d/1.parquet", "SELECT DATE '2024-03-01' AS day, 1.25::DECIMAL(9,2) AS v")
        .parquet("d/2.parquet", "SELECT DATE '2024-03-02' AS day, 1::SMALLINT AS v");
    assertThat(type()).isEqualTo("DECIMAL(9,2)");
    Files.delete(path("d/1.parquet"));
    assertThat(type()).isEqualTo("DECIMAL(9,2)");
  }

  @Test
  void keysThatOnlyExpiredRowsHadStay() throws IOException {
    write(
            "d/1.jsonl",
            "{\"day\": \"2024-03-01\", \"o\": {\"a\": 0.5, \"b\": [\"x\"], \"c\": 1.5}, \"rare\": \"x\"}")
        .write("d/2.jsonl", "{\"day\": \"2024-03-02\", \"o\": {\"c\": 1}}");
    String signature = source("file: d", "time: day", "retention: 1d").signature();
    Files.delete(path("d/1.jsonl"));
    for (int run = 0; run < 2; run++) {
      Input input = source("file: d", "time: day", "retention: 1d");
      assertThat(input.signature()).isEqualTo(signature);
      assertThat(rows("SELECT o.a, o.b, o.c, rare FROM " + input.relation()))
          .containsExactly("NULL|NULL|1.0|NULL");
    }
  }
}
