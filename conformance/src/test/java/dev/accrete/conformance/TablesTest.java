package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.run.ModelReport;
import dev.accrete.run.Pruner;
import dev.accrete.run.Report;
import dev.accrete.run.Request;
import dev.accrete.verify.Discrepancy;
import dev.accrete.verify.Verdict;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored queries. */
class TablesTest extends SmallShop {
  private static final String BY_DAY =
      "time: day\nby_day: true\nsql: SELECT day, user_id, SUM(amount) AS amount FROM {{e}} GROUP BY 1, 2\n";
  private static final String WHOLE =
      "sql: SELECT user_id, COUNT(*) AS orders FROM {{e}} GROUP BY 1\n";
  private static final List<String> ROWS =
      List.of("2024-03-01|1|12", "2024-03-02|2|4", "2024-03-03|1|6", "2024-03-03|3|NULL");

  private void define(String yaml) {
    project.write("tables/t.yml", yaml);
  }

  private ModelReport build(Request.Option... options) {
    return named(project.run(options));
  }

  private static ModelReport named(Report report) {
    return report.models().stream()
        .filter(model -> model.name().equals("t"))
        .findFirst()
        .orElseThrow();
  }

  private String refusal() {
    return named(project.attempt(TestProject.everything())).failure().orElseThrow().message();
  }

