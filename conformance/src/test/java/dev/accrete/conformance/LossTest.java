package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.accrete.run.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run keeps, and what it refuses, when a source has lost days. */
class LossTest extends SmallShop {
  private static final String RUNNING =
      "sql: SELECT day, SUM(SUM(amount)) OVER (ORDER BY day) AS amount FROM {{%s}} GROUP BY 1\ntime: day\n";
  private static final String FLEETING = SOURCE + "retention: 2d\n";

  @Test
  void aRescanOutlastsItsRowsAndANewDefinition() {
    project.write("sources/e.yml", FLEETING);
    metrics("middle", "quantile_cont(amount, 1 / 2)");
    run();
    project.delete("data/1.csv");
    metrics("middle", "quantile_cont(amount, 1 / 2)", "top", "quantile_cont(amount, 1)");
    run();
    assertThat(table())
        .containsExactly("2024-03-01|6.0|NULL", "2024-03-02|4.0|NULL", "2024-03-03|6.0|6.0");
    view("windows: 2d\n");
    assertThat(failure()).contains("has to rescan the rows of 2d", "retention of e");
    view("filters: amount > 0\n");
    assertThat(failure()).contains("its definition has changed", "--allow-loss");
    run(Request.Option.ALLOW_LOSS);
    assertThat(table()).containsExactly("2024-03-02|4.0|4.0", "2024-03-03|6.0|6.0");
  }

  @Test
  void aSumKeepsItsLostDaysWhenItsColumnGainsDecimals() {
    project.write("sources/e.yml", FLEETING);
    view("windows: all_time\n");
    run();
    project.delete("data/1.csv");
    project.write("data/4.csv", HEADER + "2024-03-04,DE,Bonn,1,0.5,a\n");
    run();
    assertThat(project.lines("SELECT max(total_all_time) = 22.5, count(total) FROM {{v}}"))
        .containsExactly("true|4");
  }

  @Test
  void aCountThatLacksLostDaysTakesNothingFromAnOlderAverage() {
    project.write("sources/e.yml", FLEETING);
    project.delete("views/v.yml");
    project.write("cumulative/c.yml", "base_table: e\nkey: user_id\nmetrics: m.*\nwindows: 4d\n");
    metrics("mean", "AVG(amount)");
    run();
    project.delete("data/1.csv");
    metrics("mean", "AVG(amount)", "known", "COUNT(amount)");
    run();
    for (int day = 4; day <= 6; day++) {
      project.write("data/" + day + ".csv", HEADER + "2024-03-0" + day + ",DE,Kiel,2,1,a\n");
      run();
    }
    assertThat(
            project.lines(
                "SELECT day(snapshot_date), mean_4d, known_4d, known_array FROM {{c}} WHERE user_id = 1 AND snapshot_date > '2024-03-03'"))
        .containsExactly(
            "4|6.0|NULL|[0, 1, 0, 0]", "5|6.0|NULL|[0, 0, 1, 0, 0]", "6|6.0|1|[0, 0, 0, 1, 0, 0]");
  }

  @Test
  void aRescanIsNotGivenUpForOtherPeriodsUnasked() {
    project.write("sources/e.yml", SOURCE + "retention: 9d\n");
    project.write("data/4.csv", HEADER + "2024-03-17,DE,Bonn,1,1,a\n");
    metrics("middle", "quantile_cont(amount, 1 / 2)");
    run();
    view("time_scope: {grain: week}\n");
    assertThat(failure()).contains("the metric middle", "new periods", "--allow-loss");
    view("");
    run();
    assertThat(table()).startsWith("2024-03-01|6.0");
  }

  @Test
  void aRescanIsNotMadeUpForLostDaysBeforeTheOldStart() {
    project.write("sources/e.yml", FLEETING);
    metrics("middle", "COALESCE(quantile_cont(amount, 1 / 2), 0)");
    view("time_scope: {start: 2024-03-02}\n");
    run();
    project.delete("data/1.csv");
    view("");
    assertThat(failure()).contains("the metric middle", "for 2024-03-01", "--allow-loss");
    assertThat(table()).containsExactly("2024-03-02|4.0", "2024-03-03|6.0");
  }

  @Test
  void aRefusalNamesTheColumnWhoseTypeHasChanged() {
    project.write("sources/e.yml", FLEETING);
    view("breakdowns: user_id\n");
    run();
    project.write("data/4.csv", HEADER + "2024-03-04,DE,Bonn,guest,1,a\n");
    assertThat(failure()).contains("e.user_id was BIGINT and is VARCHAR", "--allow-loss");
  }

