package dev.accrete.verify;

import dev.accrete.project.Aggregation;
import dev.accrete.project.Metric;
import dev.accrete.project.MetricUse;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.FactRows;
import dev.accrete.rows.ModelRows;
import dev.accrete.rows.StackedRows;
import dev.accrete.time.Extent;
import dev.accrete.time.PeriodExtent;
import dev.accrete.time.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The metrics whose aggregates are taken over other days, in a total, or over one of several facts.
 * Each row is copied into every period whose range holds it, unless {@link RunningCells} serve.
 */
final class MovedMetrics {
  private static final String PERIOD = PeriodRange.PERIOD;
  private static final String DAY = ModelRows.DAY;

  /** The rows that some aggregates share. */
  private record Selection(
      int fact, PeriodExtent extent, Set<Integer> totals, SortedSet<String> filters) {}

  private record Variant(Metric aggregate, Optional<MetricSql.Nudge> nudge) {}

  private record Table(Relation rows, ModelRows input, MetricSql sql, Set<Integer> lacks) {}

  private final Aggregation model;
  private final GroupShape shape;
  private final MetricParts parts;
  private final List<MetricUse> uses;
  private final List<Table> tables = new ArrayList<>();
  private final GroupedRows facts;
  private final Map<Selection, RunningCells> running = new HashMap<>();

  /** {@code uses} are those of the model's that it {@link #takes}. */
  MovedMetrics(
      Recomputation plain,
      Aggregation model,
      GroupShape shape,
      List<MetricUse> uses,
      GroupedRows facts) {

    this.model = model;
    this.shape = shape;
    this.uses = uses;
    this.facts = facts;
    this.parts = parts(plain, model);
    if (plain.rows() instanceof StackedRows stacked) {
      stacked
          .facts()
          .forEach(
              fact ->
                  tables.add(
                      new Table(
                          facts.read(fact),
                          fact.rows(),
                          new MetricSql(plain, fact.rows()),
                          fact.lacks())));
    } else {
      tables.add(new Table(facts.rows(), plain.rows(), new MetricSql(plain), Set.of()));
    }
  }

  private static MetricParts parts(Recomputation plain, Aggregation model) {
    List<ModelRows> rows =
        plain.rows() instanceof StackedRows stacked
            ? stacked.facts().stream().map(FactRows::rows).toList()
            : List.of(plain.rows());
    return new MetricParts(plain, new MetricSql(plain), model, rows);
  }

  /** Whether a metric's aggregates may be taken over other rows than those of its cell. */
  static boolean takes(Aggregation model, MetricSql sql, MetricUse use) {
    return model.baseTables().size() > 1
        || use.offset().isPresent()
        || sql.family(use.metric()).stream()
            .map(Metric::frame)
            .anyMatch(
                frame -> !frame.extent().equals(Extent.OWN) || !model.totalled(frame).isEmpty());
  }

  /** The aggregates of some metrics in all their columns. */
  private static Stream<MetricParts.Part> all(MetricParts parts, List<MetricUse> uses) {
    return uses.stream()
        .flatMap(
            use ->
                use.columns().values().stream()
                    .flatMap(extent -> parts.parts(use.metric(), extent).stream()));
  }

  /** The ranges that the model's moved metrics take. */
  static List<PeriodExtent> extents(Recomputation plain, Aggregation model) {
    MetricSql sql = new MetricSql(plain);
    return all(
            parts(plain, model),
            model.metrics().stream().filter(use -> takes(model, sql, use)).toList())
        .map(part -> new PeriodExtent(model.timeScope().periods(), part.frame().extent()).whole())
        .distinct()
        .toList();
  }

  private Selection selection(MetricParts.Part part) {
    return new Selection(
        part.fact(),
        new PeriodExtent(model.timeScope().periods(), part.frame().extent()),
        model.totalled(part.frame()),
        part.filters());
  }

