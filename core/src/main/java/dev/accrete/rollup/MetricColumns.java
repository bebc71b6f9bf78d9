package dev.accrete.rollup;

import dev.accrete.aggregate.RescannedWindow;
import dev.accrete.metric.Aggregate;
import dev.accrete.metric.BoundMetrics;
import dev.accrete.metric.Call;
import dev.accrete.metric.DistinctCount;
import dev.accrete.metric.Rescan;
import dev.accrete.metric.Stems;
import dev.accrete.plan.Kept;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Metric;
import dev.accrete.project.MetricUse;
import dev.accrete.relation.Expr;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.Hashes;
import dev.accrete.time.Extent;
import dev.accrete.time.PeriodExtent;
import dev.accrete.time.Window;
import dev.accrete.usersql.Tokenizer;
import dev.accrete.window.WindowColumns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Computes a model's metric columns from its cells. */
public record MetricColumns(BoundMetrics metrics, Aggregation model) {
  /** The columns of a metric: its first, and then one for each further window. */
  public List<MetricColumn> of(MetricUse use) {
    ColumnType type = metrics.type(use.metric());
    return use.columns().entrySet().stream()
        .map(column -> new MetricColumn(column.getKey(), use.metric(), column.getValue(), type))
        .toList();
  }

  private Window period() {
    return new Window.ToDate(model.timeScope().periods());
  }

  private PeriodExtent bound(Extent extent) {
    return new PeriodExtent(model.timeScope().periods(), extent);
  }

  Term term(MetricColumn column, Call call) {
    return new Term(
        call,
        metrics.aggregate(call),
        metrics.fact(call),
        bound(call.frame().extent().inside(column.extent())),
        model.totalled(call.frame()));
  }

  List<Term> terms(MetricColumn column) {
    return metrics.formula(column.metric()).calls().stream()
        .distinct()
        .map(call -> term(column, call))
        .toList();
  }

  /** The days that a column's aggregates take. */
  List<PeriodExtent> extents(MetricColumn column) {
    List<PeriodExtent> extents = terms(column).stream().map(Term::extent).distinct().toList();
    return extents.isEmpty() ? List.of(bound(column.extent())) : extents;
  }

  /** Where input gives a group a row, for the sake of a column. */
  public List<Presence> presence(MetricColumn column) {
    List<Term> terms = terms(column);
    return terms.isEmpty() && model.baseTables().size() == 1
        ? List.of(new Presence(0, bound(column.extent())))
        : terms.stream()
            .filter(term -> term.totals().isEmpty())
            .map(term -> new Presence(term.fact(), term.extent().whole()))
            .toList();
  }

  /** Makes sure that cells have what a column takes from their own windows. */
  public void require(WindowColumns windows, MetricColumn column) {
    extents(column).stream()
        .filter(PeriodExtent::isWindow)
        .forEach(extent -> windows.rows(extent.window()));
    for (Term term : terms(column)) {
      if (term.extent().isWindow() && term.aggregate() instanceof Aggregate.Merged merged) {
        merged.partials().forEach(partial -> windows.of(merged, partial, term.extent().window()));
      }
    }
  }

  /** The same for all sets of cells. */
  void require(CellSets sets, MetricColumn column) {
    for (Term term : terms(column)) {
      if (term.aggregate() instanceof Aggregate.Merged merged) {
        merged.partials().forEach(partial -> sets.column(term, merged, partial));
      }
    }
  }

  /** The rescanned aggregates of some columns, each with its days, once. */
  List<RescannedWindow> rescanned(List<MetricColumn> columns) {
    Map<String, RescannedWindow> found = new TreeMap<>();
    columns.stream()
        .flatMap(column -> terms(column).stream())
        .flatMap(term -> term.rescanned().stream())
        .forEach(one -> found.putIfAbsent(one.key(), one));
    return List.copyOf(found.values());
  }

  /** The keys under which the state of a column's aggregates is known. */
  List<String> keys(MetricColumn column) {
    return terms(column).stream()
        .sorted(Comparator.comparing(term -> term.aggregate().key()))
        .map(Term::key)
        .distinct()
        .toList();
  }

