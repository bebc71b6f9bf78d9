package dev.accrete.verify;

import static dev.accrete.relation.Sql.call;
import static dev.accrete.relation.Sql.cases;
import static dev.accrete.relation.Sql.coalesce;
import static dev.accrete.relation.Sql.date;
import static dev.accrete.relation.Sql.number;
import static dev.accrete.relation.Sql.string;

import dev.accrete.project.Aggregation;
import dev.accrete.project.Cumulative;
import dev.accrete.project.Metric;
import dev.accrete.project.MetricUse;
import dev.accrete.project.View;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.PeriodExtent;
import dev.accrete.time.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The plain definition of a view or a cumulative table, but for arrays and derived columns. */
final class PlainAggregation {
  private static final String GROUP = GroupedRows.GROUP;
  private static final String PERIOD = PeriodRange.PERIOD;
  private static final String DAY = ModelRows.DAY;

  private final Recomputation plain;
  private final Aggregation model;
  private final GroupShape shape;
  private final MetricSql sql;
  private final List<MetricUse> metrics;
  private final List<Window> windows;
  private final GroupedRows facts;
  private final EmptyCell empty;
  private final MovedMetrics moved;
  private final boolean hasMovedRows;
  private Optional<RunningCells> running = Optional.empty();

  /** Reads what some of the model's metrics need in a range of periods. */
  PlainAggregation(
      Aggregation model,
      MetricSql sql,
      List<MetricUse> uses,
      PeriodRange all,
      Recomputation.Keeper keeper) {
    this.plain = all.plain();
    this.model = model;
    this.shape = GroupShape.of(model, sql);
    this.sql = sql;
    this.metrics = uses.stream().filter(use -> !MovedMetrics.takes(model, sql, use)).toList();
    this.hasMovedRows =
        model instanceof View
            && model.metrics().stream().anyMatch(use -> MovedMetrics.takes(model, sql, use));
    this.windows = windows(model, sql, uses);
    List<Window> needed = new ArrayList<>(windows);
    needed.addAll(
        model instanceof Cumulative || !shape.carried().isEmpty()
            ? List.of(Window.ALL_TIME)
            : shape.rowWindows());
    this.facts =
        new GroupedRows(
            plain.rows(),
            MovedMetrics.extents(plain, model).stream()
                .map(all::days)
                .reduce(all.days(needed), DaySet::union)
                .intersect(DaySet.from(plain.firstInReach())),
            shape,
            uses.stream().flatMap(use -> sql.words(use.metric())).collect(Collectors.toSet()),
            keeper);
    this.empty =
        new EmptyCell(
            plain,
            sql,
            metrics.stream().flatMap(use -> sql.family(use.metric()).stream()).distinct().toList());
    this.moved =
        new MovedMetrics(
            plain,
            model,
            shape,
            uses.stream().filter(use -> !metrics.contains(use)).toList(),
            facts);
  }

  /** The windows that have columns, the period first. */
  static List<Window> windows(Aggregation model, MetricSql sql, List<MetricUse> metrics) {
    Window period = new Window.ToDate(model.timeScope().periods());
    Set<Window> used = new LinkedHashSet<>(List.of(period));
    metrics.stream()
        .filter(use -> !MovedMetrics.takes(model, sql, use))
        .forEach(use -> used.addAll(columns(use, period).values()));
    used.addAll(model instanceof Cumulative ? model.windows() : List.of());
    return List.copyOf(used);
  }

  /** A metric's columns, with the window of each. */
  private static Map<String, Window> columns(MetricUse use, Window period) {
    Map<String, Window> columns = new LinkedHashMap<>();
    columns.put(use.column().text(), use.only().orElse(period));
    use.windows().forEach(window -> columns.put(use.column(window), window));
    return columns;
  }

  /** Has {@code all_time} computed in one pass from here on, if the engine can. */
  void runAllTime(Window period, Evaluator engine) {
    if (windows.contains(Window.ALL_TIME)) {
      List<Metric> asked =
          metrics.stream()
              .filter(use -> columns(use, period).containsValue(Window.ALL_TIME))
              .map(MetricUse::metric)
              .toList();
      Relation grouped = facts.grouped().select(facts.rows().all(), facts.grouped().col(GROUP));
      running = RunningCells.of(plain.dialect(), sql, asked, grouped, List.of(GROUP), engine);
    }
    moved.runAllTime(engine);
  }

