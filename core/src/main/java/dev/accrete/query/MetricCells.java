package dev.accrete.query;

import dev.accrete.error.AccreteException;
import dev.accrete.metric.BoundMetrics;
import dev.accrete.metric.Call;
import dev.accrete.metric.SnapshotSum;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Metric;
import dev.accrete.project.MetricUse;
import dev.accrete.project.Project;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rollup.RollupPlanner;
import dev.accrete.run.Workspace;
import dev.accrete.sql.ColumnType;
import dev.accrete.time.DaySet;
import dev.accrete.time.Extent;
import dev.accrete.time.Grain;
import dev.accrete.time.Offset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Metrics side by side whose aggregates are taken over different rows. Those with the same rows are
 * read together, and a group has a row where any that is no total has input.
 */
final class MetricCells {
  /** A metric inside an extent, and the name of its column. */
  record Wanted(String column, Metric metric, Extent extent) {}

  /** The rows of a fact in an extent, perhaps in a total over some keys. */
  private record Selection(int fact, Extent extent, Set<Integer> totals) {}

  record Reading(BoundQuestion question, Router.Route route, Relation cells) {}

  private static final String PRESENT = "_accrete_present";

  private final RollupPlanner planner;
  private final Aggregation model;
  private final Slicing slicing;
  private final CellRanges own;
  private final List<Wanted> wanted;
  private final BoundMetrics metrics;
  private final Map<Selection, Reading> readings = new LinkedHashMap<>();
  private final Set<Selection> givingRows = new LinkedHashSet<>();

  /** A group that has input on the days of {@code own} has a row, whatever is wanted. */
  MetricCells(
      Workspace workspace,
      RollupPlanner planner,
      Slicing slicing,
      CellRanges own,
      List<Wanted> wanted) {
    this.planner = planner;
    this.model = (Aggregation) planner.model();
    this.slicing = slicing;
    this.own = own;
    this.wanted = wanted;
    List<Metric> all = wanted.stream().map(Wanted::metric).distinct().toList();
    List<Metric> kept = model.metrics().stream().map(MetricUse::metric).toList();
    this.metrics =
        kept.containsAll(all)
            ? planner.metrics()
            : planner.metrics().others(workspace.context(), all);
    Map<Selection, Set<Call>> needed = new LinkedHashMap<>();
    IntStream.range(0, model.baseTables().size())
        .forEach(fact -> givingRows.add(new Selection(fact, Extent.OWN, Set.of())));
    for (Wanted one : wanted) {
      for (Call call : metrics.formula(one.metric()).calls()) {
        check(workspace.context().project(), one, call);
        Selection selection = selection(one, call);
        needed.computeIfAbsent(selection, key -> new LinkedHashSet<>()).add(call);
        if (selection.totals().isEmpty() && model.totalled(call.frame()).isEmpty()) {
          givingRows.add(new Selection(selection.fact(), selection.extent().whole(), Set.of()));
        }
      }
    }
    needed.keySet().removeIf(this::isLacked);
    givingRows.removeIf(this::isLacked);
    if (givingRows.isEmpty()) {
      throw AccreteException.invalid(
          "no fact of " + model.name() + " has all the breakdowns that the question uses");
    }
    if (!slicing.groups().isEmpty() || needed.isEmpty()) {
      givingRows.forEach(selection -> needed.putIfAbsent(selection, new LinkedHashSet<>()));
    }
    needed.forEach(
        (selection, asked) ->
            readings.put(selection, read(workspace, selection, List.copyOf(asked))));
  }

  private Selection selection(Wanted one, Call call) {
    Extent extent = call.frame().extent().inside(one.extent()).in(own.calendar());
    return new Selection(
        metrics.fact(call),
        extent.edge().isEmpty() ? extent.whole() : extent,
        slicing.totalled(call.frame()));
  }

  private void check(Project project, Wanted one, Call call) {
    Extent extent = call.frame().extent().inside(one.extent());
    Grain grain = own.grain().orElse(Grain.DAY);
    for (Offset offset : extent.offsets()) {
      if (!offset.fits(grain)) {
        throw AccreteException.invalid(
            "in the metric " + one.metric().name() + ", " + offset.misfit(grain));
      }
    }
    SnapshotSum.of(project, model.baseTables().get(metrics.fact(call)), call)
        .filter(sum -> own.with(extent.whole()).anyCell(sum::spansSeveral))
        .ifPresent(
            sum -> {
              throw AccreteException.invalid(
                  sum.describe(one.metric())
                      + "; or ask for one snapshot at a time, with --grain "
                      + sum.snapshots().grain().label());
            });
  }

