package dev.accrete.cumulative;

import dev.accrete.rollup.Measure;
import dev.accrete.rollup.Measures;
import dev.accrete.rollup.Past;
import dev.accrete.rollup.Span;
import dev.accrete.rollup.Store;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Select;
import dev.accrete.sql.Sparse;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.sql.With;
import dev.accrete.time.DayRange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Builds each entity's arrays once for a whole span, newest period first, from its active periods
 * alone. Every snapshot in the span is a slice of them.
 */
final class Histories {
  static final String ACTIVITY = "activity";

  private final Store store;
  private final Dialect dialect;
  private final Measures measures;
  private final List<Measure> arrays;
  private final Span span;
  private final Past past;
  private final int length;
  private final Lists lists;

  /**
   * @param longest the table's array length
   * @param standing the lists that the standings keep, which a span of one period has too
   */
  Histories(
      Store store,
      Measures measures,
      List<Measure> arrays,
      int longest,
      Lists standing,
      Span span,
      Past past) {
    this.store = store;
    this.dialect = store.dialect();
    this.measures = measures;
    this.arrays = arrays;
    this.span = span;
    this.past = past;
    // No array goes back beyond the first period that any entity has.
    long existing =
        span.last() - past.firstDay().map(span.periods()::index).orElse(span.last() - 29) + 1;
    this.length = Math.toIntExact(Math.max(1, Math.min(longest, existing)));
    this.lists =
        span.isSingle() ? standing : new Lists(dialect, measures, arrays, size(), List.of(), past);
  }

  /** The longest array that a snapshot of the span can have. */
  int length() {
    return length;
  }

  /** The periods that it reads. A growth state needs the one before, however short the arrays. */
  private Span whole() {
    long oldest = past.firstDay().map(span.periods()::index).orElse(Long.MIN_VALUE);
    long first = Math.min(span.first() - 1, Math.max(oldest, span.first() - length + 1));
    return new Span(span.periods(), first, span.last(), span.through());
  }

  private int size() {
    return whole().size();
  }

  /** When an entity with this first active day has all of the arrays in every snapshot. */
  String uncut(String firstActive) {
    return size() > length
        ? "FALSE"
        : firstActive + " <= " + dialect.date(DayRange.clamp(span.periods().last(whole().first())));
  }

  ActivityBits bits() {
    return ActivityBits.of(dialect, span.size(), size());
  }

  ActivePeriods active() {
    return new ActivePeriods(store, measures, arrays, whole(), past, bits(), lists);
  }

  /** The columns that each snapshot takes from {@link #withArrays} or {@link #shared}. */
  List<String> columns() {
    List<String> columns = new ArrayList<>(store.layout().grouping().columns());
    columns.addAll(bits().columns());
    columns.add(ACTIVITY);
    IntStream.range(0, arrays.size()).forEach(i -> columns.add(array(i)));
    return columns;
  }

  /** Adds a step with the whole arrays, made from the columns that {@link #active} adds. */
  String withArrays(With with, String entities, List<Typed> fills) {
    Select rows = Select.from(entities).column("*");
    Typed idle = new Typed("0", dialect.type(TypeKind.INTEGER));
    rows.column(
        Lists.byBits(dialect, size())
            .map(byBits -> byBits.ones(ActivityBits.FIRST, size()))
            .orElseGet(() -> spread(Lists.ONES, idle)),
        ACTIVITY);
    for (int i = 0; i < arrays.size(); i++) {
      rows.column(spread(Lists.values(i), fills.get(i)), array(i));
    }
    return with.step("arrays", "With their arrays", rows);
  }

  /** Adds the steps that make the arrays of some entities once, for all of their totals. */
  String shared(With with, String totals, Select entities, List<Typed> fills) {
    String present = with.step("present", "The entities that have a row", entities);
    String named =
        with.step("entities", "With their keys and histories", active().join(with, present));
    Select joined = Select.from(withArrays(with, named, fills) + " AS a").column("t.*");
    columns().forEach(column -> joined.column("a." + column));
    return with.step(
        "whole",
        "The totals with their entity's arrays",
        joined.join("JOIN " + totals + " AS t ON t.gid = a.gid"));
  }

  private String spread(String list, Typed fill) {
    return Lists.byBits(dialect, size())
        .map(byBits -> byBits.spread(list, ActivityBits.FIRST, size(), fill))
        .orElseGet(
            () -> dialect.spread(new Sparse(Lists.PERIODS, list, span.last(), size()), fill));
  }

  static String array(int array) {
    return "array_" + array;
  }
}
