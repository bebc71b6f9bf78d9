package dev.accrete.verify;

import static dev.accrete.relation.Sql.call;
import static dev.accrete.relation.Sql.cases;
import static dev.accrete.relation.Sql.not;
import static dev.accrete.relation.Sql.number;
import static dev.accrete.relation.Sql.same;
import static dev.accrete.relation.Sql.when;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.Row;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Cumulative;
import dev.accrete.project.MetricUse;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.PeriodExtent;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a view or a cumulative table, a batch of periods at a time. */
final class AggregationCheck {
  private static final int MOST_PERIODS = 2_000;
  private static final String LENGTH = "_accrete_length";

  private final Subject subject;
  private final Recomputation plain;
  private final Aggregation model;
  private final Evaluator engine;
  private final Findings findings;
  private final PeriodRange whole;
  private final Periods periods;
  private final GroupShape shape;
  private final MetricSql sql;
  private final List<MetricUse> metrics = new ArrayList<>();
  private final List<Window> windows;
  private final List<PeriodExtent> extents;

  AggregationCheck(Subject subject, Aggregation model, Evaluator engine, Findings findings) {
    this.subject = subject;
    this.plain = subject.plain();
    this.model = model;
    this.engine = engine;
    this.findings = findings;
    this.whole = PeriodRange.of(plain, model);
    this.periods = whole.periods();
    this.sql = new MetricSql(plain);
    this.shape = GroupShape.of(model, sql);
    this.extents = MovedMetrics.extents(plain, model);
    for (MetricUse use : model.metrics()) {
      if (sql.isApproximate(use.metric())) {
        findings.note(use.column() + " is approximate, and was not checked");
      } else {
        metrics.add(use);
      }
    }
    this.windows = PlainAggregation.windows(model, sql, metrics);
  }

  void run() {
    DaySet days = storedDays();
    if (plain.hasLostDays()) {
      findings.note(subject.loss() + "the cells that need them were not checked: " + lostCells());
    }
    if (days.isEmpty()) {
      return;
    }
    findings.compared(engine.count(stored(days)));
    PeriodRange all =
        whole.between(
            Math.max(whole.first(), periods.index(days.first())),
            Math.min(whole.last(), periods.index(days.last())));
    PlainAggregation expected = new PlainAggregation(model, sql, metrics, all, engine);
    expected.runAllTime(all.period(), engine);
    List<PeriodRange> batches = batches(all, expected);
    for (int i = 0; i < batches.size(); i++) {
      subject.progress(i, batches.size());
      PeriodRange range = batches.get(i);
      // The outermost batches also take the stored rows that belong to no period.
      Relation stored =
          stored(
              days.intersect(
                  DaySet.between(
                      i == 0 ? DayRange.MIN : periods.first(range.first()),
                      i == batches.size() - 1 ? DayRange.MAX : periods.last(range.last()))));
      findings.add(tolerantly(nudges -> rows(expected, range, stored, nudges)));
      if (model instanceof Cumulative table) {
        findings.add(tolerantly(nudges -> slots(expected.arrays(table, nudges), range, stored)));
      }
    }
    subject.progress(batches.size(), batches.size());
  }

  private Relation stored(DaySet days) {
    Relation table = subject.table();
    return table.where(Dates.on(table.col(shape.time()), days));
  }

  private RowComparison comparison(Evaluator batch) {
    return new RowComparison(plain, batch, Optional.of(shape.time()), shape.keyNames());
  }

  private RowComparison.Mismatches rows(
      PlainAggregation expected, PeriodRange range, Relation stored, MetricSql.Nudges nudges) {
    Relation due = expected.due(range);
    if (plain.hasLostDays()) {
      due = excusing(due, range, stored);
    }
    try (Evaluator batch = engine.inner()) {
      return comparison(batch)
          .rows(stored, expected.rows(range, due, nudges, batch), UnaryOperator.identity());
    }
  }