  /** The windows into whose cells rows are copied. */
  List<Window> copied() {
    return windows.stream()
        .filter(window -> running.isEmpty() || !window.equals(Window.ALL_TIME))
        .toList();
  }

  /** The ranges of moved metrics into whose cells rows are copied. */
  List<PeriodExtent> copiedExtents() {
    return moved.copied();
  }

  GroupedRows facts() {
    return facts;
  }

  PlainArrays arrays(Cumulative table, MetricSql.Nudges nudges) {
    CellMetrics cells = new CellMetrics(sql, empty, windows.subList(0, 1), nudges);
    return new PlainArrays(table, metrics, facts, cells, empty);
  }

  /** Which groups have a row in which period, with their first and their latest day with input. */
  Relation due(PeriodRange range) {
    if (hasMovedRows) {
      Relation reasons = moved.due(range, sql);
      Relation labelled = facts.groups();
      Expr noDay = Sql.nullOf(plain.dialect().type(TypeKind.DATE));
      Output identity =
          Output.of(reasons.col(PERIOD), labelled.cols(facts.labels()), labelled.col(GROUP));
      return reasons
          .join(labelled, Sql.sameKey(reasons, labelled, facts.labels()))
          .group(identity, noDay.as(GroupedRows.FIRST_DAY), noDay.as(DAY))
          .named("due", "The rows that the table has");
    }
    Relation active = facts.activeDays();
    Expr next =
        coalesce(range.index(active.col(GroupedRows.NEXT_DAY)).minus(1), number(range.last()));
    long lasting = shape.rowWindows().stream().mapToLong(range::lasting).max().orElseThrow();
    Relation open =
        range
            .repeat(
                active,
                shape.rowWindows().contains(Window.ALL_TIME)
                    ? next
                    : call("LEAST", next, range.index(active.col(DAY)).plus(lasting)))
            .named("newest", "Each day in each period in which it is its group's latest");
    Relation groups = facts.groups();
    Expr end = range.end(open.col(PERIOD));
    List<Expr> recent =
        shape.rowWindows().stream()
            .map(window -> range.reaches(window, end, open.col(DAY)))
            .toList();
    return open.join(groups, groups.col(GROUP).eq(open.col(GROUP)))
        .where(recent.contains(Sql.TRUE) ? Sql.TRUE : Sql.any(recent))
        .select(
            open.col(PERIOD),
            groups.cols(facts.labels()),
            open.cols(GROUP, GroupedRows.FIRST_DAY, DAY))
        .named("due", "The rows that the table has");
  }

