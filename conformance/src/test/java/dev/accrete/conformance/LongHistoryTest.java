package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.accrete.engine.EngineSettings;
import dev.accrete.run.Request;
import dev.accrete.verify.Verdict;
import dev.accrete.verify.Verifier;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The work for an {@code all_time} window follows the history's length, and not its square. */
class LongHistoryTest extends InMemoryTest {
  private static final int DAYS = 120;
  private static final int ROWS_A_DAY = 10;

  @BeforeEach
  void build() {
    project.execute(
        "CREATE TABLE raw AS SELECT DATE '2024-01-01' + (n // %d)::INT AS day, n %% 7 AS user_id, n %% 11 AS amount FROM range(%d) t(n)"
            .formatted(ROWS_A_DAY, DAYS * ROWS_A_DAY));
    project.write("sources/e.yml", "table: main.raw\ntime: day\n");
    project.write(
        "metrics/m.yml",
        """
        metrics:
          - {name: middle, sql: median(amount)}
          - {name: buyers, sql: COUNT(DISTINCT user_id), filters: amount > 8}
          - {name: share, sql: SUM(amount) FILTER (WHERE user_id > 2) / MEASURE(buyers), filters: user_id < 6}
        """);
    project.write("views/v.yml", "base_table: e\nmetrics: m.*\nwindows: all_time\n");
  }

  /** How many batches of about so many rows it takes, and the verdict. */
  private Map.Entry<Long, Verdict.Outcome> verify(long batchRows) {
    ExecutedSql executed = new ExecutedSql();
    Verdict verdict =
        project.open(
            EngineSettings.Access.READ,
            executed::overhear,
            workspace ->
                new Verifier(workspace, batchRows)
                    .verify(List.of(), Optional.empty(), Optional.empty())
                    .get(0));
    return Map.entry(
        executed.statements().stream()
            .filter(sql -> sql.contains("Each row in every cell"))
            .count(),
        verdict.outcome());
  }

  @Test
  void verifyTakesEachRowOnceAndSeesAWrongCell() {
    project.run();
    assertThat(verify(2 * DAYS * ROWS_A_DAY)).isEqualTo(Map.entry(1L, Verdict.Outcome.AGREES));
    for (String column : List.of("middle_all_time", "buyers_all_time", "share_all_time")) {
      String change = "UPDATE analytics.v SET %1$s = %1$s + %2$s WHERE period_start = '2024-03-03'";
      project.execute(change.formatted(column, 1));
      assertThat(verify(2 * DAYS * ROWS_A_DAY).getValue()).isEqualTo(Verdict.Outcome.DIFFERS);
      project.execute(change.formatted(column, -1));
    }
  }

  @Test
  void soItDoesWithAnOffsetInATotalAndOverSeveralFacts() {
    project.write("sources/f.yml", "sql: SELECT * FROM {{e}} WHERE amount > 3\ntime: day\n");
    project.write(
        "metrics/m.yml",
        """
    source: e
    metrics:
      - {name: total, sql: SUM(amount), window: all_time, filters: amount > 8}
      - {name: earlier, sql: COUNT(DISTINCT amount), window: all_time, offset: 1mo}
      - {name: overall, sql: MEASURE(total), total_over: user_id}
    """);
    project.write(
        "metrics/n.yml", "source: f\nmetrics: [{name: n, sql: COUNT(*), window: all_time}]");
    project.write(
        "views/v.yml",
        "facts: [{base_table: e}, {base_table: f}]\nmetrics: [m.*, n]\nbreakdowns: user_id\n");
    project.run();
    long batch = 10 * DAYS * ROWS_A_DAY;
    assertThat(verify(batch)).isEqualTo(Map.entry(0L, Verdict.Outcome.AGREES));
    for (String column : List.of("total", "earlier", "overall", "n")) {
      String change =
          "UPDATE analytics.v SET %1$s = %1$s + %2$s WHERE period_start = '2024-03-31' AND user_id = '3'";
      project.execute(change.formatted(column, 1));
      assertThat(verify(batch).getValue()).as(column).isEqualTo(Verdict.Outcome.DIFFERS);
      project.execute(change.formatted(column, -1));
    }
  }

  @Test
  void aLateRowLeavesTheLastDaysOfDistinctValuesStanding() {
    project.write("views/v.yml", "base_table: e\nmetrics: buyers\nwindows: all_time\n");
    Function<LocalDate, Request> through =
        day -> Request.run(List.of(), Optional.of(day), Set.of()).inBatchesOf(1_000);
    Supplier<LocalDate> stored =
        () ->
            project.read(
                workspace ->
                    workspace
                        .state(workspace.model("v"))
                        .live()
                        .orElseThrow()
                        .aggregates()
                        .notes()
                        .lastDaysThrough());
    project.run(through.apply(LocalDate.of(2024, 4, 20)));
    LocalDate before = stored.get();
    assertThat(before).isAfter(LocalDate.of(2024, 4, 1));
    for (String day : List.of("2024-04-20", "2024-04-15")) {
      project.execute("INSERT INTO raw VALUES ('" + day + "', 99, 10)");
      project.run(through.apply(LocalDate.of(2024, 4, 21)));
      assertThat(stored.get()).isEqualTo(before);
      assertThat(verify(1_000_000).getValue()).isEqualTo(Verdict.Outcome.AGREES);
    }
  }

  @Test
  void aMedianGoesOnFromItsTotalsUntilAnOldDayChanges() {
    Function<LocalDate, Request> through =
        day -> Request.run(List.of(), Optional.of(day), Set.of()).inBatchesOf(1_000);
    project.run(through.apply(LocalDate.of(2024, 4, 20)));
    assertThat(project.lines("SELECT count(*), sum(n) > 800 FROM _accrete.v__1_all_values_amount"))
        .containsExactly("11|true");
    project.run(through.apply(LocalDate.of(2024, 4, 21)));
    project.execute("INSERT INTO raw SELECT DATE '2024-02-01', 1, 100 FROM range(600)");
    project.run(through.apply(LocalDate.of(2024, 4, 29)));
    assertThat(verify(1_000_000).getValue()).isEqualTo(Verdict.Outcome.AGREES);
  }
}