  /** Adds the stored rows that lost days may account for. */
  private Relation excusing(Relation due, PeriodRange range, Relation stored) {
    Expr period = range.index(stored.col(shape.time()));
    Expr inReach =
        Sql.all(
            Stream.concat(
                    shape.rowWindows().stream()
                        .map(window -> range.inReach(window, range.end(period))),
                    extents.stream().map(extent -> range.inReach(extent, period)))
                .toList());
    Expr noDay = Sql.nullOf(plain.dialect().type(TypeKind.DATE));
    Output unknown =
        Output.of(
            Sql.integer(Sql.NULL).as(GroupedRows.GROUP),
            noDay.as("_accrete_first"),
            noDay.as(ModelRows.DAY));
    Relation either =
        due.union(
                stored
                    .where(range.contains(period).and(not(inReach)))
                    .select(period.as(PeriodRange.PERIOD), stored.cols(shape.keyNames()), unknown))
            .named("either", "Lost days may account for a stored row");
    List<Expr.Ref> columns = either.refs();
    int identity = 1 + shape.keys().size();
    return either
        .group(
            Output.of(columns.subList(0, identity)),
            Output.each(
                columns.subList(identity, columns.size()), one -> Sql.max(one).as(one.name())))
        .named("excused", "Each once");
  }

  /**
   * Compares arrays and bits slot by slot, and one slot past their end. Their length follows from
   * the row's own {@code first_active}, which {@link #rows} has checked.
   */
  private RowComparison.Mismatches slots(PlainArrays arrays, PeriodRange range, Relation stored) {
    Expr period = range.index(stored.col(shape.time()));
    Expr due = arrays.length(range, period, stored.col("first_active"));
    Relation sized =
        stored
            .where(due.gt(0).and(range.contains(period)))
            .extend(period.as(PeriodRange.PERIOD), due.as(LENGTH))
            .named(
                "_accrete_sized",
                "The table's rows, with the length that their arrays should have");
    Relation s =
        sized.repeat(number(0), sized.col(LENGTH), PlainArrays.SLOT).named("s", "One row a slot");
    Relation groups = arrays.facts().groups();
    Expr entity =
        Sql.all(
            IntStream.range(0, shape.keys().size())
                .mapToObj(
                    i -> same(s.col(shape.keyNames().get(i)), groups.col(GroupedRows.label(i))))
                .toList());
    Expr slot = s.col(PlainArrays.SLOT);
    Expr length = s.col(LENGTH);
    try (Evaluator batch = engine.inner()) {
      PlainRows elements = arrays.elements(range, s.leftJoin(groups, entity), batch);
      List<CellCheck> checks = new ArrayList<>();
      for (PlainColumn column : elements.columns()) {
        ColumnType type =
            checks.isEmpty()
                ? slot.type()
                : s.col(column.name().replaceFirst("_array$", "")).type();
        checks.add(
            new CellCheck(
                Sql.form(
                    type, (d, of) -> d.element(of.get(0), of.get(1)), s.col(column.name()), slot),
                column
                    .map(value -> when(slot.lt(length), value))
                    .knownIf(plain.wholeOr(slot.eq(length).or(column.known())))));
      }
      // At the end of the bits, all that is left of them counts.
      Expr last = number(PlainArrays.LAST_BIT);
      Expr rest = Sql.shiftRight(s.col(PlainArrays.BITS), call("LEAST", slot, last));
      PlainColumn active = checks.get(0).expected();
      checks.add(
          1,
          new CellCheck(
              cases(slot.lt(call("LEAST", length, last)), call("MOD", rest, number(2)), rest),
              active
                  .as(PlainArrays.BITS)
                  .map(Sql::orZero)
                  .knownIf(slot.le(last).and(active.known()))));
      return comparison(batch).slots(elements.rows(), slot, checks);
    }
  }

  private DaySet storedDays() {
    DaySet days =
        periods.covering(
            DaySet.between(
                DayRange.later(subject.days().first(), plain.firstInReach()),
                subject.days().last()));
    if (!plain.hasLostDays()) {
      days = periods.covering(DaySet.ofRanges(List.of(subject.days())));
    } else if (!plain.firstInReach().isBefore(plain.through().plusDays(1))) {
      return DaySet.NONE;
    }
    // A write that was cut short may have left later periods, which are not yet the table's.
    boolean ahead = subject.build().promised().isAfter(plain.through());
    return ahead ? days.intersect(DaySet.through(periods.lastFinished(plain.through()))) : days;
  }