  private boolean isLacked(Selection selection) {
    return !Collections.disjoint(
        planner.layout().facts().get(selection.fact()).lacks(),
        slicing.without(selection.totals()).usedKeys());
  }

  private Reading read(Workspace workspace, Selection selection, List<Call> asked) {
    BoundQuestion question =
        new BoundQuestion(
            planner,
            metrics,
            selection.fact(),
            asked,
            slicing.without(selection.totals()),
            own.with(selection.extent()));
    Router.Route route = new Router(workspace, question).route();
    Relation cells =
        route
            .cells()
            .extend(Sql.TRUE.as(PRESENT))
            .named("reading_" + readings.size(), "Over " + route.ranges().days().span().describe());
    return new Reading(question, route, cells);
  }

  List<Reading> readings() {
    return List.copyOf(readings.values());
  }

  List<Router.Route> routes() {
    return readings.values().stream().map(Reading::route).toList();
  }

  /** The {@link Slicing#groups}, and the wanted columns. */
  Relation rows() {
    List<Reading> all = readings();
    boolean complete = all.size() == 1 || slicing.groups().isEmpty();
    Relation groups =
        complete
            ? all.get(0).cells()
            : groups(
                readings.entrySet().stream()
                    .filter(one -> givingRows.contains(one.getKey()))
                    .map(one -> one.getValue().cells())
                    .toList());
    Relation rows = groups;
    for (Reading reading : complete ? all.subList(1, all.size()) : all) {
      List<String> by = reading.question().groups();
      rows =
          by.isEmpty()
              ? rows.crossJoin(reading.cells())
              : rows.leftJoin(reading.cells(), sameGroup(groups, reading.cells(), by));
    }
    return rows.select(
        groups.cols(slicing.groups()),
        Output.each(wanted, one -> value(one, groups).as(one.column())));
  }

  private Expr value(Wanted one, Relation groups) {
    Expr value = metrics.value(one.metric(), call -> result(one, call, groups));
    for (Call call : metrics.formula(one.metric()).calls().stream().distinct().toList()) {
      Reading reading = readings.get(selection(one, call));
      if (reading == null) {
        continue;
      }
      // The model did not have the aggregate when these days were lost.
      CellRanges ranges = reading.route().ranges();
      DaySet lost =
          reading
              .route()
              .unknown()
              .getOrDefault(metrics.aggregate(call).key(), DaySet.NONE)
              .intersect(ranges.days());
      if (!lost.isEmpty()) {
        value =
            own.grain().isPresent()
                ? Sql.when(
                    Sql.not(Dates.on(groups.col(Slicing.PERIOD), ranges.periodsHolding(lost))),
                    value)
                : Sql.nullOf(metrics.type(one.metric()));
      }
    }
    return value;
  }

  private Expr result(Wanted one, Call call, Relation groups) {
    Reading reading = readings.get(selection(one, call));
    if (reading == null) {
      return Sql.nullOf(metrics.aggregate(call).type());
    }
    Expr value = reading.cells().col(reading.question().column(call));
    return reading.cells().alias().equals(groups.alias()) || reading.question().groups().isEmpty()
        ? value
        : Sql.cases(reading.cells().col(PRESENT).isNotNull(), value, metrics.idle(call));
  }

  private Relation groups(List<Relation> all) {
    Relation each =
        Relation.union(
            all.stream().map(cells -> cells.select(cells.cols(slicing.groups()))).toList());
    return each.group(
            List.of(slicing.groups().stream().map(group -> comparable(each, group)).toList()),
            Sql.TRUE,
            Output.each(
                slicing.groups(),
                group ->
                    (collation(group).isPresent()
                            ? Sql.min(Sql.spelling(each.col(group)))
                            : each.col(group))
                        .as(group)))
        .named("all_groups", "The groups that any of them has");
  }

  private Expr sameGroup(Relation left, Relation right, List<String> groups) {
    return Sql.all(
        groups.stream()
            .map(group -> Sql.same(comparable(left, group), comparable(right, group)))
            .toList());
  }

  // Other days may have given a collated key another spelling.
  private Expr comparable(Relation cells, String group) {
    Expr key = cells.col(group);
    return collation(group).map(type -> Sql.cast(key, type)).orElse(key);
  }

  private Optional<ColumnType> collation(String group) {
    return Optional.of(slicing.headings().get(slicing.groups().indexOf(group)).type())
        .filter(ColumnType::isCollated);
  }
}
