package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.error.ProjectException;
import dev.accrete.run.ModelReport;
import dev.accrete.run.Request;
import dev.accrete.verify.Verdict;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On how many days a run reads rows, and what it says where that is all of them. */
class ScansTest {
  private static final int DAYS = 8;
  private InMemory warehouse;
  private TestProject project;

  @BeforeEach
  void writeProject(@TempDir Path directory) {
    warehouse = new InMemory(directory);
    project = warehouse.project();
    for (int day = 1; day <= DAYS; day++) {
      day(day, day + ",1,10");
    }
    project.write("sources/raw.yml", "file: data/*.csv\ntime: day\n");
    source("file: data/*.csv");
    project.write("metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]");
    project.write("views/v.yml", "base_table: e\nmetrics: total\n");
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  /** Writes a day's file, from rows of an id, a version and an amount. */
  private void day(int day, String... rows) {
    project.write(
        "data/" + day + ".csv",
        Stream.of(rows)
            .map(row -> LocalDate.of(2024, 3, day) + "," + row + "\n")
            .collect(Collectors.joining("", "day,id,version,amount\n", "")));
  }

  private void source(String... lines) {
    project.write("sources/e.yml", String.join("\n", lines) + "\ntime: day\n");
  }

  private void table(String... options) {
    project.execute("CREATE TABLE t AS SELECT * FROM {{raw}}");
    source("table: t", String.join("\n", options));
  }

  private void rates(String rows) {
    project.write("sources/c.yml", "file: c.csv\n");
    project.write("c.csv", "id,rate\n" + rows);
  }

  private void joinRates(String condition) {
    rates("1,1\n2,1\n");
    project.write(
        "joins/j.sql", "SELECT b.*, c.rate FROM {{base_table}} b JOIN {{c}} c ON " + condition);
    project.write("views/v.yml", "base_table: e\njoins: j\nmetrics: total\n");
  }

  private ModelReport run(Request.Option... options) {
    return project.run(options).models().get(0);
  }

  private String failure(Request request) {
    return project.attempt(request).models().get(0).failure().orElseThrow().message();
  }

  private String total() {
    return project.lines("SELECT SUM(total) FROM {{v}}").get(0);
  }

  /** Runs, and checks that the plan foretold its scans and that the table is the plain one. */
  private ModelReport scans(long days, String total) {
    assertThat(project.plan().models().get(0).daysScanned()).as("in the plan").isEqualTo(days);
    ModelReport report = run();
    assertThat(report.daysScanned()).isEqualTo(days);
    assertThat(total()).isEqualTo(total);
    assertThat(project.verify().get(0).outcome()).isEqualTo(Verdict.Outcome.AGREES);
    return report;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sql: SELECT * FROM {{raw}} WHERE amount > 0",
        "sql: SELECT day - 3 AS day, amount FROM {{raw}}",
        "sql: SELECT day, amount - 1 AS amount FROM {{raw}} UNION ALL SELECT day, 1 FROM {{raw}}",
        "sql: SELECT day, UNNEST([amount - 4, 4]) AS amount FROM {{raw}}",
        "sql: SELECT day, SUM(amount) AS amount FROM {{raw}} GROUP BY 1\nby_day: true"
      })
  void aQueryIsReadWhereItsInputChanged(String query) {
    source(query);
    project.today(LocalDate.of(2024, 3, 20));
    run();
    scans(0, "80");
    day(2, "2,1,15");
    assertThat(scans(1, "85").reasons()).noneMatch(reason -> reason.contains("scanned"));
    day(9, "9,1,10");
    scans(1, "95");
  }

  @Test
  void anyOtherIsReadWholeAndSaysWhy() {
    source("sql: SELECT day, SUM(amount) AS amount FROM {{raw}} GROUP BY 1");
    run();
    day(9, "9,1,10");
    assertThat(scans(9, "90").reasons().get(0))
        .contains("2024-03-01 to 2024-03-08 are scanned", "e has SUM", "'by_day: true'");
  }