  /** A metric's value over no rows. */
  public Expr idle(Metric metric) {
    return metrics.value(metric, metrics::idle);
  }

  /** Says each way of keeping once, with all the cells that the column reads in that way. */
  Kept kept(MetricColumn column, WindowColumns windows) {
    Map<String, SortedSet<String>> ways = new LinkedHashMap<>();
    terms(column).stream()
        .sorted(Comparator.comparing(term -> term.aggregate().key()))
        .forEach(
            term ->
                ways.computeIfAbsent(how(term, windows), way -> new TreeSet<>()).add(moves(term)));
    List<String> phrases = new ArrayList<>();
    ways.forEach(
        (way, cells) -> {
          String also = cells.remove("") ? "also " : "";
          phrases.add(
              cells.isEmpty() ? way : way + " (" + also + String.join(" and ", cells) + ")");
        });
    return new Kept(column.metric().name().text(), column.name(), String.join("; ", phrases));
  }

  /** What sets a term's cell apart from the row's own; empty if nothing does. */
  private static String moves(Term term) {
    Extent extent = term.extent().extent();
    List<String> moves = new ArrayList<>();
    extent.offsets().forEach(offset -> moves.add(offset.label() + " earlier"));
    extent.edge().ifPresent(edge -> moves.add("on the " + edge.label() + " day with rows"));
    if (!term.totals().isEmpty()) {
      moves.add("in a total's cell");
    }
    return String.join(" ", moves);
  }

  private String how(Term term, WindowColumns windows) {
    return term.aggregate() instanceof Rescan || term.extent().isWindow()
        ? how(
            term.aggregate(),
            term.extent().extent().edge().isPresent() ? period() : term.extent().window(),
            windows)
        : (term.aggregate() instanceof DistinctCount ? "exact distinct count, " : "")
            + "from the stored days";
  }

  private String how(Aggregate aggregate, Window window, WindowColumns windows) {
    if (aggregate instanceof Rescan rescan) {
      String days =
          window.equals(period())
              ? "the period"
              : window instanceof Window.AllTime ? "all days" : "all of " + window.label();
      if (rescan.statistic().isPresent()) {
        String digest = rescan.statistic().get().digest().describe();
        return window instanceof Window.AllTime
            ? "all-time: the stored " + digest + " so far, with the new day's"
            : "from the stored " + digest + " of " + days;
      }
      String call = Tokenizer.embeddable(rescan.call().sql(), metrics.stems().dialect().lexicon());
      return "rescan: " + call.replaceAll("\\s+", " ") + " reads the source's rows of " + days;
    }
    String prefix = aggregate instanceof DistinctCount ? "exact distinct count, " : "";
    if (window.equals(period())) {
      return prefix + "new data only";
    }
    if (window instanceof Window.AllTime) {
      return prefix + "all-time: the previous total with the new day";
    }
    boolean merges =
        ((Aggregate.Merged) aggregate)
            .partials().stream()
                .anyMatch(partial -> windows.mode(partial, window) == WindowColumns.Mode.MERGED);
    return prefix
        + (merges
            ? "sliding: merged from daily partials"
            : "sliding: plus the day that enters, minus the day that leaves");
  }

  /** What decides a column's values. */
  String definition(MetricColumn column) {
    Stems stems = metrics.stems();
    String formula =
        metrics
            .formula(column.metric())
            .render(stems.dialect(), call -> definition(term(column, call), column));
    return column.name()
        + " "
        + bound(column.extent()).window().label()
        + " "
        + stems.stem(formula);
  }

  private String definition(Term term, MetricColumn column) {
    boolean own =
        term.extent().isWindow()
            && term.extent().equals(bound(column.extent()))
            && term.totals().isEmpty();
    return term.aggregate().key()
        + (own
            ? ""
            : "_" + Hashes.text(List.of(term.extent().extent().label(), term.totals().toString())));
  }
}
