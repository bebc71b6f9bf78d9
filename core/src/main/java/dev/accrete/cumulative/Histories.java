package dev.accrete.cumulative;

import dev.accrete.rollup.Cells;
import dev.accrete.rollup.Grouping;
import dev.accrete.rollup.Measure;
import dev.accrete.rollup.Measures;
import dev.accrete.rollup.Opening;
import dev.accrete.rollup.Past;
import dev.accrete.rollup.Slots;
import dev.accrete.rollup.Span;
import dev.accrete.rollup.Store;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DateSql;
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

  private static final String PERIODS = "periods";
  private static final String ONES = "ones";

  private final Store store;
  private final Dialect dialect;
  private final Measures measures;
  private final List<Measure> arrays;
  private final Span span;
  private final Past past;
  private final int length;
  private final List<Column> lists;

  /** {@code longest} is the table's array length. */
  Histories(
      Store store, Measures measures, List<Measure> arrays, int longest, Span span, Past past) {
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
    this.lists = lists(dialect, arrays, span.isSingle() ? longest : size());
  }

  /** The columns of an entity's active periods that arrays of some length are spread from. */
  static List<Column> lists(Dialect dialect, List<Measure> arrays, int length) {
    ColumnType integers = dialect.arrayOf(dialect.type(TypeKind.INTEGER));
    List<Column> lists = new ArrayList<>();
    for (int i = 0; i < arrays.size(); i++) {
      lists.add(new Column(values(i), dialect.arrayOf(arrays.get(i).type())));
    }
    if (length > Sparse.BITS || dialect.bitsAsArray(ActivityBits.FIRST, 1).isEmpty()) {
      lists.add(new Column(ONES, integers));
    }
    if (!lists.isEmpty()) {
      lists.add(new Column(PERIODS, integers));
    }
    return lists;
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
    return Math.toIntExact(whole().last() - whole().first()) + 1;
  }

  /** When an entity with this first active day has all of the arrays in every snapshot. */
  String uncut(String firstActive) {
    return size() > length
        ? "FALSE"
        : firstActive + " <= " + dialect.date(DayRange.clamp(span.periods().last(whole().first())));
  }

  ActivityBits bits() {
    return ActivityBits.of(dialect, span.last() - span.first() + 1, size());
  }

  /** The totals with each entity's key, its words of bits and its {@link #lists}. */
  Select join(With with, String totals) {
    with.step("histories", "Each entity's recent periods", query());
    Select entities = named(totals);
    bits().columns().forEach(word -> entities.column("COALESCE(h." + word + ", 0)", word));
    lists.forEach(list -> entities.column("h." + list.name()));
    return entities;
  }

  /**
   * The same for totals of one period, with no look at earlier days.
   *
   * @param stored the entities' bits and lists, each as of its own earlier {@code period}
   */
  Select extend(With with, String totals, Slots slots, Select stored) {
    stored.column("gid, period").column(ActivityBits.FIRST);
    lists.forEach(list -> stored.column(list.name()));
    with.step("histories", "Their recent periods so far", stored);
    String active = "c." + slots.rows(slots.period()) + " > 0";
    String moved = bits().after("h." + ActivityBits.FIRST, "(c.period - h.period)");
    Select entities =
        named(totals)
            .column(moved + " + CASE WHEN " + active + " THEN 1 ELSE 0 END", ActivityBits.FIRST);
    for (Column list : lists) {
      String before = "h." + list.name();
      String longer =
          dialect.regather(before, "h." + PERIODS, whole().first(), element(list, slots, span));
      entities.column(
          "CASE WHEN " + active + " THEN " + longer + " ELSE " + before + " END", list.name());
    }
    return measures.joinRescans(entities, store, arrays, span);
  }

  private Select named(String totals) {
    Select entities =
        store
            .namedInOrder(Select.from(totals + " AS c").column("c.*"), "c.gid")
            .join("LEFT JOIN histories AS h ON h.gid = c.gid");
    for (int i = 0; i < store.layout().grouping().keys().size(); i++) {
      entities.column(store.key(i, "c.gid"), Grouping.column(i));
    }
    return entities;
  }

  /** What a list holds for the active period of the cell {@code c}. */
  private String element(Column list, Slots slots, Span of) {
    return switch (list.name()) {
      case PERIODS -> "c.period";
      case ONES -> new DateSql(dialect).integer("1");
      default -> {
        // The metrics' lists come first.
        Measure array = arrays.get(lists.indexOf(list));
        yield dialect.cast(
            "COALESCE(" + measures.value(array, slots, of, past) + ", 0)", array.type());
      }
    };
  }

  /** The columns that each snapshot takes from {@link #withArrays} or {@link #shared}. */
  List<String> columns() {
    List<String> columns = new ArrayList<>(store.layout().grouping().columns());
    columns.addAll(bits().columns());
    columns.add(ACTIVITY);
    IntStream.range(0, arrays.size()).forEach(i -> columns.add(array(i)));
    return columns;
  }

  /** Adds a step with the whole arrays, made from the columns that {@link #join} adds. */
  String withArrays(With with, String entities, List<Typed> fills) {
    Select rows = Select.from(entities).column("*");
    Typed idle = new Typed("0", dialect.type(TypeKind.INTEGER));
    rows.column(
        dialect.bitsAsArray(ActivityBits.FIRST, size()).orElseGet(() -> spread(ONES, idle)),
        ACTIVITY);
    for (int i = 0; i < arrays.size(); i++) {
      rows.column(spread(values(i), fills.get(i)), array(i));
    }
    return with.step("arrays", "With their arrays", rows);
  }

  /** Adds the steps that make the arrays of some entities once, for all of their totals. */
  String shared(With with, String totals, Select entities, List<Typed> fills) {
    String present = with.step("present", "The entities that have a row", entities);
    String named = with.step("entities", "With their keys and histories", join(with, present));
    Select joined = Select.from(withArrays(with, named, fills) + " AS a").column("t.*");
    columns().forEach(column -> joined.column("a." + column));
    return with.step(
        "whole",
        "The totals with their entity's arrays",
        joined.join("JOIN " + totals + " AS t ON t.gid = a.gid"));
  }

  private String spread(String list, Typed fill) {
    return dialect.spread(new Sparse(PERIODS, list, ActivityBits.FIRST, span.last(), size()), fill);
  }

  static String array(int array) {
    return "array_" + array;
  }

  private static String values(int array) {
    return "values_" + array;
  }

  private String query() {
    Span whole = whole();
    Slots slots = new Slots(dialect, span.periods());
    slots.rows(slots.period());
    arrays.forEach(measure -> measures.require(slots, measure));
    With with = new With(dialect);
    Cells cells = new Cells(store, slots);
    String totals =
        with.step(
            "active", "Each entity's active periods", cells.totals(with, whole, Opening.DAYS));
    Select values =
        Select.from(cells.cells(with, totals, whole, List.of()) + " AS c")
            .column("c.gid")
            .column(span.last() + " - c.period", "slot");
    lists.forEach(list -> values.column(element(list, slots, whole), list.name()));
    with.step(
        "placed",
        "Their metrics, and their places from the newest",
        measures.joinRescans(values, store, arrays, whole));
    Select gathered = Select.from("placed AS p").by(List.of("gid"));
    List<String> words = bits().columns();
    for (int word = 0; word < words.size(); word++) {
      gathered.column(bits().gather(word, "slot"), words.get(word));
    }
    lists.forEach(
        list -> gathered.column(dialect.gather("p." + list.name(), "p." + PERIODS), list.name()));
    return with.select(gathered);
  }

  List<Column> lists() {
    return lists;
  }
}
