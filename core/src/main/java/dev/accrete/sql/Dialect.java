package dev.accrete.sql;

import dev.accrete.time.DayRange;
import dev.accrete.usersql.Lexicon;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The SQL that differs between engines. An instance belongs to one target and knows the project's
 * time zone. Arguments are SQL expressions, and every result can be an operand as it stands.
 *
 * <p>The defaults are standard SQL, or what most engines have where the standard has nothing.
 */
public interface Dialect {
  default Lexicon lexicon() {
    return Lexicon.STANDARD;
  }

  /** Quotes a name. */
  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** What a column of an uploaded file is called, so that SQL finds it in any letter case. */
  default String uploadedName(String header) {
    return header;
  }

  default String table(TableName table) {
    return quote(table.dataset()) + "." + quote(table.name());
  }

  /** What stands in a FROM clause for a table, named in SQL, that was made with these columns. */
  default String stored(String table, Supplier<List<Column>> columns) {
    if (storesCollations()
        || columns.get().stream().noneMatch(column -> column.type().isCollated())) {
      return table;
    }
    StringJoiner read = new StringJoiner(", ", "(SELECT ", " FROM " + table + ")");
    for (Column column : columns.get()) {
      String name = quote(column.name());
      read.add(column.type().isCollated() ? cast(name, column.type()) + " AS " + name : name);
    }
    return read.toString();
  }

  /** Whether tables keep their columns' collations. If not, {@link #stored} puts them back. */
  default boolean storesCollations() {
    return true;
  }

  default String dataset(String name) {
    return quote(name);
  }

  /** A text literal. It never holds a line break itself, so that SQL around it can be indented. */
  default String string(String value) {
    String quoted = "'" + value.replace("'", "''") + "'";
    return value.indexOf('\n') < 0 && value.indexOf('\r') < 0
        ? quoted
        : "E" + quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
  }

  ColumnType type(DeclaredType type);

  default ColumnType arrayOf(ColumnType element) {
    return new ColumnType(TypeKind.ARRAY, element.sql() + "[]");
  }