  @Test
  void aQueryOverUndatedRowsMayNotLoseItsOldestDays() {
    project.write("sources/raw.yml", "file: data/*.csv\n");
    project.write("sources/e.yml", "sql: FROM {{raw}}\ntime: day\n");
    run();
    project.delete("data/1.csv");
    assertThat(failure())
        .contains("e has lost rows", "2024-03-01 had 2 rows", "retention", "--allow-loss");
  }

  @Test
  void aStrayDayDoesNotHideALoss() {
    project.write("data/0.csv", HEADER + "1970-01-01,DE,Bonn,1,1,a\n");
    run();
    project.delete("data/1.csv");
    assertThat(failure()).contains("e has lost rows", "2024-03-01 had 2 rows, and has 0 now");
    run(Request.Option.ALLOW_LOSS);
    run();
    assertThat(table()).containsExactly("1970-01-01|1", "2024-03-02|4", "2024-03-03|6");
  }

  @Test
  void expiredRowsDoNotLeaveTheLaterDaysOfAQuery() {
    String shipped = "sql: SELECT *, day + 2 AS shipped FROM {{raw}}\ntime: shipped\nready: rows\n";
    project.write("sources/raw.yml", FLEETING);
    project.write("sources/e.yml", shipped);
    run();
    project.delete("data/1.csv");
    assertThat(failure())
        .contains("oldest rows of raw", "2024-03-03 would lose rows", "give e a 'retention'");
    project.write("sources/e.yml", shipped + "retention: 2d\n");
    run();
    assertThat(table()).containsExactly("2024-03-03|12", "2024-03-04|4", "2024-03-05|6");
  }

  @Test
  void aDeletedRowIsNoExpiredOneWhereTheDaysAreTheSame() {
    project.write("sources/raw.yml", FLEETING);
    project.write("sources/e.yml", "sql: FROM {{raw}}\ntime: day\n");
    run();
    project.delete("data/1.csv");
    project.write("data/3.csv", HEADER + "2024-03-03,DE,Bonn,1,1,x\n");
    run();
    assertThat(table()).containsExactly("2024-03-01|12", "2024-03-02|4", "2024-03-03|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sources", "tables"})
  void expiredRowsOfAQueryThatReadsAcrossDaysAreNamed(String kind) {
    project.write("sources/raw.yml", FLEETING);
    project.delete("sources/e.yml");
    project.write(kind + "/e.yml", RUNNING.formatted("raw"));
    run();
    project.delete("data/1.csv");
    run();
    assertThat(project.warnings())
        .anyMatch(
            text ->
                text.contains("oldest rows of raw, and 2024-03-03 changed")
                    && text.contains("a table that stores the rows of raw"));
  }

  @Test
  void aTableKeepsThemForSuchAQuery() {
    project.write("sources/raw.yml", FLEETING);
    project.write("tables/kept.yml", "sql: SELECT * FROM {{raw}}\ntime: day\n");
    project.write("sources/e.yml", RUNNING.formatted("kept"));
    run();
    project.delete("data/1.csv");
    run();
    assertThat(project.warnings()).noneMatch(text -> text.contains("retention"));
    assertThat(table()).containsExactly("2024-03-01|12", "2024-03-02|16", "2024-03-03|22");
  }

  @ParameterizedTest
  @CsvSource({"'', true", "LEFT, false"})
  void expiredRowsOfAJoinedSourceAreNamed(String kind, boolean dropsRows) {
    String kept = "day,country,rate\n2024-03-02,DE,1\n2024-03-03,DE,1\n";
    project.write("rates.csv", kept + "2024-03-01,FR,2\n");
    project.write("sources/rates.yml", "file: rates.csv\ntime: day\nretention: 2d\n");
    project.write(
        "joins/j.sql",
        "SELECT b.*, r.rate FROM {{base_table}} b ASOF "
            + kind
            + " JOIN {{rates}} r ON r.country = b.country AND r.day <= b.day");
    metrics("top", "MAX(rate)");
    view("joins: j\n");
    run();
    project.write("rates.csv", kept);
    if (dropsRows) {
      assertThat(failure())
          .contains("oldest rows of rates", "2024-03-03 would lose rows", "'late'");
      run(Request.Option.ALLOW_LOSS);
    } else {
      run();
      assertThat(project.warnings())
          .anyMatch(text -> text.contains("oldest rows of rates, and 2024-03-03 changed"));
    }
    assertThat(table()).containsExactly("2024-03-01|2", "2024-03-02|1", "2024-03-03|1");
  }
}
