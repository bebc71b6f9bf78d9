package dev.accrete.cumulative;

import dev.accrete.metric.Partial;
import dev.accrete.rollup.Measure;
import dev.accrete.rollup.Measures;
import dev.accrete.rollup.Past;
import dev.accrete.rollup.Slot;
import dev.accrete.rollup.Slots;
import dev.accrete.rollup.Span;
import dev.accrete.sql.BitArrays;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The lists that hold an entity's history, each with one element for each active period. */
final class Lists {
  static final String PERIODS = "periods";
  static final String ONES = "ones";

  private final Dialect dialect;
  private final Measures measures;
  private final List<Measure> arrays;
  private final Past past;
  private final Optional<BitArrays> byBits;
  // By their lists, the partials that no array holds.
  private final Map<String, Slot> partials = new TreeMap<>();
  private final List<Column> columns = new ArrayList<>();

  /**
   * @param arrays the metrics that have an array of up to {@code length} periods
   * @param summed the slots that are added up from the lists
   */
  Lists(
      Dialect dialect,
      Measures measures,
      List<Measure> arrays,
      int length,
      List<Slot> summed,
      Past past) {
    this.dialect = dialect;
    this.measures = measures;
    this.arrays = arrays;
    this.past = past;
    this.byBits = byBits(dialect, length);
    for (int i = 0; i < arrays.size(); i++) {
      columns.add(new Column(values(i), dialect.arrayOf(arrays.get(i).type())));
    }
    for (Slot slot : summed) {
      String list = holding(slot.partial());
      if (Column.find(columns, list).isEmpty()) {
        partials.put(list, slot);
        columns.add(new Column(list, dialect.arrayOf(slot.partial().type())));
      }
    }
    if (byBits.isEmpty()) {
      ColumnType integers = dialect.arrayOf(dialect.type(TypeKind.INTEGER));
      columns.addAll(List.of(new Column(ONES, integers), new Column(PERIODS, integers)));
    }
  }

  /** Present where an entity's bits can stand for the places in arrays of some length. */
  static Optional<BitArrays> byBits(Dialect dialect, int length) {
    return dialect.bitArrays().filter(any -> length <= BitArrays.BITS);
  }

  /** Present if there are no lists of {@link #PERIODS} and {@link #ONES}. */
  Optional<BitArrays> byBits() {
    return byBits;
  }

  static String values(int array) {
    return "values_" + array;
  }

  List<Column> columns() {
    return List.copyOf(columns);
  }

  /** The list of a summed slot's partial. A plain count or sum has it in its array already. */
  String holding(Partial partial) {
    return IntStream.range(0, arrays.size())
        .filter(i -> measures.isJust(arrays.get(i), partial, past))
        .mapToObj(Lists::values)
        .findFirst()
        .orElse("daily_" + partial.name());
  }

  /** Makes sure that the cells have what {@link #ofCell} reads. */
  void require(Slots slots) {
    arrays.forEach(array -> measures.require(slots, array));
    partials.values().forEach(slot -> own(slot, slots));
  }

  /** A list's element on an active cell {@code c}. */
  String ofCell(Column list, Slots slots, Span span) {
    return element(
        list,
        "c.period",
        array -> measures.value(array, slots, span, past),
        slot -> "c." + own(slot, slots));
  }

  /** The same on a row {@code d} of the days' partials, if they {@link Measures#followFromADay}. */
  String ofDay(Column list, String period) {
    return element(list, period, measures::ofDay, Slot::value);
  }

  private String element(
      Column list, String period, Function<Measure, String> metric, Function<Slot, String> part) {
    Slot slot = partials.get(list.name());
    if (slot != null) {
      return orZero(part.apply(slot), slot.partial().type());
    }
    return switch (list.name()) {
      case PERIODS -> period;
      case ONES -> new DateSql(dialect).integer("1");
      default -> {
        // The metrics' lists come first.
        Measure array = arrays.get(columns.indexOf(list));
        yield orZero(metric.apply(array), array.type());
      }
    };
  }

  private String orZero(String value, ColumnType type) {
    return dialect.cast("COALESCE(" + value + ", 0)", type);
  }

  private static String own(Slot slot, Slots slots) {
    return slots.add(slot.partial(), slots.period(), slot.value());
  }
}
