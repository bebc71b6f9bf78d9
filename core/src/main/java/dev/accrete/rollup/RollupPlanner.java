package dev.accrete.rollup;

import dev.accrete.aggregate.AggregateState;
import dev.accrete.aggregate.DailyPartials;
import dev.accrete.aggregate.DayDigests;
import dev.accrete.aggregate.DistinctNotes;
import dev.accrete.aggregate.Inheritance;
import dev.accrete.aggregate.InputDays;
import dev.accrete.aggregate.RescanResults;
import dev.accrete.aggregate.RescannedWindow;
import dev.accrete.aggregate.Span;
import dev.accrete.aggregate.StateLayout;
import dev.accrete.aggregate.Store;
import dev.accrete.engine.TableSpec;
import dev.accrete.error.Problem;
import dev.accrete.input.Context;
import dev.accrete.ledger.Aggregates;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Signature;
import dev.accrete.metric.Aggregate;
import dev.accrete.metric.BoundMetrics;
import dev.accrete.metric.SnapshotSum;
import dev.accrete.plan.Job;
import dev.accrete.plan.Kept;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.StateNames;
import dev.accrete.plan.Step;
import dev.accrete.plan.Succession;
import dev.accrete.plan.Update;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Computed;
import dev.accrete.project.Metric;
import dev.accrete.project.MetricUse;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.SqlText;
import dev.accrete.project.TimeScope;
import dev.accrete.relation.Relation;
import dev.accrete.rows.ModelRows;
import dev.accrete.rows.Suspect;
import dev.accrete.sql.Column;
import dev.accrete.sql.TableName;
import dev.accrete.sql.Typed;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import dev.accrete.time.PeriodExtent;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import dev.accrete.window.Cells;
import dev.accrete.window.Checkpoint;
import dev.accrete.window.WindowColumns;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What views and cumulative tables share: partials by day and group, and windows over them. */
public abstract class RollupPlanner implements ModelPlanner {
  protected static final String TOTALS = "Work out each group's windows, where they change";

  private final Context context;
  private final Aggregation model;
  private final StateLayout layout;
  private final BoundMetrics metrics;
  private final Periods periods;
  private final MetricColumns measures;
  private final List<MetricColumn> columns;
  private final WindowColumns windowColumns;
  private final CellSets sets;

  /** A model's parts, checked against its rows. */
  public record Bound(StateLayout layout, BoundMetrics metrics) {}

  protected RollupPlanner(Context context, Aggregation model, Bound bound) {
    this.context = context;
    this.model = model;
    this.layout = bound.layout();
    this.metrics = bound.metrics();
    this.periods = model.timeScope().periods();
    this.measures = new MetricColumns(metrics, model);
    this.columns = model.metrics().stream().flatMap(use -> measures.of(use).stream()).toList();
    this.windowColumns = new WindowColumns(layout.dialect(), periods);

    columns.forEach(measure -> measures.require(windowColumns, measure));
    this.sets = new CellSets(layout, periods, windowColumns);
    columns.forEach(measure -> measures.require(sets, measure));
    layout.tracked().forEach(column -> windowColumns.latest(layout, column.latest()));
  }

  /** The table's rows for a span, without the derived columns, given its {@link #totals}. */
  protected abstract Relation finished(SpanCells span);

  /** Makes sure that the cells can tell where a presence gives a row. */
  protected final void require(Presence presence) {
    sets.column(presence);
  }

  final CellSets sets() {
    return sets;
  }

  /** The days that the aggregates of its columns take. */
  private List<PeriodExtent> extents() {
    return columns.stream()
        .flatMap(column -> measures.extents(column).stream())
        .distinct()
        .toList();
  }

  protected abstract DerivedColumns derived();

  /** What decides the table, beyond the state, the metrics and the time scope. */
  protected abstract List<String> options();

  /** The windows in which a group needs rows to have one in the table. */
  protected abstract List<Window> presence();

  protected abstract Weight weight();

  /**
   * What bounds the periods that one statement writes.
   *
   * @param rows how many ordinary rows one of the table's rows weighs
   * @param streams whether no step holds the cells on their way to the table
   */
  public record Weight(long rows, long mostPeriods, boolean streams) {}

  /** A span's {@link Cells#totals}, and what takes the checkpoint to its last finished period. */
  public record SpanTotals(Relation rows, Update checkpoint) {}