  @Test
  void aMacroThatAggregatesIsNotTakenForARowsOwnValue() {
    project.execute("CREATE MACRO share(x) AS 80 * x // SUM(x) OVER ()");
    source("sql: SELECT day, share(amount) AS amount FROM {{raw}}");
    run();
    day(9, "9,1,80");
    scans(9, "80");
  }

  @Test
  void aQueryMayGiveADayToARowThatHasNone() {
    source("sql: SELECT COALESCE(day, DATE '2024-03-02') AS day, amount FROM {{raw}}");
    run();
    project.write("data/0.csv", "day,id,version,amount\n,0,1,5\n");
    scans(1, "85");
    day(9, "9,1,10");
    scans(1, "95");
    project.delete("data/0.csv");
    scans(1, "90");
  }

  @Test
  void verifyAndRecheckDoNotTrustByDay() {
    source("sql: SELECT day, MAX(amount) OVER () AS amount FROM {{raw}}", "by_day: true");
    run();
    day(9, "9,1,20");
    run();
    assertThat(project.verify().get(0).outcome()).isEqualTo(Verdict.Outcome.DIFFERS);
    run(Request.Option.RECHECK);
    assertThat(total()).isEqualTo("180");
  }

  @Test
  void aLookUpTableCostsTheDaysOfItsChangedKeys() {
    joinRates("c.id = b.id");
    run();
    rates("1,1\n2,1\n77,1\n");
    assertThat(scans(0, "20").outcome()).isEqualTo(ModelReport.Outcome.UP_TO_DATE);
    rates("1,1\n5,1\n77,1\n6,1\n");
    scans(3, "30");
  }

