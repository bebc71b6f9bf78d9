package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.accrete.error.AccreteException;
import dev.accrete.error.ProjectException;
import dev.accrete.input.Input;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferenceTest extends SourceTest {
  /** A source whose column v has the values, which come with ampersands between them. */
  private Input read(String values, String options) {
    StringBuilder text = new StringBuilder("n;v\n");
    String[] each = values.split("&", -1);
    for (int i = 0; i < each.length; i++) {
      text.append(i).append(';').append(each[i]).append('\n');
    }
    return write("e.csv", text.toString())
        .source("{file: e.csv, " + (options == null ? "" : options) + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1&-2&+3& &0                 | | BIGINT  | 1&-2&3&NULL&0
          9223372036854775807         | | BIGINT  | 9223372036854775807
          9223372036854775808&1       | | VARCHAR | 9223372036854775808&1
          12345&01234                 | | VARCHAR | 12345&01234
          +4915112345678              | | VARCHAR | +4915112345678
          1&2.5&1e3&.5                | | DOUBLE  | 1.0&2.5&1000.0&0.5
          1,234.5&7                   | | DOUBLE  | 1234.5&7.0
          1.234,5&7                   | | DOUBLE  | 1234.5&7.0
          1,234,567&1,234             | | BIGINT  | 1234567&1234
          0.125&1.234                 | | DOUBLE  | 0.125&1.234
          1.234&5   | csv: {decimal: ','} | BIGINT  | 1234&5
          1.234&5   | csv: {decimal: '.'} | DOUBLE  | 1.234&5.0
          TRUE&false                  | | BOOLEAN | true&false
          yes&no                      | | VARCHAR | yes&no
          1&NA      | csv: {nulls: NA}    | BIGINT  | 1&NULL
          2024-03-01&2024/3/2         | | DATE    | 2024-03-01&2024-03-02
          24.03.2024&1.4.2024         | | DATE    | 2024-03-24&2024-04-01
          3/24/2024&4/1/2024          | | DATE    | 2024-03-24&2024-04-01
          24.03.2024&2024-04-01       | | DATE    | 2024-03-24&2024-04-01
          3/24/2024 1:05 PM&4/1/2024  | | TIMESTAMP | 2024-03-24 13:05:00&2024-04-01 00:00:00
          2024-03-01T09:30&2024-03-01 09:30:01.5&2024-03-02 | | TIMESTAMP | 2024-03-01 09:30:00&2024-03-01 09:30:01.5&2024-03-02 00:00:00
          2024-03-01T09:30Z&2024-03-01 09:30:00 +0100&2024-03-01 09:30 UTC | | TIMESTAMPTZ | 2024-03-01 09:30:00+00:00&2024-03-01 08:30:00+00:00&2024-03-01 09:30:00+00:00
          2024-03-01T09:30-05:00&2024-03-01 09:30 | timezone: Asia/Tokyo | TIMESTAMPTZ | 2024-03-01 14:30:00+00:00&2024-03-01 00:30:00+00:00
          2024-03-01 08:00 | timezone: Asia/Tokyo | TIMESTAMPTZ | 2024-02-29 23:00:00+00:00
          2024-03-01       | timezone: Asia/Tokyo | DATE | 2024-03-01
          03/04/2024       | csv: {date_format: '%m/%d/%Y'} | DATE | 2024-03-04
          03/04/2024 10:00 | csv: {date_format: '%d/%m/%Y'} | TIMESTAMP | 2024-04-03 10:00:00
          Mar 4 24         | csv: {date_format: '%b %d %y'} | DATE | 2024-03-04
          20240304         | time: v, csv: {date_format: '%Y%m%d'} | DATE | 2024-03-04
          04.03.2024 10.15 +0100 | csv: {timestamp_format: '%d.%m.%Y %H.%M %z'} | TIMESTAMPTZ | 2024-03-04 09:15:00+00:00
          007&1.0          | types: {v: integer} | BIGINT | 7&1
          007&1.5& x       | types: {v: string}  | VARCHAR | 007&1.5& x
          1,5&1.234,567    | types: {v: 'decimal(9,2)'} | DECIMAL(9,2) | 1.50&1234.57
          Yes&0&t          | types: {v: boolean} | BOOLEAN | true&false&true
          2024-03-01T23:30-05:00 | types: {v: date} | DATE | 2024-03-02
          2024-03-01T23:30-05:00 | types: {v: timestamp} | TIMESTAMP | 2024-03-02 04:30:00
          2024-03-01 08:00 | types: {v: timestamptz}, timezone: Asia/Tokyo | TIMESTAMPTZ | 2024-02-29 23:00:00+00:00
          1234567890123456781&42.0    | | BIGINT  | 1234567890123456781&42
          1234567890123456781&0.5     | | DECIMAL(38,1) | 1234567890123456781.0&0.5
          99999999999999.99&1         | | DECIMAL(38,2) | 99999999999999.99&1.00
          0,12345678901234567890123&1.234,5 | | DECIMAL(38,23) | 0.12345678901234567890123&1234.50000000000000000000000
          0.30000000000000004&0.10000000000000001&1.500000000000000000e+00 | | DOUBLE | 0.30000000000000004&0.1&1.5
          9007199254740993&1&2.00     | | BIGINT  | 9007199254740993&1&2
          1.0&2.0                     | | DOUBLE  | 1.0&2.0
          1'200.50&12’000&3           | | DOUBLE  | 1200.5&12000.0&3.0
          1 200,5&12\u00A0000&1\u202F000\u202F000 | | DOUBLE  | 1200.5&12000.0&1000000.0
          1 200&-3                    | | BIGINT  | 1200&-3
          12 34                       | | VARCHAR | 12 34
          $10.50&$1,004.00&-$3.25&$-1&($2.50)&(7)&4 | types: {v: 'decimal(9,2)'} | DECIMAL(9,2) | 10.50&1004.00&-3.25&-1.00&-2.50&-7.00&4.00
          1.234,50 €&-3\u00A0€&(5 €)  | types: {v: double} | DOUBLE | 1234.5&-3.0&-5.0
          £12&(1,200,000)             | types: {v: integer} | BIGINT | 12&-1200000
          03-Mar-2024&4 March 2024&Sept. 5th, 2024&07AUG2024&2024-10-06&2024.10.7 | | DATE | 2024-03-03&2024-03-04&2024-09-05&2024-08-07&2024-10-06&2024-10-07
          May 3, 2024, 12:05 AM&3 May 2024 13:00&2024-05-03 1:02:03 pm | | TIMESTAMP | 2024-05-03 00:05:00&2024-05-03 13:00:00&2024-05-03 13:02:03
          Sun, 03 Mar 2024 10:00:00 GMT&3 Mar 2024 10:00 | timezone: Asia/Tokyo | TIMESTAMPTZ | 2024-03-03 10:00:00+00:00&2024-03-03 01:00:00+00:00
          3/24/2024 11:59:59.5 PM&3/25/2024 12:00:00.123456789 AM&3/25/2024 1:00:00PM | | TIMESTAMP | 2024-03-24 23:59:59.5&2024-03-25 00:00:00.123456&2024-03-25 13:00:00
          Mar 24, 2024, 9:30\u202FPM  | | TIMESTAMP | 2024-03-24 21:30:00
          04.03.2024 23:59:59.9999999 | csv: {date_format: '%d.%m.%Y'} | TIMESTAMP | 2024-03-04 23:59:59.999999
          04.03.2024 23:59:59,999999999 | csv: {timestamp_format: '%d.%m.%Y %H:%M:%S,%f'} | TIMESTAMP | 2024-03-04 23:59:59.999999
          $    8.50& $   (1.25)       | types: {v: 'decimal(9,2)'} | DECIMAL(9,2) | 8.50&-1.25
          24.03.2024&1 Apr 2024       | | DATE    | 2024-03-24&2024-04-01
          Market 3 2024&03-Mar-24     | | VARCHAR | Market 3 2024&03-Mar-24
          2024-03-01 23:59:59.9999999 | | TIMESTAMP | 2024-03-01 23:59:59.999999
          1709251199&1709251200.25&-1 | time: v, csv: {timestamp_format: epoch_seconds} | TIMESTAMPTZ | 2024-02-29 23:59:59+00:00&2024-03-01 00:00:00.25+00:00&1969-12-31 23:59:59+00:00
          1709251199999 | time: v, timezone: Asia/Tokyo, csv: {timestamp_format: epoch_millis} | TIMESTAMPTZ | 2024-02-29 23:59:59.999+00:00
          1709251199999999 | types: {v: date}, csv: {timestamp_format: epoch_micros} | DATE | 2024-02-29
          1709251199 | csv: {timestamp_format: epoch_seconds} | BIGINT | 1709251199
          &                | types: {v: double} | DOUBLE | NULL&NULL
          """)
  void reads(String values, String options, String type, String expected) {
    Input input = read(values, options);
    assertThat(input.columns().get(1).type().sql()).isEqualTo(type);
    assertThat(context().engine().describe("FROM " + input.relation())).isEqualTo(input.columns());
    assertThat(rows(input).stream().map(row -> row.substring(2)))
        .containsExactly(expected.split("&", -1));
    assertThat(warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          03/04/2024&2024-01-01 |         | '03/04/2024', and all its dates read both | {date_format: "%d/%m/%Y"}
          03.04.2024 10:00      |         | '03.04.2024 10:00'  | "%m.%d.%Y"
          1,234&5               |         | '1,234', which may have a decimal mark | decimal
          1.234                 |         | '1.234', which may have a decimal mark | decimal
          24/03/2024&03/25/2024 | time: v | mixes day-first and month-first | date_format
          2024-03-01&soon       | time: v | 'soon', which is not a date | date_format
          2024-02-30            | time: v | '2024-02-30' | nulls
          1709251200            | time: v | '1709251200' | date_format
          03/25/2024 | time: v, csv: {date_format: '%d/%m/%Y'} | '03/25/2024' | date_format
          03/04/24   | time: v, csv: {date_format: '%d/%m/%Y'} | '03/04/24' | date_format
          2024-03-25 | time: v, csv: {date_format: '%Y-%d-%m'} | '2024-03-25' | date_format
          1&five     | types: {v: integer} | 'five', which does not fit its type integer | nulls
          1&1.5      | types: {v: integer} | '1.5', which does not fit its type integer | change the type
          123456     | types: {v: 'decimal(4,1)'} | '123456', which does not fit its type decimal(4,1) | change the type
          $1&2 €     | types: {v: double} | different currencies ($ and €) | the type string
          5%         | types: {v: double} | '5%', which does not fit | change the type
          1709251200000 | time: v, csv: {timestamp_format: epoch_seconds} | '1709251200000' | epoch_millis
          31 Feb 2024 | time: v | '31 Feb 2024' | date_format
          maybe      | types: {v: boolean} | 'maybe' | boolean
          """)
  void refuses(String values, String options, String cause, String cure) {
    assertThatThrownBy(read(values, options)::columns)
        .isInstanceOfSatisfying(
            AccreteException.class,
            e -> assertThat(e.kind()).isEqualTo(AccreteException.Kind.FAILED))
        .hasMessageStartingWith("e.csv: column 'v'")
        .hasMessageContainingAll(cause, cure, "sources/e.yml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          03/04/2024 | | {date_format: "%d/%m/%Y"} | csv: {date_format: "%d/%m/%Y"} | 2024-04-03
          03.04.2024 10:00 | | "%m.%d.%Y" | csv: {date_format: "%m.%d.%Y"} | 2024-03-04 10:00:00
          1,234 | | {decimal: "."} | csv: {decimal: "."} | 1234
          1,234 | | or "," | csv: {decimal: ","} | 1.234
          1,234 | | the type string | types: {v: string} | 1,234
          1&NA | | nulls: [...] | csv: {nulls: [NA]} | 1&NULL
          1&NA | | the type string | types: {v: string} | 1&NA
          $12.50&($3) | | the type decimal(18,2) | types: {v: 'decimal(18,2)'} | 12.50&-3.00
          5%&7% | | the type string | types: {v: string} | 5%&7%
          $1&2 € | types: {v: double} | the type string | types: {v: string} | $1&2 €
          1&five | types: {v: integer} | nulls | types: {v: integer}, csv: {nulls: five} | 1&NULL
          1&1.5 | types: {v: integer} | change the type | types: {v: double} | 1.0&1.5
          1709251200 | time: v | epoch_seconds | time: v, csv: {timestamp_format: epoch_seconds} | 2024-03-01 00:00:00+00:00
          1709251200000 | time: v | epoch_millis | time: v, csv: {timestamp_format: epoch_millis} | 2024-03-01 00:00:00+00:00
          20240301 | time: v | date_format | time: v, csv: {date_format: '%Y%m%d'} | 2024-03-01
          2024-03-01&soon | time: v | nulls | time: v, csv: {nulls: soon} | 2024-03-01&NULL
          1&0.1234567890123456789012345678901234567891 | | the type double | types: {v: double} | 1.0&0.12345678901234568
          1e-9&0.123456789012345678901 | | another type | types: {v: double} | 1.0E-9&0.12345678901234568
          """)
  void adviceCanBeFollowed(
      String values, String options, String advice, String followed, String expected) {
    Throwable refusal = catchThrowable(read(values, options)::columns);
    assertThat(refusal == null ? String.join("", warnings()) : refusal.getMessage())
        .contains(advice);
    assertThat(rows(read(values, followed)).stream().map(row -> row.substring(2)))
        .containsExactly(expected.split("&", -1));
    assertThat(warnings()).isEmpty();
  }

  @Test
  void refusesCurrenciesThatDifferBetweenFiles() {
    write("d/1.csv", "v\n$1\n").write("d/2.csv", "v\n£1\n");
    assertThatThrownBy(source("file: d", "types: {v: double}")::columns)
        .hasMessageStartingWith(
            "d/2.csv: column 'v' has amounts in different currencies ($ and £)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "views/m.yml={base_table: e, metrics: total, breakdowns: v}",
        "views/m.yml={base_table: e, metrics: total, breakdowns: [{name: version, sql: e.v}]}",
        "dimensions/m.yml={base_table: e, input: changes, type: 2, key: v, columns: n}",
        "metrics/more.yml=metrics: [{name: versions, sql: COUNT(DISTINCT v)}]"
      })
  void twoSpellingsOfANumberAreNotOneKey(String use) {
    write("metrics/sums.yml", "metrics: [{name: total, sql: SUM(v)}]")
        .write("d/1.csv", "day,n,v\n2024-03-01,1,1.1\n")
        .write("d/2.csv", "day,n,v\n2024-03-01,2,1.10\n");
    assertThat(rows(source("file: d", "time: day"))).hasSize(2);
    assertThat(warnings()).isEmpty();

    write(use.split("=", 2)[0], use.split("=", 2)[1]);
    assertThatThrownBy(source("file: d", "time: day")::columns)
        .hasMessageContainingAll("'1.1' and '1.10'", "types: {v: string}");
    assertThat(
            rows(
                "SELECT v FROM " + source("file: d", "time: day", "types: {v: string}").relation()))
        .containsExactly("1.1", "1.10");
    write("d/2.csv", "day,n,v\n2024-03-01,2,1.20\n");
    assertThat(rows("SELECT v FROM " + source("file: d", "time: day").relation()))
        .containsExactly("1.1", "1.2");
  }

  @Test
  void looksAtEveryRow() {
    assertThat(read("1&".repeat(30_000) + "1.5", "").columns().get(1).type().sql())
        .isEqualTo("DOUBLE");
    assertThat(read("1&".repeat(30_000) + "NA", "").columns().get(1).type().sql())
        .isEqualTo("VARCHAR");
    assertThat(warnings())
        .singleElement()
        .asString()
        .contains("column 'v' has the value 'NA'", "nulls");

    // The warning stays when the file is known already.
    source("file: e.csv").columns();
    assertThat(statements).isEmpty();
    assertThat(warnings()).hasSize(1);
  }

  @Test
  void saysThatAmountsWithUnitsAreText() {
    assertThat(rows(read("$12.50&$3", ""))).containsExactly("0|$12.50", "1|$3");
    assertThat(warnings()).singleElement().asString().contains("'$12.50', a number with a unit");
  }

  @Test
  void doesNotTakeAQuotedListForANumber() {
    Input input = write("e.csv", "n,v\n1,\"1,10\"\n").source("file: e.csv");
    assertThat(rows(input)).containsExactly("1|1,10");
    assertThat(warnings()).singleElement().asString().contains("column 'v'", "{decimal: \",\"}");
  }

  @Test
  void refusesAFormatOfAnotherTool() {
    assertThatThrownBy(read("01/02/2024", "csv: {date_format: dd/MM/yyyy}")::columns)
        .isInstanceOf(ProjectException.class)
        .hasMessageContainingAll("date_format 'dd/MM/yyyy'", "%d/%m/%Y");
  }
}