  protected SpanTotals totals(Job job, Span span) {
    Cells cells = cells(job, span);
    Checkpoint checkpoint = checkpoint(job);
    List<Column> stored = Checkpoint.columns(cells.store(), windowColumns);
    Relation totals = cells.totals(checkpoint.before(span, stored));
    Optional<LocalDate> day =
        checkpoint.after(span).filter(end -> !windowColumns.carried().isEmpty());
    if (day.isEmpty()) {
      return new SpanTotals(totals.named("totals", TOTALS), Update.of(job.build()));
    }
    Relation.Staged staged = totals.staged("totals");
    Update update = Update.of(job.build()).staging(TOTALS, staged);
    return new SpanTotals(
        staged,
        checkpoint.replace(
            update, day.get(), stored, cells.carried(staged, periods.index(day.get()))));
  }

  /** Parts of the days to write that no span is to cross. */
  protected List<DayRange> stretches(DaySet days, LocalDate through) {
    return days.ranges();
  }

  protected final Cells cells(Job job, Span span) {
    return new Cells(store(job), windowColumns, span);
  }

  protected final Checkpoint checkpoint(Job job) {
    return new Checkpoint(store(job), job.build().aggregates().windows());
  }

  protected final Store store(Job job) {
    return new Store(layout, job.names());
  }

  final Aggregation aggregation() {
    return model;
  }

  /** The days of the periods whose rescanned results the table needs. */
  protected DaySet rescanNeeds(Window window, LocalDate through) {
    return writable(DaySet.ALL, through);
  }

  /** The days of the periods that are to leave the table. */
  protected DaySet expired(LocalDate through) {
    return DaySet.NONE;
  }

  /** The table's column whose date is within each row's period. */
  final String periodColumn() {
    return columns().get(0).name();
  }

  protected final Context context() {
    return context;
  }

  protected final WindowColumns windowColumns() {
    return windowColumns;
  }

  protected final MetricColumns measures() {
    return measures;
  }

  protected final List<MetricColumn> metricColumns() {
    return columns;
  }

  public final StateLayout layout() {
    return layout;
  }

  public final BoundMetrics metrics() {
    return metrics;
  }

  @Override
  public final Model model() {
    return model;
  }

  @Override
  public final ModelRows rows() {
    return layout.rows();
  }

  @Override
  public final Periods periods() {
    return periods;
  }

  @Override
  public final List<Column> columns() {
    return derived().columns();
  }

  @Override
  public final List<Typed> fingerprinted() {
    return layout.fingerprinted();
  }

  @Override
  public final Optional<Name> unwatched() {
    Predicate<String> reads = rows()::readsBySubquery;
    return Stream.concat(
            model.metrics().stream()
                .map(MetricUse::metric)
                .filter(metric -> reads.test(metrics.beyondInputs(metric)))
                .map(Metric::name),
            model.derived().stream()
                .filter(column -> column.sql().map(SqlText::text).filter(reads).isPresent())
                .map(Computed::name))
        .findFirst();
  }

  @Override
  public final Signature signature() {
    return new RollupTable(this).signature(layout.meaning());
  }

  @Override
  public final Signature signatureBeforeWidening(Build old) {
    Store store = new Store(layout, StateNames.of(context, model, old.generation()));
    TableName groups = store.groups().table();
    return context.engine().tables(groups.dataset()).contains(groups.name())
        ? new RollupTable(this)
            .signature(layout.meaning(store.storedGroups(context)::beforeWidening))
        : signature();
  }

  @Override
  public final TableSpec table(TableName name, Grain partitions) {
    return new RollupTable(this).spec(name, partitions);
  }

  @Override
  public final LocalDate firstDay() {
    Optional<LocalDate> start = model.timeScope().start();
    if (start.isEmpty()) {
      return DayRange.MIN;
    }
    LocalDate first = periods.firstOf(start.get());
    return Stream.concat(
            windowColumns.windows().stream().map(window -> window.start(first)),
            extents().stream().map(extent -> extent.range(first).first()))
        .reduce(first, DayRange::earlier);
  }

  final List<AggregateState> states(Store store) {
    return states(store, InputDays.OF_MODEL);
  }

  private List<AggregateState> states(Store store, InputDays inputDays) {
    return List.of(
        new DailyPartials(store, firstDay()),
        new DistinctNotes(store),
        new DayDigests(store),
        new RescanResults(store, rescanned(), inputDays, this::rescanNeeds));
  }