  @Test
  void soDoesOneInAQueryOrWithoutMetadata() {
    project.execute("CREATE TABLE rates AS SELECT id, 1 AS rate FROM range(1, 4) AS r(id)");
    project.write("sources/c.yml", "table: rates\n");
    source(
        "sql: SELECT day, amount * COALESCE(rate, 0) AS amount FROM {{raw}} LEFT JOIN {{c}} USING (id)");
    run();
    scans(0, "30");
    project.execute("UPDATE rates SET rate = 3 WHERE id = 2");
    scans(1, "50");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeyThatChangesWhileItsDayIsAwayCountsWhenThatIsBack(boolean recheck) {
    joinRates("c.id = b.id");
    run();
    project.delete("data/1.csv");
    assertThat(failure(TestProject.everything())).contains("has lost rows");
    rates("2,1\n77,1\n");
    Request request =
        recheck ? TestProject.everything(Request.Option.RECHECK) : TestProject.everything();
    assertThat(failure(request)).contains("has lost rows");
    day(1, "1,1,10");
    scans(1, "10");
  }

  @Test
  void soDoesOneThatChangesWhileTheSourceNamesOtherFiles() {
    joinRates("c.id = b.id");
    run();
    source("file: data/8*.csv");
    rates("2,1\n77,1\n");
    assertThat(failure(TestProject.everything())).contains("has lost rows");
    source("file: data/*.csv");
    run();
    assertThat(total()).isEqualTo("10");
  }

  @Test
  void aTextThatTheJoinNeverMeetsNeedNotBeOfTheOtherKeysType() {
    project.write("views/inner.yml", "base_table: raw\nmetrics: total\nbreakdowns: id\n");
    source(
        "sql: SELECT period_start AS day, total AS amount FROM {{inner.detail}} d JOIN {{c}} c ON c.id = d.id");
    rates("1,1\n2,1\n");
    project.run();
    rates("1,1\n2,1\n5,1\n");
    assertThat(project.run().models()).extracting(ModelReport::daysScanned).containsExactly(0L, 1L);
    assertThat(total()).isEqualTo("30");
  }

  @Test
  void usingBehindACommaMeansTheNearerTablesColumn() {
    rates("1,1\n2,1\n");
    source(
        "sql: SELECT day, amount * rate AS amount FROM {{raw}}, UNNEST([2]) AS item(id) JOIN {{c}} USING (id)");
    run();
    rates("1,1\n2,3\n");
    scans(DAYS, "240");
  }

  @Test
  void aQueryOverAViewIsReadWhereThatChangedWithItsTotals() {
    project.write("views/inner.yml", "base_table: raw\nmetrics: total\nbreakdowns: id\n");
    source("sql: SELECT period_start AS day, total AS amount FROM {{inner.totals}}");
    project.run();
    day(2, "2,1,15");
    day(9, "9,1,10");
    assertThat(project.run().models()).extracting(ModelReport::daysScanned).containsExactly(2L, 2L);
    assertThat(total()).isEqualTo("190");
  }

  @Test
  void aJoinWhoseKeysCannotBeToldScansAndSaysSo() {
    joinRates("c.id + 1 = b.id");
    run();
    rates("1,1\n2,1\n3,1\n");
    assertThat(scans(DAYS, "30").reasons().get(0))
        .contains("the keys by which it reads c cannot be told");
  }

  @Test
  void aKeyThatAnEarlierJoinReplacesIsNotTheBaseTables() {
    joinRates("c.id = b.id");
    project.write("joins/first.sql", "SELECT * REPLACE (id + 1 AS id) FROM {{base_table}}");
    project.write("views/v.yml", "base_table: e\njoins: [first, j]\nmetrics: total\n");
    run();
    rates("1,1\n2,1\n9,1\n");
    scans(DAYS, "20");
  }

  @Test
  void aNewerVersionTakesAnOlderOutOfItsDayUntilItIsWithdrawn() {
    source("file: data/*.csv", "unique_key: id", "order_by: version", "late: 1d");
    day(1, "1,1,10", "1,1,10", "11,1,1", ",1,2", ",1,2");
    run();
    assertThat(total()).isEqualTo("85");
    day(9, "1,2,100", "9,1,10");
    scans(2, "185");
    day(9, "1,0,100", "9,1,10");
    scans(2, "95");
    assertThat(project.lines("SELECT SUM(amount) FROM {{e}}")).containsExactly("95");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 9})
  void rowsThatTieAndDifferStopTheRunUntilOneIsGreater(int day) {
    source("file: data/*.csv", "unique_key: id", "order_by: version");
    run();
    project.write("data/again.csv", "day,id,version,amount\n2024-03-0" + day + ",3,1,11\n");
    assertThat(failure(TestProject.everything()))
        .contains("e has rows with id=3 and version=1 that differ", "order_by");
    assertThat(total()).isEqualTo("80");
    day(10, "3,2,12");
    run();
    assertThat(total()).isEqualTo("82");
  }

  @Test
  void aLookUpTableCanHaveAUniqueKey() {
    joinRates("c.id = b.id AND c.rate > 1");
    rates("1,1\n1,2\n2,2\n2,2\n");
    project.write("sources/c.yml", "file: c.csv\nunique_key: id\n");
    assertThat(failure(TestProject.everything())).contains("c has rows with id=1 that differ");
    project.write("sources/c.yml", "file: c.csv\nunique_key: id\norder_by: rate\n");
    run();
    assertThat(total()).isEqualTo("20");
  }

  @Test
  void changedAtFindsNewMovedAndDeletedRows() {
    table("changed_at: version", "may_shrink: true");
    run();
    scans(0, "80");
    project.execute("UPDATE t SET amount = 11, version = 2 WHERE id = 3");
    scans(1, "81");
    project.execute("UPDATE t SET day = day + 1, version = 3 WHERE id = 4");
    assertThat(scans(DAYS - 1, "81").daysRead()).isEqualTo(1);
    project.execute("DELETE FROM t WHERE id = 2");
    scans(DAYS - 2, "71");
    project.execute("UPDATE t SET amount = 0 WHERE id = 1");
    assertThat(run().outcome()).isEqualTo(ModelReport.Outcome.UP_TO_DATE);
    assertThat(project.verify().get(0).outcome()).isEqualTo(Verdict.Outcome.DIFFERS);
    run(Request.Option.RECHECK);
    scans(0, "61");
  }