  /** Has ranges of {@code all_time} computed in one pass from here on, if the engine can. */
  void runAllTime(Evaluator engine) {
    Map<Selection, List<Metric>> wanted = new LinkedHashMap<>();
    all(parts, uses)
        .filter(
            part ->
                part.frame().extent().edge().isEmpty()
                    && selection(part).extent().window().equals(Window.ALL_TIME))
        .forEach(
            part ->
                wanted
                    .computeIfAbsent(selection(part), key -> new ArrayList<>())
                    .add(part.aggregate()));
    wanted.forEach(
        (selection, aggregates) -> {
          Table table = tables.get(selection.fact());
          Relation grouped = facts.grouped(table.rows(), kept(selection));
          Relation rows =
              grouped
                  .select(table.rows().all(), grouped.cols(kept(selection)))
                  .named("_accrete_cell_rows", "Each row in every group that holds it");
          RunningCells.of(
                  table.input().dialect(),
                  table.sql(),
                  aggregates,
                  filtered(rows, selection).extend(),
                  kept(selection),
                  engine)
              .ifPresent(cells -> running.put(selection, cells));
        });
  }

  /** The ranges into whose cells rows are copied. */
  List<PeriodExtent> copied() {
    return all(parts, uses)
        .map(this::selection)
        .filter(selection -> !running.containsKey(selection))
        .map(selection -> selection.extent().whole())
        .distinct()
        .toList();
  }

  /** The periods and the labels of the groups that have a row in a view, perhaps several times. */
  Relation due(PeriodRange range, MetricSql sql) {
    Set<Selection> reasons = new LinkedHashSet<>();
    for (int fact = 0; fact < tables.size(); fact++) {
      for (Window window : shape.rowWindows()) {
        reasons.add(
            new Selection(
                fact,
                new PeriodExtent(range.periods(), Extent.of(window)),
                Set.of(),
                new TreeSet<>()));
      }
    }
    all(parts, model.metrics().stream().filter(use -> takes(model, sql, use)).toList())
        .map(this::selection)
        .filter(one -> one.totals().isEmpty())
        .forEach(
            one ->
                reasons.add(
                    new Selection(one.fact(), one.extent().whole(), Set.of(), new TreeSet<>())));
    return Relation.union(reasons.stream().map(reason -> due(range, reason)).toList())
        .named("reasons", "Each reason for a row");
  }

  private Relation due(PeriodRange range, Selection reason) {
    Relation rows = tables.get(reason.fact()).rows();
    Relation grouped = facts.grouped(rows);
    Output labels = grouped.cols(facts.labels());
    Relation days =
        (reason.extent().window() instanceof Window.AllTime && !facts.labels().isEmpty()
                ? grouped.group(labels, Sql.min(rows.col(DAY)).as(DAY))
                : grouped.group(Output.of(labels, rows.col(DAY))))
            .named("fact_days", "The days that can give each group a row");
    Relation holders = range.holders(rows, reason.extent());
    return days.join(holders, holders.col(DAY).eq(days.col(DAY)))
        .where(fits(reason, days))
        .group(Output.of(holders.col(PERIOD), days.cols(facts.labels())));
  }

  /** That a group's cell is the wildcard in each key that the fact lacks. */
  private Expr fits(Selection selection, Relation labelled) {
    return Sql.all(
        tables.get(selection.fact()).lacks().stream()
            .filter(key -> !selection.totals().contains(key))
            .map(
                key ->
                    shape.keys().get(key).wildcard()
                        ? labelled.col(GroupedRows.label(key)).eq(Sql.string(shape.allLabel()))
                        : Sql.FALSE)
            .toList());
  }