  private Verdict verdict() {
    return project.verify().stream()
        .filter(verdict -> verdict.name().equals("t"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void oneWithATimeIsBuiltAndRepairedByDayUnderItsReaders() {
    define(BY_DAY);
    project.write("views/v.yml", "base_table: t\nmetrics: m.*\n");
    project.run(LocalDate.of(2024, 3, 2));
    assertThat(project.table("t")).isEqualTo(ROWS.subList(0, 2));
    assertThat(build().builtThrough()).contains(LocalDate.of(2024, 3, 3));
    assertThat(project.table("t")).isEqualTo(ROWS);

    project.write("data/2.csv", HEADER + SECOND + SECOND);
    assertThat(project.plan().models()).extracting(ModelReport::daysRead).containsExactly(1L, 1L);
    assertThat(project.run().models())
        .allSatisfy(
            model ->
                assertThat(List.of(model.daysScanned(), model.periodsWritten()))
                    .containsExactly(1L, 1L));
    assertThat(table()).containsExactly("2024-03-01|12", "2024-03-02|8", "2024-03-03|6");
    assertThat(build().outcome()).isEqualTo(ModelReport.Outcome.UP_TO_DATE);
  }

  @Test
  void oneWithoutIsReplacedWhenAnInputChangesAndCanBeJoined() {
    define(WHOLE);
    project.write(
        "joins/j.sql", "SELECT b.*, t.orders FROM {{base_table}} b JOIN {{t}} t USING (user_id)");
    metrics("total", "SUM(orders)");
    view("joins: j\n");
    project.run();
    assertThat(build().outcome()).isEqualTo(ModelReport.Outcome.UP_TO_DATE);
    project.write("data/4.csv", HEADER + "2024-03-04,DE,Kiel,2,1,x\n");
    Report report = project.run();
    assertThat(report.models().get(0).reasons()).containsExactly("e changed its rows");
    assertThat(report.models().get(1).daysScanned()).isEqualTo(2);
    assertThat(table())
        .containsExactly("2024-03-01|6", "2024-03-02|2", "2024-03-03|4", "2024-03-04|2");
    assertThat(verdict().outcome()).isEqualTo(Verdict.Outcome.AGREES);

    project.write("views/v.yml", "base_table: t\nmetrics: m.*\n");
    assertThatThrownBy(project::run).hasMessageContaining("add 'time' to tables/t.yml");
  }

  @Test
  void oneWithoutFollowsASourceThatKeepsOnlyItsNewestDays() {
    project.write("sources/e.yml", SOURCE + "retention: 2d\n");
    define(WHOLE);
    build();
    project.delete("data/1.csv");
    build();
    assertThat(project.table("t")).containsExactly("1|1", "2|1", "3|1");
  }

  @Test
  void aUniqueKeyKeepsTheNewestRow() {
    define("time: day\nunique_key: city\nsql: SELECT day, city FROM {{e}}\n");
    project.run(LocalDate.of(2024, 3, 2));
    build();
    assertThat(project.table("t"))
        .containsExactly("2024-03-02|Kiel", "2024-03-03|Bonn", "2024-03-03|Nice");
  }

  @Test
  void anAuditStopsItBeforeItWrites() {
    define(BY_DAY + "audits: amount < 20\n");
    build();
    project.write("data/1.csv", HEADER + FIRST + FIRST);
    assertThat(refusal()).contains("amount < 20", "amount=24");
    assertThat(project.table("t")).isEqualTo(ROWS);
  }

  @Test
  void itsSqlIsHeldToTheRules() {
    define("sql: SELECT *, random() AS luck FROM {{e}}\n");
    assertThat(refusal()).contains("breaks the rule random");
  }

  @Test
  void verifyCountsCopiesAndAllowsForRounding() {
    define(
        "time: day\nsql: SELECT day, 'x' AS same, CAST(user_id AS DOUBLE) / 3 AS third, [user_id] AS list FROM {{e}}\n");
    build();
    execute("UPDATE analytics.t SET third = third + 1e-14");
    assertThat(verdict().outcome()).isEqualTo(Verdict.Outcome.AGREES);
    execute("INSERT INTO analytics.t SELECT DISTINCT * FROM analytics.t WHERE day = '2024-03-01'");
    execute("UPDATE analytics.t SET third = 7 WHERE day = '2024-03-02'");
    assertThat(verdict().shown())
        .extracting(Discrepancy::kind)
        .containsExactly(Discrepancy.Kind.EXTRA_ROW, Discrepancy.Kind.CELL);
  }

  @ParameterizedTest
  @ValueSource(strings = {BY_DAY, WHOLE})
  void itIsBuiltAgainWhenItsTableIsDroppedOrItsSqlChanges(String yaml) {
    define(yaml);
    build();
    List<String> rows = project.table("t");
    execute("DROP TABLE analytics.t");
    build();
    assertThat(project.table("t")).isNotEmpty().isEqualTo(rows);
    define(yaml.replace("GROUP BY", "WHERE user_id = 2 GROUP BY"));
    build();
    assertThat(project.table("t")).hasSize(1);
  }

  @Test
  void daysThatRetentionTookSurviveARenameAndAreNotGivenUpUnasked() {
    project.write("sources/e.yml", SOURCE + "retention: 2d\n");
    project.write("tables/old.yml", BY_DAY);
    project.run();
    project.delete("data/1.csv");
    project.delete("tables/old.yml");
    assertThat(
            project
                .<List<Pruner.Leftover>>read(workspace -> new Pruner(workspace).find())
                .get(0)
                .history())
        .isPresent();
    define(BY_DAY);
    assertThat(refusal()).contains("renamed_from: old");
    define(BY_DAY + "renamed_from: old\n");
    build();
    assertThat(project.table("t")).isEqualTo(ROWS);
    assertThat(verdict().outcome()).isEqualTo(Verdict.Outcome.AGREES);

    define(BY_DAY.replace("SUM", "MAX"));
    assertThat(refusal()).contains("--allow-loss");
    define(BY_DAY);
    execute("DROP TABLE analytics.t");
    assertThat(refusal()).contains("its table is missing", "--allow-loss");
  }

  @Test
  void daysThatRetentionTookSurviveNewAndMovedColumnsOfItsSource() {
    project.write("sources/log.yml", "file: log/*.csv\ntime: day\nretention: 2d\n");
    project.write("log/1.csv", "day,n\n2024-03-01,1\n");
    project.write("log/2.csv", "n,day\n2,2024-03-02\n");
    project.write("log/3.csv", "n,day\n3,2024-03-03\n");
    define("time: day\nsql: SELECT * FROM {{log}}\n");
    build();
    project.delete("log/1.csv");
    build();
    project.write("log/3.csv", "n,day,tag\n3,2024-03-03,new\n");
    build();
    assertThat(project.lines("SELECT day, n, tag FROM {{t}} ORDER BY day"))
        .containsExactly("2024-03-01|1|NULL", "2024-03-02|2|NULL", "2024-03-03|3|new");
    assertThat(verdict().outcome()).isEqualTo(Verdict.Outcome.AGREES);
  }

  @Test
  void aColumnThatATableGainsIsFilledOnTheDaysInReach() {
    execute(
        "CREATE TABLE log AS SELECT DATE '2024-03-01' + CAST(n AS INTEGER) AS day FROM range(4) AS r(n)");
    project.write("sources/log.yml", "table: log\ntime: day\nretention: 3d\nlate: 1d\n");
    define("time: day\nsql: SELECT * FROM {{log}}\n");
    build();
    execute("ALTER TABLE log ADD COLUMN n INTEGER DEFAULT 7");
    build();
    assertThat(project.table("t"))
        .containsExactly("2024-03-01|NULL", "2024-03-02|NULL", "2024-03-03|7", "2024-03-04|7");
    execute("ALTER TABLE log DROP COLUMN n");
    assertThat(refusal()).contains("--allow-loss");
  }

  @Test
  void aSourceThatLosesItsDaysStopsIt() {
    define(BY_DAY);
    build();
    project.delete("data/1.csv");
    assertThat(refusal()).contains("the source e has lost rows");
  }
}