  @Override
  public final List<TableSpec> stateTables(StateNames names, Grain partitions) {
    return states(new Store(layout, names)).stream()
        .flatMap(state -> state.tables(partitions).stream())
        .toList();
  }

  @Override
  public final Build resumed(Build build, StateNames names, Set<String> tables) {
    return Checkpoint.resumed(build, names, tables);
  }

  @Override
  public final Succession.Seed seed(Succession succession) {
    Store store = new Store(layout, StateNames.of(context, model, succession.next().generation()));
    Update filled =
        new Inheritance(context, store, periods, succession).seed(states(store), contents());
    List<String> warnings =
        new BlankedValues(this, succession, filled.after().aggregates()).check();
    return new Succession.Seed(filled.after(), filled.writes(), warnings);
  }

  final Aggregates.Contents contents() {
    Map<String, String> rescans = new TreeMap<>();
    rescanned().forEach(one -> rescans.put(one.key(), one.aggregate().key()));
    Map<String, List<String>> keys = new TreeMap<>();
    columns.forEach(column -> keys.put(Name.key(column.name()), measures.keys(column)));
    Stream<String> merged =
        layout.aggregates().stream().filter(Aggregate.Merged.class::isInstance).map(Aggregate::key);
    return new Aggregates.Contents(
        Stream.concat(merged, rescans.keySet().stream()).toList(), rescans, keys);
  }

  @Override
  public final List<Step> absorb(Job job, DaySet days) {
    return new DayWriter(this, job).steps(days);
  }

  /** The extents through which a change shows even if no group comes or goes. */
  protected List<PeriodExtent> nearExtents() {
    return extents();
  }

  static DaySet reach(DaySet changed, List<PeriodExtent> extents) {
    return extents.stream().map(extent -> extent.reach(changed)).reduce(changed, DaySet::union);
  }

  @Override
  public final DaySet reach(DaySet changed) {
    return Window.reach(changed, windowColumns.windows()).union(reach(changed, extents()));
  }

  @Override
  public DaySet writable(DaySet days, LocalDate through) {
    TimeScope scope = model.timeScope();
    LocalDate last = scope.partial() ? periods.lastOf(through) : periods.lastFinished(through);
    if (through.equals(DayRange.MIN)) {
      return DaySet.NONE;
    }
    return periods.covering(
        days.intersect(
            DaySet.between(
                scope.start().map(periods::firstOf).orElse(DayRange.MIN),
                DayRange.earlier(last, through))));
  }

  @Override
  public final List<Step> publish(Job job) {
    boolean choosesDays = extents().stream().anyMatch(extent -> extent.extent().edge().isPresent());
    return layout.isStacked() && choosesDays
        ? List.of(InputDays.ask(store(job), days -> publish(job, days)))
        : publish(job, InputDays.OF_MODEL);
  }

  private List<Step> publish(Job job, InputDays inputDays) {
    return Step.concat(
        states(store(job), inputDays).stream().map(state -> job.then(state::catchUp)).toList(),
        job.then(now -> new PeriodWriter(this, now, inputDays).steps()));
  }

  /** A warning for each metric that adds snapshots unasked. */
  protected final List<Problem> snapshotSums() {
    List<Problem> found = new ArrayList<>();
    for (MetricUse use : model.metrics()) {
      measures.of(use).stream()
          .flatMap(column -> measures.terms(column).stream())
          .flatMap(
              term ->
                  SnapshotSum.of(
                      context.project(), model.baseTables().get(term.fact()), term.call())
                      .filter(sum -> sum.spansSeveral(term.extent().longestRange()))
                      .stream())
          .findFirst()
          .ifPresent(sum -> found.add(new Problem(use.column().at(), sum.describe(use.metric()))));
    }
    return found;
  }

  @Override
  public final List<Kept> kept() {
    return columns.stream().map(measure -> measures.kept(measure, windowColumns)).toList();
  }

  @Override
  public final List<Suspect> suspects(DaySet days) {
    return new RollupSuspects(this, days).all();
  }

  @Override
  public final void requireRetention(String source, int days) {
    new SourceRescans(this).requireRetention(source, days);
  }

  @Override
  public DaySet rescans(DaySet written) {
    return new SourceRescans(this).days(written);
  }

  final List<RescannedWindow> rescanned() {
    return measures.rescanned(columns);
  }
}
