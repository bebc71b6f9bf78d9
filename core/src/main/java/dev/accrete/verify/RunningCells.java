package dev.accrete.verify;

import dev.accrete.project.Metric;
import dev.accrete.project.Name;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The cells of {@code all_time}, from one pass over each group's rows. Copying every row into every
 * later period, as {@link CellMetrics} would, takes the square of the history.
 */
final class RunningCells {
  static final String NEXT = "_accrete_next";
  static final String DAYS = "_accrete_days";

  private final RunningCalls calls;
  private final Supplier<Relation> byDay;
  private final Relation kept;
  private final int keptCalls;

  private RunningCells(RunningCalls calls, Supplier<Relation> byDay, Relation kept) {
    this.calls = calls;
    this.byDay = byDay;
    this.kept = kept;
    this.keptCalls = calls.size();
  }

  /**
   * Empty where the engine cannot take one of the metrics that way.
   *
   * @param grouped each row in each of its groups, which the columns {@code by} tell
   */
  static Optional<RunningCells> of(
      Dialect dialect,
      MetricSql sql,
      List<Metric> metrics,
      Relation grouped,
      List<String> by,
      Evaluator engine) {
    RunningCalls calls = new RunningCalls(dialect, sql);
    List<Expr> values =
        metrics.stream().map(metric -> calls.value(metric, Optional.empty(), List.of())).toList();
    Supplier<Relation> byDay =
        () -> calls.byDay(grouped.named("_accrete_grouped", "Each row in each of its groups"), by);
    Relation days = byDay.get();
    Set<String> words = metrics.stream().flatMap(sql::words).collect(Collectors.toSet());
    boolean subquery = words.contains("select") || words.contains("from");
    // Not every engine follows a collation inside a window function.
    boolean collated =
        words.contains("collate")
            || grouped.columns().stream()
                .anyMatch(
                    column ->
                        column.type().isCollated() && words.contains(Name.key(column.name())));
    if (subquery
        || collated
        || !engine.accepts(
            days.select(
                days.col(ModelRows.DAY),
                Output.each(values.size(), i -> values.get(i).as("_accrete_" + i))))) {
      return Optional.empty();
    }
    return Optional.of(
        new RunningCells(calls, byDay, engine.keep(days, "running", "By group and day")));
  }

  /** Asks for a metric's value, for a query that joins the cells under an alias. */
  PlainColumn column(
      String name,
      Metric metric,
      List<MetricSql.Nudge> nudges,
      EmptyCell empty,
      String alias,
      List<Output> asked) {
    Function<Optional<MetricSql.Nudge>, Expr> value =
        nudge -> {
          String column = "_accrete_value" + asked.size();
          asked.add(value(metric, nudge).as(column));
          return empty.value(metric, new Expr.Ref(alias, column, Expr.UNKNOWN));
        };
    return new PlainColumn(
        name,
        value.apply(Optional.empty()),
        nudges.stream().map(Optional::of).map(value).toList(),
        Sql.TRUE);
  }

  /** A metric's value on a row of {@link #days}. */
  Expr value(Metric metric, Optional<MetricSql.Nudge> nudge) {
    return calls.value(metric, nudge, List.of());
  }

  /** Each group's days with input, each with its {@link #NEXT}, for the values asked for so far. */
  Relation days() {
    // Nudges, which are seldom needed, bring calls of their own.
    return calls.size() == keptCalls ? kept : byDay.get();
  }

  /** The cells that have rows, with what has been asked for. */
  Relation cells(PeriodRange range, List<Output> asked) {
    Relation days = days();
    Relation each =
        range
            .repeat(
                days, Sql.coalesce(range.index(days.col(NEXT)).minus(1), Sql.number(range.last())))
            .named("_accrete_latest", "Each day in each period in which it is its group's latest");
    return each.select(
            each.cols(GroupedRows.GROUP, PeriodRange.PERIOD),
            each.col(DAYS).as(CellMetrics.ACTIVE_DAYS),
            Output.of(asked))
        .named("_accrete_all_time", "The metrics over all days so far");
  }
}