  /** The kind of a known aggregate, by its name in lower case. */
  default Optional<AggregateKind> aggregate(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "count" -> AggregateKind.COUNT;
          case "sum" -> AggregateKind.SUM;
          case "avg" -> AggregateKind.AVERAGE;
          case "var_samp", "variance" -> AggregateKind.SAMPLE_VARIANCE;
          case "var_pop" -> AggregateKind.POPULATION_VARIANCE;
          case "stddev_samp", "stddev" -> AggregateKind.SAMPLE_DEVIATION;
          case "stddev_pop" -> AggregateKind.POPULATION_DEVIATION;
          case "min" -> AggregateKind.MIN;
          case "max" -> AggregateKind.MAX;
          case "bit_and", "bit_or", "bit_xor" -> AggregateKind.FOLD;
          default -> null;
        });
  }

  default Statistics statistics() {
    return Statistics.NONE;
  }

  /** The value as text, spelt as DuckDB spells it on every engine. */
  String text(Typed value);

  /** A collated text as one that equals only the same characters. */
  default String spelling(String text) {
    return cast(text, type(TypeKind.STRING));
  }

  /** The project's day of a date or a timestamp of either kind. */
  String dayOf(Typed time);

  /** The days that a type of time can hold. It cannot be compared with a constant beyond them. */
  default DayRange daysHeld(ColumnType time) {
    return new DayRange(DayRange.MIN, DayRange.MAX);
  }

  /** A value of which casts will round no nanoseconds up, perhaps into the next day. */
  default String inMicros(Typed value) {
    return value.sql();
  }

  /** A date (its first instant) or a timestamp of either kind as a TIMESTAMPTZ. */
  String instant(Typed time);

  /** The TIMESTAMPTZ at which clocks in {@code zone} show a TIMESTAMP. */
  String atZone(String timestamp, ZoneId zone);

  /** The first instant of a day as a constant of the given kind, by which engines can prune. */
  String startOf(LocalDate day, TypeKind kind);

  /** A DATE. {@code days} is an integer of up to 64 bits. */
  default String addDays(String date, String days) {
    return "(" + operand(date) + " + CAST(" + days + " AS INTEGER))";
  }

  /** The interval of one microsecond. */
  default String microsecond() {
    return "INTERVAL 1 MICROSECOND";
  }

  /** A DATE, clamped to the month's last day. */
  String addMonths(String date, String months);

  /** The integer {@code later - earlier}. */
  default String daysBetween(String earlier, String later) {
    return "(" + operand(later) + " - " + operand(earlier) + ")";
  }

  /** Equality in which NULL equals NULL, in a form that any kind of join can hash. */
  default String same(String left, String right) {
    return "(" + operand(left) + " IS NOT DISTINCT FROM " + operand(right) + ")";
  }

  /** The same, where the operands' types are known. */
  default String same(Typed left, Typed right) {
    return same(left.sql(), right.sql());
  }

  /** An integer as the left side of a division that keeps the fraction. */
  default String dividend(String integer) {
    return integer;
  }

  /** An aggregate: the {@code MIN} or the {@code MAX} of values of any type that can be sorted. */
  default String extreme(String function, Typed value) {
    return function + "(" + value.sql() + ")";
  }

  /** An aggregate: a sum of exact numbers, which can be subtracted from a greater one again. */
  default String exactSum(Typed value) {
    return "SUM(" + value.sql() + ")";
  }

  /** An aggregate of a value that is the same on all rows. */
  default String anyValue(Typed value) {
    return "ANY_VALUE(" + value.sql() + ")";
  }

  /** A well-mixed integer hash of the values, of a type whose SUM over any table is exact. */
  String rowHash(List<Typed> values);

  /** What the SUM of a {@link #rowHash} is over so many rows that have the same. */
  default String hashTimes(String hash, String rows) {
    return "(" + hash + " * " + rows + ")";
  }

  /** A value that differs on every row of a query. */
  default String rowId() {
    return "row_number() OVER ()";
  }

  /**
   * A query that gives each row of {@code relation} (a table or the name of a common table
   * expression) once for each integer from {@code first} through {@code last}, which is added as
   * {@code column}. {@code first <= last} holds on every row.
   */
  String repeat(String relation, String first, String last, String column);

  /** An aggregate: the non-NULL value with the greatest time; at equal times, the greatest. */
  String latest(Typed value, String time);

  /** The last non-NULL value in a window frame; {@code over} is what stands in OVER's brackets. */
  default String lastNonNull(Typed value, String over) {
    return "last_value(" + value.sql() + ") IGNORE NULLS OVER (" + over + ")";
  }

  /**
   * An aggregate: the rows' values as an array. All that one query gathers by the same {@code
   * place} are in the same order. A group's places are unique. A row is left out if its place is
   * NULL, and its value is NULL then and only then.
   */
  String gather(String value, String place);

  /** A relation's rows in the order that is fastest to {@link #gather} by a column. */
  default String clustered(String relation, String column) {
    return relation;
  }

  /**
   * What {@link #gather} would give with one more value, whose place is after all others, and
   * without the places before {@code oldest}. The columns of values and of places may both be NULL.
   */
  String regather(String values, String places, long oldest, String value);

  /**
   * An aggregate: the rows' values, none of them NULL, as an array in the order of their places.
   */
  default String array(String value, String place) {
    return "ARRAY_AGG(" + value + " ORDER BY " + place + ")";
  }

  /** The whole array, with the constant {@code fill} where it has no value. */
  String spread(Sparse array, Typed fill);

  /** The {@code length} (at least 1) elements after the first {@code skip}. */
  String slice(String array, String skip, String length);

  /** The element after the first {@code skip}; NULL past the end. Standard SQL counts from 1. */
  default String element(String array, String skip) {
    return array + "[" + skip + " + 1]";
  }

  /** Shifts a 64-bit integer by 0 to 62 places; the result fits in 63 bits. */
  String shiftLeft(String value, String places);

  /** Shifts a 64-bit integer that is not negative by 0 to 62 places. */
  String shiftRight(String value, String places);

  /** A query of constant rows, of which there is at least one. */
  default String values(List<String> columns, List<List<String>> rows) {
    return rows.stream()
        .map(row -> "(" + String.join(", ", row) + ")")
        .collect(
            Collectors.joining(
                ", ",
                "SELECT * FROM (VALUES ",
                ") AS constants(" + String.join(", ", columns) + ")"));
  }

  /**
   * A value that can be stored, grouped, joined and partitioned by, and that is equal (and NULL)
   * exactly where COUNT(DISTINCT) takes the given one to be; empty if there is none.
   */
  default Optional<Typed> distinctKey(Typed value) {
    return value.kind() == TypeKind.ARRAY || value.kind() == TypeKind.OTHER
        ? Optional.empty()
        : Optional.of(value);
  }

  /**
   * Present on an engine where they are much cheaper than {@link #spread}. Its {@link #gather} puts
   * the greatest place first.
   */
  default Optional<BitArrays> bitArrays() {
    return Optional.empty();
  }

  /** The rewrites that pay on this engine. */
  default Set<Rewrite> rewrites() {
    return Set.of(Rewrite.SETTLED_VALUES);
  }

  /** What partitions a window by a value of any type that can be grouped. */
  default String partitionKey(Typed value) {
    return value.sql();
  }

  /** What AVG gives for a sum and a count that is not 0. */
  default String average(Typed sum, String count, ColumnType result) {
    String dividend = result.kind() == TypeKind.DOUBLE ? cast(sum.sql(), result) : sum.sql();
    return cast(dividend + " / " + count, result);
  }

  default ColumnType type(TypeKind kind) {
    return type(DeclaredType.of(kind));
  }

  default String cast(String value, ColumnType type) {
    return "CAST(" + value + " AS " + type.sql() + ")";
  }

  /**
   * A text as it compares with another type; NULL where that comparison would fail on its value.
   */
  default String comparable(String text, ColumnType other) {
    return text;
  }

  /** Casts to a user's type, rounding to a decimal's scale. */
  default String cast(String value, DeclaredType type) {
    return cast(value, type(type));
  }

  /**
   * A time in the usual type of its kind, which, unlike one in nanoseconds, reaches the year 9999.
   */
  default Typed plainTime(Typed time) {
    ColumnType type = type(time.kind());
    return type.equals(time.type()) ? time : new Typed(cast(inMicros(time), type), type);
  }

  default String date(LocalDate day) {
    return "DATE '" + day + "'";
  }

  /** A query with these columns and no rows. */
  default String empty(List<Column> columns) {
    return columns.stream()
        .map(column -> cast("NULL", column.type()) + " AS " + quote(column.name()))
        .collect(
            Collectors.joining(", ", "SELECT ", " FROM (SELECT 1 AS one) AS nothing WHERE FALSE"));
  }

  /** Brackets all but a plain name or number, to keep the SQL readable. */
  static String operand(String sql) {
    boolean plain =
        sql.chars().allMatch(c -> Character.isLetterOrDigit(c) || "_.\"".indexOf(c) >= 0);
    return plain ? sql : "(" + sql + ")";
  }
}