  @Test
  void lateBoundsTheCountingButNotOfDaysWithoutRows() {
    project.delete("data/2.csv");
    table("late: 2d");
    run();
    assertThat(scans(2, "70").reasons().get(0)).contains("metadata cannot tell", "changed_at");
    project.execute("INSERT INTO t VALUES ('2024-03-02', 2, 1, 5)");
    scans(3, "75");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sql: SELECT * FROM {{loaded}} WHERE amount > 0",
        "sql: SELECT day, SUM(amount) AS amount FROM {{loaded}} GROUP BY 1\nby_day: true"
      })
  void lateOnATableBoundsTheQueriesOverIt(String query) {
    project.delete("data/2.csv");
    table();
    project.write("sources/loaded.yml", "table: t\ntime: day\nlate: 2d\n");
    source(query);
    run();
    scans(2, "70");
    project.execute("UPDATE t SET amount = 11 WHERE id = 7");
    project.execute("INSERT INTO t VALUES ('2024-03-02', 2, 1, 5), ('2024-03-09', 9, 1, 10)");
    run();
    assertThat(total()).isEqualTo("86");
    scans(2, "86");
    project.execute("UPDATE t SET amount = 20 WHERE id = 1");
    run(Request.Option.RECHECK);
    scans(2, "96");
  }

  @Test
  void numbersThatAreSpeltApartDoNotBecomeOneKey() {
    source("file: data/*.csv", "unique_key: id");
    day(1, "1.1,1,10", "1.10,1,10");
    assertThat(failure(TestProject.everything())).contains("1.10", "types");
  }

  @Test
  void lateHidesNoLossFromARunThatReadsOldDays() {
    table("late: 2d");
    run();
    project.execute("DELETE FROM t WHERE id < 4");
    run();
    assertThat(failure(Request.backfill(List.of(), LocalDate.of(2024, 3, 1), Optional.empty())))
        .contains("has lost rows");
    project.write("views/v.yml", "base_table: e\nmetrics: total\nfilters: id > 0\n");
    assertThat(failure(TestProject.everything())).contains("has lost rows");
    assertThat(total()).isEqualTo("80");
  }

  @Test
  void aRunThatReadsOldDaysOfOneSourceStillTrustsTheLateOfAnother() {
    table("late: 2d");
    joinRates("c.id = b.id");
    project.write("sources/other.yml", "table: t\ntime: day\nlate: 2d\n");
    project.write("views/w.yml", "base_table: other\nmetrics: total\n");
    run();
    rates("2,1\n77,1\n");
    assertThat(project.run().models()).extracting(ModelReport::daysScanned).containsExactly(8L, 2L);
  }

  @Test
  void aPlanSaysThatDaysMayChangeWhereAModelIsYetToBeBuilt() {
    project.write("views/w.yml", "base_table: v\nmetrics: top\n");
    project.write("metrics/top.yml", "metrics: [{name: top, sql: MAX(total)}]");
    run();
    day(2, "2,1,15");
    assertThat(project.plan().models())
        .extracting(ModelReport::reasons)
        .containsExactly(
            List.of("e changed the rows of 2024-03-02"),
            List.of("v may change the rows of 2024-03-02"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      file: data/*.csv      | order_by: version   | needs a 'unique_key'
      file: data/*.csv      | by_day: true        | only to a source with 'sql'
      file: data/*.csv      | changed_at: version | only to a source with 'table'
      file: data/*.csv      | unique_key: idd     | no column 'idd'
      """)
  void aKeyThatDoesNotFitIsRefused(String origin, String key, String message) {
    source(origin, key);
    assertThatThrownBy(this::run)
        .isInstanceOf(ProjectException.class)
        .hasMessageContaining(message);
  }
}