  /** Adds its columns to rows that have those of {@code due}. */
  PlainRows addTo(
      PlainRows others,
      PeriodRange range,
      Relation due,
      MetricSql.Nudges nudges,
      Recomputation.Keeper keeper) {
    Map<Selection, List<Variant>> wanted = new LinkedHashMap<>();
    all(parts, uses)
        .forEach(
            part -> {
              List<Variant> variants =
                  wanted.computeIfAbsent(selection(part), key -> new ArrayList<>());
              Stream.concat(
                      Stream.of(new Variant(part.aggregate(), Optional.empty())),
                      nudged(part, nudges))
                  .filter(variant -> !variants.contains(variant))
                  .forEach(variants::add);
            });
    Relation rows = others.rows();
    Map<Selection, Relation> layers = new HashMap<>();
    for (Map.Entry<Selection, List<Variant>> one : wanted.entrySet()) {
      Relation layer =
          keeper
              .keep(layer(range, one.getKey(), one.getValue()), "moved", "Over each cell's rows")
              .as("_accrete_moved" + layers.size());
      layers.put(one.getKey(), layer);
      rows =
          rows.leftJoin(
              layer,
              layer
                  .col(PERIOD)
                  .eq(due.col(PERIOD))
                  .and(Sql.sameKey(layer, due, kept(one.getKey()))));
    }
    BiFunction<MetricParts.Part, Variant, Expr> value =
        (part, variant) -> {
          Selection selection = selection(part);
          Relation layer = Objects.requireNonNull(layers.get(selection));
          Expr found =
              layer.col(
                  "_accrete_" + Objects.requireNonNull(wanted.get(selection)).indexOf(variant));
          return Sql.when(
              fits(selection, due),
              Sql.cases(layer.col(PERIOD).isNull(), overNothing(part), found));
        };
    List<PlainColumn> columns = new ArrayList<>(others.columns());
    for (MetricUse use : uses) {
      use.columns()
          .forEach(
              (name, extent) -> {
                List<MetricParts.Part> own = parts.parts(use.metric(), extent);
                Function<MetricParts.Part, Expr> exact =
                    part -> value.apply(part, new Variant(part.aggregate(), Optional.empty()));
                List<Expr> nudged =
                    own.stream()
                        .flatMap(
                            moved ->
                                nudged(moved, nudges)
                                    .map(
                                        variant ->
                                            parts.value(
                                                use.metric(),
                                                extent,
                                                part ->
                                                    part.equals(moved)
                                                        ? value.apply(part, variant)
                                                        : exact.apply(part))))
                        .toList();
                Expr known =
                    Sql.all(
                        own.stream()
                            .map(part -> range.inReach(selection(part).extent(), due.col(PERIOD)))
                            .toList());
                columns.add(
                    new PlainColumn(name, parts.value(use.metric(), extent, exact), nudged, known));
              });
    }
    return new PlainRows(rows, columns);
  }

  private Stream<Variant> nudged(MetricParts.Part part, MetricSql.Nudges nudges) {
    return nudges.of(tables.get(part.fact()).sql(), part.aggregate()).stream()
        .map(nudge -> new Variant(part.aggregate(), Optional.of(nudge)));
  }

  private Expr overNothing(MetricParts.Part part) {
    Table table = tables.get(part.fact());
    return Sql.scalar(
        Relation.empty(table.input().columns())
            .group(
                Output.none(),
                table.sql().unfiltered(part.aggregate()).as("_accrete_value"),
                Sql.COUNT.as("_accrete_none"))
            .keep("_accrete_value"));
  }

  /** The labels that tell a selection's cells apart. */
  private List<String> kept(Selection selection) {
    return IntStream.range(0, shape.keys().size())
        .filter(key -> !selection.totals().contains(key))
        .mapToObj(GroupedRows::label)
        .toList();
  }

  private static Relation filtered(Relation rows, Selection selection) {
    return rows.where(Sql.all(selection.filters().stream().map(Sql::condition).toList()));
  }

  private Relation layer(PeriodRange range, Selection selection, List<Variant> variants) {
    RunningCells cells = running.get(selection);
    if (cells != null) {
      Output values =
          Output.each(
              variants.size(),
              i ->
                  cells
                      .value(variants.get(i).aggregate(), variants.get(i).nudge())
                      .as("_accrete_" + i));
      Relation latest = range.latest(cells.days(), RunningCells.NEXT, selection.extent());
      return latest.select(latest.col(PERIOD), latest.cols(kept(selection)), values);
    }
    Table table = tables.get(selection.fact());
    Relation holders = range.holders(table.rows(), selection.extent());
    Relation copies =
        facts
            .grouped(table.rows(), kept(selection))
            .join(holders, holders.col(DAY).eq(table.rows().col(DAY)));
    Relation rows =
        copies
            .select(table.rows().all(), holders.col(PERIOD), copies.cols(kept(selection)))
            .named("_accrete_cell_rows", "Each row in every cell that holds it");
    return filtered(rows, selection)
        .group(
            Output.of(rows.col(PERIOD), rows.cols(kept(selection))),
            Output.each(
                variants.size(),
                i ->
                    table
                        .sql()
                        .value(
                            variants.get(i).aggregate(),
                            variants.get(i).nudge(),
                            table.sql()::unfiltered)
                        .as("_accrete_" + i)));
  }
}