  private String lostCells() {
    LocalDate frozen = subject.history().frozenThrough();
    StringJoiner cells = new StringJoiner("; ");
    for (Window window : windows) {
      String name = window.equals(windows.get(0)) ? "the periods" : window.label();
      cells.add(
          name
              + (window.reach(frozen).isBefore(plain.through())
                  ? " through " + window.reach(frozen)
                  : " on all days"));
    }
    for (PeriodExtent extent : extents) {
      LocalDate last = extent.reach(DaySet.through(frozen)).last();
      cells.add(
          extent.extent().label()
              + (last.isBefore(plain.through()) ? " through " + last : " on all days"));
    }
    if (model instanceof Cumulative) {
      cells.add("first_active, and the states and slots that those days decide");
    }
    return cells.toString();
  }

  /**
   * Cuts the periods from the first input on into runs whose cells hold a bounded count of rows.
   */
  private List<PeriodRange> batches(PeriodRange all, PlainAggregation expected) {
    GroupedRows facts = expected.facts();
    List<Window> copied = expected.copied();
    List<PeriodExtent> moved = expected.copiedExtents();
    NavigableMap<LocalDate, Long> totals = new TreeMap<>(Map.of(LocalDate.MIN, 0L));
    Relation rows = facts.rows();
    Relation counts = rows.group(rows.cols(ModelRows.DAY), Sql.COUNT.as("_accrete_count"));
    for (Row day : engine.query(counts.sorted(List.of(ModelRows.DAY))).rows()) {
      totals.put(day.date(0), totals.lastEntry().getValue() + day.integer(1));
    }
    ToLongFunction<LocalDate> upTo =
        day -> Objects.requireNonNull(totals.floorEntry(day)).getValue();
    LocalDate firstInput =
        plain.hasLostDays()
            ? plain.firstInReach()
            : Objects.requireNonNullElse(totals.higherKey(LocalDate.MIN), plain.through());
    long first = Math.max(all.first(), Math.min(all.last(), periods.index(firstInput)));
    boolean everyGroup =
        shape.rowWindows().contains(Window.ALL_TIME)
            || extents.stream().anyMatch(extent -> extent.window().equals(Window.ALL_TIME))
            || model instanceof Cumulative;
    long groups = everyGroup ? engine.count(facts.groups()) : 0;
    List<PeriodRange> batches = new ArrayList<>();
    long start = first;
    long taken = 0;
    for (long period = first; period <= all.last(); period++) {
      LocalDate end = all.end(period);
      long cost =
          groups
              * (model instanceof Cumulative table
                  ? Math.min(
                      table.arrayLength().orElse(Integer.MAX_VALUE),
                      period - periods.index(firstInput) + 1)
                  : 1);
      for (Window window : copied) {
        cost +=
            shape.sets().size()
                * (upTo.applyAsLong(end) - upTo.applyAsLong(window.start(end).minusDays(1)));
      }
      for (PeriodExtent extent : moved) {
        DayRange days = extent.range(end);
        cost +=
            shape.sets().size()
                * Math.max(
                    0, upTo.applyAsLong(days.last()) - upTo.applyAsLong(days.first().minusDays(1)));
      }
      if (period > start
          && (taken + cost > subject.batchRows() || period - start >= MOST_PERIODS)) {
        batches.add(all.between(start, period - 1));
        start = period;
        taken = 0;
      }
      taken += cost;
    }
    batches.add(all.between(start, all.last()));
    return batches;
  }

  /**
   * Where values differ, compares again while each floating-point aggregate moves within its
   * tolerance. That excuses cancellation and a rounding that tips over, and nothing else.
   */
  private RowComparison.Mismatches tolerantly(
      Function<MetricSql.Nudges, RowComparison.Mismatches> comparison) {
    RowComparison.Mismatches strict = comparison.apply(MetricSql.Nudges.NONE);
    if (strict.count() == 0
        || metrics.stream()
            .allMatch(
                use -> model.baseTables().size() == 1 && sql.nudges(use.metric()).isEmpty())) {
      return strict;
    }
    try {
      return comparison.apply(MetricSql.Nudges.ALL);
    } catch (EngineException e) {
      if (!e.aboutStatement()) {
        throw e;
      }
      findings.note(
          "floating-point values were compared without allowing for cancellation, since a metric fails on values next to the true ones: "
              + e.message());
      return strict;
    }
  }
}
