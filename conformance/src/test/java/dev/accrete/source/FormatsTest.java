package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Input;
import dev.accrete.time.DaySet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends SourceTest {
  @Test
  void unitesFilesByColumnName() {
    write("d/1.csv", "day,id,amount\n03/04/2024,7,1\n")
        .write("d/2.csv", "Amount;ID;Day\n2.5;007;25/04/2024\n")
        .write("d/3.csv", "day,id,amount\n")
        .write("d/4.csv", "\n")
        .write("d/.hidden.csv", "x");
    Input input = source("file: d/*.csv", "time: day");
    assertThat(types(input)).isEqualTo("day DATE, id VARCHAR, amount DOUBLE");
    assertThat(rows(input)).containsExactly("2024-04-03|7|1.0", "2024-04-25|007|2.5");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void saysWhichFileLacksAColumn() {
    write("d/1.csv", "day,amount\n2024-03-01,1\n").write("d/2.csv", "day\n2024-03-02\n");
    assertThat(rows(source("file: d", "time: day")))
        .containsExactly("2024-03-01|1", "2024-03-02|NULL");
    assertThat(warnings()).singleElement().asString().startsWith("d/2.csv: has no column 'amount'");

    write("d/2.csv", "date,amount\n2024-03-02,1\n");
    assertThatThrownBy(source("file: d", "time: day")::columns)
        .hasMessageStartingWith("d/2.csv: has no column 'day'");

    write("d/2.csv", "2024-03-02,1\n");
    assertThatThrownBy(source("file: d", "time: day")::columns)
        .hasMessageStartingWith("d/2.csv: has no column 'day'");
  }

  @Test
  void unitesParquetTypes() {
    parquet(
            "d/1.parquet",
            "SELECT DATE '2024-03-01' AS t, 1::INTEGER AS n, 0.5::FLOAT AS x, [1] AS l")
        .parquet(
            "d/2.parquet",
            "SELECT 16777217 AS x, 5000000000 AS n, TIMESTAMP '2024-03-02 10:00' AS t, [2] AS l");
    Input input = source("file: d/*.parquet", "time: t");
    assertThat(types(input)).isEqualTo("t TIMESTAMP, n BIGINT, x DOUBLE, l INTEGER[]");
    assertThat(rows(input))
        .containsExactly(
            "2024-03-01 00:00:00|1|0.5|[1]", "2024-03-02 10:00:00|5000000000|16777217.0|[2]");
  }

  @Test
  void readsTextTimesInParquetAndLeavesOtherTextAlone() {
    parquet("e.parquet", "SELECT '2024-03-01T09:30Z' AS t, '12' AS code, '5' AS n");
    Input input = source("file: e.parquet", "time: t", "types: {n: integer}");
    assertThat(types(input)).isEqualTo("t TIMESTAMPTZ, code VARCHAR, n BIGINT");
    assertThat(rows(input)).containsExactly("2024-03-01 09:30:00+00:00|12|5");
  }

  @Test
  void namesTheParquetFileAtFault() {
    parquet("d/1.parquet", "SELECT 1.0::DOUBLE AS n")
        .parquet("d/2.parquet", "SELECT 1.5::DOUBLE AS n");
    assertThatThrownBy(source("file: d/*", "types: {n: integer}")::columns)
        .hasMessageStartingWith(
            "d/2.parquet: column 'n' has the value '1.5', which does not fit its type integer");
    write("d/2.parquet", "half of a file that is being written");
    assertThatThrownBy(source("file: d/*")::columns)
        .hasMessageStartingWith("d/2.parquet: cannot be read");
  }

  @Test
  void countsParquetDaysInTheProjectsZone() {
    write("accrete.yml", "name: test\ntimezone: Asia/Tokyo");
    parquet("d/1.parquet", "SELECT TIMESTAMPTZ '2024-03-01 16:00:00Z' AS t FROM range(3)")
        .parquet(
            "d/2.parquet",
            "SELECT unnest([TIMESTAMPTZ '2024-03-04 14:00:00Z', TIMESTAMPTZ '2024-03-04 15:00:00Z']) AS t")
        .parquet("d/3.parquet", "SELECT unnest([TIMESTAMPTZ '2024-03-02 00:00:00Z', NULL]) AS t")
        .parquet("d/4.parquet", "SELECT now() AS t WHERE false");
    DailyRowCounts rowCounts = source("file: d/*", "time: t").rowCounts();
    assertThat(rowCounts.rows()).hasToString("{2024-03-02=4, 2024-03-04=1, 2024-03-05=1}");
    assertThat(rowCounts.undated()).isEqualTo(1);
    assertThat(statements)
        .filteredOn(sql -> sql.contains("count(*)"))
        .singleElement()
        .asString()
        .doesNotContain("1.parquet");
  }

  @Test
  void readsHiveFolders() {
    parquet("d/dt=2024-03-01/shop=a%20b/part-0", "SELECT 1 AS n")
        .parquet("d/dt=2024-03-02/shop=__HIVE_DEFAULT_PARTITION__/part-0", "SELECT 2 AS n")
        .write("d/dt=2024-03-03/shop=c/x.csv", "Title\nn,m\n3,\n")
        .write("d/dt=2024-03-01/_SUCCESS", "done");
    Input input = source("file: d/**", "time: dt");
    assertThat(rows("SELECT n, dt, shop FROM " + input.relation()))
        .containsExactly("1|2024-03-01|a b", "2|2024-03-02|NULL", "3|2024-03-03|c");
    assertThat(input.rowCounts().days()).hasToString("2024-03-01..2024-03-03");
  }

  @Test
  void readsJsonLines() {
    write(
            "d/1.jsonl",
            """
        \uFEFF{"t": "2024-03-01T09:30Z", "id": "7", "n": 1, "big": 123456789012345678901234, "o": {"a": 1}}

        {"t": "2024-03-02T10:00:15+01:00", "id": "8", "n": null}
        """)
        .write("d/2.jsonl", "{\"n\": 2.5, \"t\": \"2024-03-03\", \"o\": {\"b\": \"x\"}}\r\n")
        .write("d/3.jsonl", "\n");
    Input input = source("file: d/*.jsonl", "time: t");
    assertThat(types(input))
        .isEqualTo(
            "t TIMESTAMPTZ, id VARCHAR, n DOUBLE, big VARCHAR, o STRUCT(a BIGINT, b VARCHAR)");
    assertThat(rows("SELECT t, id, n, big, o.a, o.b FROM " + input.relation()))
        .containsExactly(
            "2024-03-01 09:30:00+00:00|7|1.0|123456789012345678901234|1|NULL",
            "2024-03-02 09:00:15+00:00|8|NULL|NULL|NULL|NULL",
            "2024-03-03 00:00:00+00:00|NULL|2.5|NULL|NULL|x");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void appliesNullsToJsonAndTakesEmptyContainers() {
    write("e.jsonl", "{\"n\": 1, \"l\": [], \"o\": {}, \"n_1\": 5}\n{\"n\": \" NA\"}\n");
    Input input = source("file: e.jsonl", "csv: {nulls: NA}");
    assertThat(rows("SELECT n + 1, l, n_1 FROM " + input.relation()))
        .containsExactly("2|[]|5", "NULL|NULL|NULL");
  }

  @Test
  void aJsonNumberKeepsItsPointBesideDecimalCommas() {
    write("d/1.csv", "n;m\n2,5;1.000\n").write("d/2.jsonl", "{\"n\": 1.234, \"m\": \"1.234,5\"}\n");
    assertThat(rows(source("file: d", "csv: {decimal: ','}", "types: {m: double}")))
        .containsExactly("1.234|1234.5", "2.5|1000.0");
  }

  @Test
  void refusesBrokenJson() {
    write("e.jsonl", "{\"a\": 1}\n{\"a\": \n");
    assertThatThrownBy(source("file: e.jsonl")::columns)
        .hasMessageStartingWith("e.jsonl: cannot be read: Malformed JSON")
        .hasMessageNotContaining("accrete-");
    write("e.jsonl", "{\"Day\": 1, \"day\": 2}\n");
    assertThatThrownBy(source("file: e.jsonl")::columns)
        .hasMessageStartingWith("e.jsonl: has the keys 'Day' and 'day' in one object");
    write("e.jsonl", "{\"a\": 1}\n[2]\n");
    assertThatThrownBy(source("file: e.jsonl")::columns)
        .hasMessageContaining("has to hold JSON objects");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF", "\uFEFF\r\n"})
  void readsAJsonArrayAndKeysInAnyCase(String byteOrderMark) {
    write(
        "e.json",
        byteOrderMark
            + "[\n  {\"Day\": \"2024-03-01\",\n   \"n\": 2},\n  {\"day\": \"2024-03-02\", \"N\": 5}\n]");
    assertThat(rows(source("file: e.json", "time: day")))
        .containsExactly("2024-03-01|2", "2024-03-02|5");
  }

  @Test
  void passesOverBackupsAndUnfinishedDownloads() {
    for (String name :
        List.of(
            "1.csv",
            "1.csv~",
            "#1.csv#",
            "1.csv.bak",
            "1.csv.md5",
            "1.csv.sha256",
            "1.csv.Zone.Identifier",
            "2.csv.crdownload",
            "2.csv.part",
            "2.csv.tmp")) {
      write("d/" + name, "n\n1\n");
    }
    assertThat(rows(source("file: d"))).containsExactly("1");
    assertThat(rows(source("file: d/*.csv*"))).containsExactly("1");
    assertThat(rows(source("file: d/*.bak"))).containsExactly("1");
  }

  @Test
  void parquetDecimalsKeepTheirCents() {
    parquet("d/1.parquet", "SELECT 12.35::DECIMAL(38,2) AS n")
        .parquet("d/2.parquet", "SELECT 3::DECIMAL(38,0) AS n");
    assertThat(rows(source("file: d"))).containsExactly("12.35", "3.00");
    parquet("d/3.parquet", "SELECT repeat('9', 38)::DECIMAL(38,0) AS n");
    assertThatThrownBy(source("file: d")::columns)
        .hasMessageStartingWith("d/3.parquet: column 'n' has the value '9999");
  }

  @Test
  void longParquetIntegersDoNotBecomeDoubles() {
    parquet("d/1.parquet", "SELECT 1234567890123456781 AS id, {n: id} AS o")
        .parquet("d/2.parquet", "SELECT 42::DOUBLE AS id, {n: id} AS o");
    assertThatThrownBy(source("file: d")::columns)
        .hasMessageContainingAll(
            "d/1.parquet: column 'id'", "would lose digits as DOUBLE", "types");
    assertThatThrownBy(source("file: d", "types: {id: integer}")::columns)
        .hasMessageContainingAll("column 'o'", "would lose digits");
    assertThat(rows(source("file: d", "types: {id: integer, o: string}")))
        .containsExactly("1234567890123456781|{'n': 1234567890123456781}", "42|{'n': 42.0}");
  }

  @Test
  void aParquetColumnWithoutValuesTakesTheOthersType() {
    parquet(
            "d/1.parquet",
            "SELECT NULL::VARCHAR AS n, NULL::DATE AS s, NULL::TIME AS never, 1 AS k")
        .parquet("d/2.parquet", "SELECT 2.5::DOUBLE AS n, [1] AS s, NULL::TIME AS never, 2 AS k");
    Input input = source("file: d");
    assertThat(types(input)).isEqualTo("n DOUBLE, s INTEGER[], never TIME, k INTEGER");
    assertThat(rows(input)).containsExactly("2.5|[1]|NULL|2", "NULL|NULL|NULL|1");
    assertThat(warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "types: {t: date}",
        "types: {t: timestamp}",
        "types: {t: timestamptz}",
        "timezone: Atlantic/Azores"
      })
  void theLastNanosecondOfADayStaysInIt(String option) {
    // In July the Azores keep UTC.
    parquet("e.parquet", "SELECT TIMESTAMP_NS '2024-07-01 23:59:59.999999999' AS t");
    Input input = source("file: e.parquet", "time: t", option);
    assertThat(input.rowCounts().days()).hasToString("2024-07-01");
    assertThat(rows(input.select(DaySet.parse("2024-07-01")))).hasSize(1);
    actAsRemote();
    assertThat(
            rows(source("file: e.parquet", "time: t", option).select(DaySet.parse("2024-07-01"))))
        .hasSize(1);
  }
}