  /** The values of the rows that are {@link #due}. */
  PlainRows rows(
      PeriodRange range, Relation due, MetricSql.Nudges nudges, Recomputation.Keeper keeper) {
    Expr end = range.end(due.col(PERIOD));
    List<PlainColumn> columns = new ArrayList<>();
    columns.add(
        new PlainColumn(
            shape.time(),
            model instanceof Cumulative ? end : Dates.first(range.periods(), due.col(PERIOD))));
    for (int i = 0; i < shape.keys().size(); i++) {
      columns.add(new PlainColumn(shape.keyNames().get(i), due.col(GroupedRows.label(i))));
    }
    List<Window> copied = copied();
    CellMetrics asked = new CellMetrics(sql, empty, copied, nudges);
    List<Output> soFar = new ArrayList<>();
    for (MetricUse use : metrics) {
      Map<String, Window> own = columns(use, range.period());
      Set<Window> over = own.values().stream().filter(copied::contains).collect(Collectors.toSet());
      own.forEach(
          (name, window) ->
              columns.add(
                  (copied.contains(window)
                          ? asked.column(name, use.metric(), over, alias(window))
                          : running
                              .orElseThrow()
                              .column(
                                  name,
                                  use.metric(),
                                  nudges.of(sql, use.metric()),
                                  empty,
                                  alias(window),
                                  soFar))
                      .knownIf(range.inReach(window, end))));
    }
    Relation cells = asked.cells(range, facts, keeper);
    Relation rows = due.crossJoin(empty.row());
    for (Window window : copied) {
      Relation cell = cells.as(alias(window));
      rows =
          rows.leftJoin(
              cell,
              cell.col(PeriodRange.WINDOW).eq(copied.indexOf(window)).and(sameRow(cell, due)));
    }
    if (running.isPresent()) {
      Relation cell = running.get().cells(range, soFar).as(alias(Window.ALL_TIME));
      rows = rows.leftJoin(cell, sameRow(cell, due));
    }
    for (int i = 0; i < shape.carried().size(); i++) {
      GroupShape.Carried carried = shape.carried().get(i);
      Relation latest = facts.carried(i);
      rows =
          rows.leftJoin(
              latest,
              Sql.sameKey(due, latest, carried.owners().stream().map(GroupedRows::label).toList())
                  .and(latest.col(DAY).le(end))
                  .and(coalesce(latest.col(GroupedRows.NEXT_DAY), date(DayRange.MAX)).gt(end)));
      Expr value = latest.col(GroupedRows.LATEST);
      int owner = carried.owners().get(0);
      Expr all = string(shape.allLabel());
      columns.add(
          ifFound(
              carried.column().name().text(),
              shape.keys().get(owner).wildcard()
                  ? cases(due.col(GroupedRows.label(owner)).eq(all), all, value)
                  : value));
    }
    if (model instanceof Cumulative) {
      Relation active = facts.activeDays();
      Relation next =
          active.select(active.col(GROUP), range.index(active.col(DAY)).plus(1).as(PERIOD));
      Relation following =
          next.group(next.cols(GROUP, PERIOD))
              .named("followers", "The periods that follow one with input");
      rows = rows.leftJoin(following, sameRow(following, due));
      columns.addAll(activity(range, due, cells, following.col(GROUP).isNotNull()));
    }
    return moved.addTo(new PlainRows(rows, columns), range, due, nudges, keeper);
  }

  /** That two relations agree on the group and the period. */
  static Expr sameRow(Relation left, Relation right) {
    return left.col(GROUP).eq(right.col(GROUP)).and(left.col(PERIOD).eq(right.col(PERIOD)));
  }

  private List<PlainColumn> activity(
      PeriodRange range, Relation due, Relation cells, Expr followsInput) {
    Expr period = due.col(PERIOD);
    Expr first = due.col(GroupedRows.FIRST_DAY);
    Expr idle = period.minus(range.index(due.col(DAY)));
    Expr state =
        cases(
            range.index(first).eq(period),
            string("new"),
            idle.eq(0).and(followsInput),
            string("retained"),
            idle.eq(0),
            string("resurrected"),
            followsInput,
            string("churned"),
            string("stale"));
    Function<Window, PlainColumn> days =
        window ->
            new PlainColumn("", cells.as(alias(window)).col(CellMetrics.ACTIVE_DAYS))
                .knownIf(range.inReach(window, range.end(period)));
    List<PlainColumn> columns =
        new ArrayList<>(
            List.of(
                new PlainColumn("first_active", first).knownIf(plain.wholeOr(Sql.FALSE)),
                ifFound("last_active", due.col(DAY)),
                ifFound("periods_since_active", idle),
                new PlainColumn("state", state).knownIf(plain.wholeOr(followsInput)),
                days.apply(range.period()).map(Expr::isNotNull).as("is_active")));
    for (Window window : model.windows()) {
      columns.add(days.apply(window).map(Expr::isNotNull).as("is_active_" + window.label()));
      columns.add(days.apply(window).map(Sql::orZero).as("days_active_" + window.label()));
    }
    return columns;
  }

  /** A latest value is right if the days in reach have one; else a lost day may. */
  private PlainColumn ifFound(String name, Expr value) {
    return new PlainColumn(name, value).knownIf(plain.wholeOr(value.isNotNull()));
  }

  private String alias(Window window) {
    return "w" + windows.indexOf(window);
  }
}
