package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceAuditsTest {
  private static final String TOTAL = "SELECT SUM(total) AS total FROM {{v}}";

  @TempDir Path project;

  @BeforeEach
  void writeProject() throws IOException {
    write("accrete.yml", "name: a");
    day(1, "1,10");
    day(2, "2,20");
    write("shops.csv", "shop,day\n1,2024-03-01\n");
    write("sources/shops.yml", "file: shops.csv\ntime: day");
    write("sources/paid.yml", "sql: SELECT * FROM {{e}}\ntime: day");
    write("metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}, {name: n, sql: COUNT(*)}]");
    write("views/v.yml", "base_table: paid\nmetrics: total");
    write("views/apart.yml", "base_table: shops\nmetrics: n");
  }

  @Test
  void aRowThatFailsStopsOnlyItsReadersUntilItIsMended() throws IOException {
    audits("amount > 0");
    call("run").exits(0);
    day(1, "1,-5");

    for (int run = 0; run < 2; run++) {
      Call failed = call("run").exits(1);
      assertThat(failed.err()).contains("(amount > 0) of e (sources/e.yml:3", "1 row", "amount=-5");
      assertThat(failed.out()).containsPattern("apart +up to date");
    }
    assertThat(Call.csv(project, TOTAL)).isEqualTo("total\n30\n");
    day(1, "1,5");
    call("run").exits(0);
    assertThat(Call.csv(project, TOTAL)).isEqualTo("total\n25\n");
  }

  @Test
  void aWarningIsRepeatedWhileItIsTrueAndStopsNothing() throws IOException {
    audits("{assert: amount > 15, severity: warn}");

    assertThat(call("run").exits(0).err()).contains("warning: the audit (amount > 15)");
    assertThat(call("run").exits(0).err()).contains("warning: the audit (amount > 15)");
    day(1, "1,16");
    assertThat(call("run").exits(0).err()).doesNotContain("warning");
  }

  @Test
  void aRowWithoutATimeIsAuditedToo() throws IOException {
    audits("day IS NOT NULL");
    call("run").exits(0);
    write("data/none.csv", "day,id,amount\n,9,1\n");

    assertThat(call("run").exits(1).err()).contains("day=NULL, id=9");
    call("run").exits(1);
  }

  @Test
  void aKeyMayNotRepeatOnAnyDay() throws IOException {
    audits("{unique: id}");
    call("run").exits(0);
    day(3, "1,30");
    assertThat(call("diff").exits(1).err()).contains("id=1 is on 2 rows");
    assertThat(call("run").exits(1).err()).contains("unique (id)", "id=1 is on 2 rows");
    call("run").exits(1);

    day(1, "7,10");
    call("run").exits(0);
    Files.delete(project.resolve("data/2.csv"));
    day(4, "2,1\n2024-03-04,,1\n2024-03-04,,1");
    call("run").exits(0);

    audits("[]");
    call("run").exits(0);
    assertThat(Call.csv(project, "SELECT table_name FROM duckdb_tables()")).doesNotContain("audit");
  }

  @Test
  void aLookUpTableIsAuditedWhole() throws IOException {
    write("rates.csv", "id,kind\n1,a\n1,b\n");
    write("sources/rates.yml", "file: rates.csv\naudits: {unique: [id, kind]}");
    audits("[]");
    write("views/v.yml", "base_table: e\nmetrics: n\nfilters: id IN (SELECT id FROM {{rates}})");
    call("run").exits(0);

    write("rates.csv", "id,kind\n1,a\n1,a\n");
    assertThat(call("run").exits(1).err()).contains("id=1, kind=a is on 2 rows");
    call("run").exits(1);
  }

  @Test
  void daysThatHavePassedAreNotLookedAtAgain() throws IOException {
    call("sql", "CREATE TABLE limits AS SELECT 100 AS most").exits(0);
    audits("amount < (SELECT most FROM limits)");
    call("run").exits(0);
    call("sql", "UPDATE limits SET most = 15").exits(0);
    day(3, "3,5");

    call("run").exits(0);
    assertThat(call("run", "--recheck").exits(1).err()).contains("amount=20");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "UPDATE raw SET amount = -1 WHERE id = 9 | run",
        "INSERT INTO raw VALUES ('2024-03-03', 3, -1) | run",
        "UPDATE raw SET amount = -1 WHERE id = 5 | backfill --from 2024-03-05",
        "UPDATE raw SET amount = -1 WHERE id = 5 | run v --full"
      })
  void lateHidesNoDayFromAnAuditThatAModelTakesIn(String change, String command)
      throws IOException {
    lateTable("amount > 0");
    call("sql", change).exits(0);

    assertThat(call(command.split(" ")).exits(1).err()).contains("fails on 1 row", "amount=-1");
    assertThat(Call.csv(project, "SELECT SUM(total) AS s FROM {{v}}")).isEqualTo("s\n8\n");
  }

  @Test
  void aRepeatedKeyMayBeMendedOnADayThatLateHasClosed() throws IOException {
    lateTable("{unique: id}");
    call("sql", "INSERT INTO raw VALUES ('2024-03-11', 1, 1)").exits(0);
    assertThat(call("run").exits(1).err()).contains("fails on 1 key", "id=1 is on 2 rows");

    call("sql", "UPDATE raw SET id = 0 WHERE day = '2024-03-01'").exits(0);
    call("run").exits(0);
  }

  /** Ten days without the third, built through the ninth. */
  private void lateTable(String audits) throws IOException {
    call(
            "sql",
            "CREATE TABLE raw AS SELECT make_date(2024, 3, id) AS day, id, 1 AS amount FROM range(1, 11) t(id) WHERE id <> 3")
        .exits(0);
    write("sources/e.yml", "table: raw\ntime: day\nready: next\nlate: 1d\naudits: " + audits);
    write("views/v.yml", "base_table: e\nmetrics: total");
    call("run").exits(0);
  }

  @Test
  void freshCountsBackFromToday() throws IOException {
    audits("{fresh: 2d}");

    call("run", "--today", "2024-03-04").exits(0);
    assertThat(call("run", "--today", "2024-03-05").exits(1).err())
        .contains("e is ready through 2024-03-02, and should be through 2024-03-03");
  }

  @Test
  void checkFindsTheirMistakes() throws IOException {
    audits("{unique: idd}");
    assertThat(call("check").exits(2).out()).contains("sources/e.yml:3", "did you mean 'id'?");
    audits("{unique: id, fresh: 2d}");
    assertThat(call("check").exits(2).out()).contains("takes one of");
    write("sources/e.yml", "file: data/*.csv\naudits: {fresh: 2d}");
    assertThat(call("check").exits(2).out()).contains("needs a 'time'");
  }

  private void audits(String audits) throws IOException {
    write("sources/e.yml", "file: data/*.csv\ntime: day\naudits: " + audits);
  }

  private void day(int day, String rest) throws IOException {
    write("data/" + day + ".csv", "day,id,amount\n2024-03-0" + day + "," + rest + "\n");
  }

  private Call call(String... args) {
    return Call.in(project, args);
  }

  private void write(String path, String text) throws IOException {
    Folders.write(project, path, text);
  }
}
