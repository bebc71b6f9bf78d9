package dev.accrete.spark;

import dev.accrete.sql.AggregateKind;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Sparse;
import dev.accrete.sql.Statistics;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.usersql.Lexicon;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Spark's SQL, in ANSI mode. */
public final class SparkDialect implements Dialect {
  static final Lexicon LEXICON = new Lexicon('`', true, false, false);

  private final Optional<String> catalog;
  private final ZoneId zone;

  /** Without a catalog, tables are in the session's current one. */
  public SparkDialect(Optional<String> catalog, ZoneId zone) {
    this.catalog = catalog;
    this.zone = zone;
  }

  static String backticks(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  @Override
  public Lexicon lexicon() {
    return LEXICON;
  }

  @Override
  public String quote(String name) {
    return backticks(name);
  }

  // Some catalogs tell letter cases apart, and others fold them.
  @Override
  public String dataset(String name) {
    return catalog.map(c -> quote(c) + ".").orElse("") + quote(name.toLowerCase(Locale.ROOT));
  }

  @Override
  public String table(TableName table) {
    return dataset(table.dataset()) + "." + quote(table.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public String string(String value) {
    return "'"
        + value
            .replace("\\", "\\\\")
            .replace("'", "\\'")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\0", "\\u0000")
        + "'";
  }

  @Override
  public ColumnType type(DeclaredType type) {
    return new ColumnType(
        type.kind(),
        switch (type.kind()) {
          case STRING, BOOLEAN, DOUBLE, DATE -> type.kind().name();
          case INTEGER -> "BIGINT";
          case DECIMAL -> SparkTypes.decimal(type.precision(), type.scale()).sql();
          case TIMESTAMP -> "TIMESTAMP_NTZ";
          case TIMESTAMPTZ -> "TIMESTAMP_LTZ";
          case ARRAY, OTHER -> throw new IllegalArgumentException(type + " cannot be declared");
        });
  }

  @Override
  public String cast(String value, DeclaredType type) {
    // Spark cuts a fraction off, where the other engines round it.
    return cast(
        type.kind() == TypeKind.INTEGER ? cast(value, SparkTypes.decimal(38, 0)) : value,
        type(type));
  }

  @Override
  public ColumnType arrayOf(ColumnType element) {
    return SparkTypes.array(element);
  }

  @Override
  public Optional<AggregateKind> aggregate(String name) {
    return switch (name) {
      case "count_if" -> Optional.of(AggregateKind.COUNT);
      case "mean" -> Optional.of(AggregateKind.AVERAGE);
      case "std" -> Optional.of(AggregateKind.SAMPLE_DEVIATION);
      case "bool_and", "every" -> Optional.of(AggregateKind.MIN);
      case "bool_or", "some", "any" -> Optional.of(AggregateKind.MAX);
      case "approx_count_distinct" -> Optional.of(AggregateKind.DISTINCT_COUNT);
      default -> Dialect.super.aggregate(name);
    };
  }

  @Override
  public String text(Typed value) {
    return ValueText.of(value);
  }

  @Override
  public String spelling(String text) {
    return cast(text, new ColumnType(TypeKind.STRING, "STRING COLLATE UTF8_BINARY"));
  }

  // Iceberg drops a collation and Delta refuses it.
  @Override
  public boolean storesCollations() {
    return false;
  }

  @Override
  public String dayOf(Typed time) {
    return as(TypeKind.DATE, time);
  }

  @Override
  public String instant(Typed time) {
    return time.kind() == TypeKind.TIMESTAMP
        ? atZone(time.sql(), zone)
        : as(TypeKind.TIMESTAMPTZ, time);
  }

  private String as(TypeKind kind, Typed value) {
    return value.kind() == kind ? operand(value.sql()) : cast(value.sql(), type(kind));
  }

  @Override
  public String atZone(String timestamp, ZoneId zone) {
    String clock = cast(timestamp, type(TypeKind.TIMESTAMP));
    if (zone.getRules().isFixedOffset() && zone.normalized().equals(this.zone.normalized())) {
      return cast(clock, type(TypeKind.TIMESTAMPTZ));
    }
    // Of a time that clocks show twice Spark takes the first, and the other engines the second.
    // That
    // is the one which the offset of a few hours later also gives.
    String template =
        zone.getRules().isFixedOffset()
            ? "convert_timezone(%1$s, 'UTC', %2$s)"
            : "IF(convert_timezone('UTC', %1$s, %3$s) = %2$s, %3$s, convert_timezone(%1$s, 'UTC', %2$s))";
    String name = string(zone.getId());
    String later =
        "convert_timezone("
            + name
            + ", 'UTC', "
            + clock
            + " + INTERVAL 3 HOURS) - INTERVAL 3 HOURS";
    return "timestamp_seconds(CAST("
        + template.formatted(name, clock, later)
        + " - TIMESTAMP_NTZ '1970-01-01 00:00:00' AS DECIMAL(18,6)))";
  }

  @Override
  public String startOf(LocalDate day, TypeKind kind) {
    // A midnight that clocks skip or show twice is read as the day's first instant.
    return kind == TypeKind.DATE ? date(day) : type(kind).sql() + " '" + day + " 00:00:00'";
  }

  @Override
  public String addDays(String date, String days) {
    return "date_add(" + date + ", " + small(days) + ")";
  }

  @Override
  public String addMonths(String date, String months) {
    return "add_months(" + date + ", " + small(months) + ")";
  }

  @Override
  public String daysBetween(String earlier, String later) {
    return big("datediff(" + later + ", " + earlier + ")");
  }

  @Override
  public String same(String left, String right) {
    return "(" + operand(left) + " <=> " + operand(right) + ")";
  }

  @Override
  public String rowHash(List<Typed> values) {
    // Spark's hash passes over NULL, so that (1, NULL) would be (NULL, 1), and it refuses maps.
    // JSON keeps a nested value's bounds and NULLs, and the plain text its microseconds.
    StringJoiner parts = new StringJoiner(", ", "CAST(xxhash64(", ") AS DECIMAL(28,0))").add("1");
    for (Typed value : values) {
      if (value.kind() == TypeKind.ARRAY || value.kind() == TypeKind.OTHER) {
        parts.add("to_json(array(" + value.sql() + "))").add("CAST(" + value.sql() + " AS STRING)");
      } else {
        parts.add("isnull(" + value.sql() + ")").add(value.sql());
      }
    }
    return parts.toString();
  }

  @Override
  public String rowId() {
    return "monotonically_increasing_id()";
  }

  @Override
  public String repeat(String relation, String first, String last, String column) {
    return "SELECT *, explode(sequence("
        + big(first)
        + ", "
        + big(last)
        + ")) AS "
        + column
        + " FROM "
        + relation;
  }

  @Override
  public String latest(Typed value, String time) {
    return "max(IF(isnull(%1$s), NULL, named_struct('time', %2$s, 'value', %1$s))).value"
        .formatted(value.sql(), time);
  }

  @Override
  public String gather(String value, String place) {
    return ("sort_array(collect_list(named_struct('place', %1$s, 'value', %2$s))"
            + " FILTER (WHERE %1$s IS NOT NULL), false).value")
        .formatted(place, value);
  }

  @Override
  public String regather(String values, String places, long oldest, String value) {
    return "concat(array(%s), coalesce(filter(%s, (_one, _i) -> get(%s, _i) >= %s), array()))"
        .formatted(value, values, places, oldest);
  }

  @Override
  public String array(String value, String place) {
    return "sort_array(collect_list(named_struct('place', %s, 'value', %s))).value"
        .formatted(place, value);
  }

  @Override
  public String spread(Sparse array, Typed fill) {
    // Each value follows the fills that reach back to the one before.
    String gap =
        small(
            "least(coalesce(get(%1$s, _i - 1), %2$s) - get(%1$s, _i) - 1, %3$s)"
                .formatted(array.places(), array.newest() + 1, array.length()));
    return ("coalesce(slice(concat(flatten(transform(%1$s, (_one, _i) -> concat(array_repeat(%2$s,"
            + " %4$s), array(_one)))), array_repeat(%2$s, %3$s)), 1, %3$s), array_repeat(%2$s, %3$s))")
        .formatted(array.values(), cast(fill.sql(), fill.type()), array.length(), gap);
  }

  @Override
  public String slice(String array, String skip, String length) {
    return "slice(" + array + ", " + small(skip) + " + 1, " + small(length) + ")";
  }

  @Override
  public String element(String array, String skip) {
    return "get(" + array + ", " + small(skip) + ")";
  }

  @Override
  public String shiftLeft(String value, String places) {
    return "shiftleft(" + big(value) + ", " + small(places) + ")";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "shiftright(" + big(value) + ", " + small(places) + ")";
  }

  @Override
  public String values(List<String> columns, List<List<String>> rows) {
    return rows.stream()
        .map(row -> "(" + String.join(", ", row) + ")")
        .collect(
            Collectors.joining(
                ", ",
                "SELECT * FROM VALUES ",
                " AS constants(" + String.join(", ", columns) + ")"));
  }

  @Override
  public String comparable(String text, ColumnType other) {
    return "TRY_" + cast(text, other);
  }

  @Override
  public Optional<Typed> distinctKey(Typed value) {
    // Spark compares arrays and structs as COUNT(DISTINCT) does, but no table stores a collation.
    return value.type().sql().matches("(?s).*\\b(MAP<|VARIANT|INTERVAL|COLLATE).*")
        ? Optional.empty()
        : Optional.of(value);
  }

  @Override
  public String average(Typed sum, String count, ColumnType result) {
    if (result.kind() != TypeKind.DECIMAL) {
      return Dialect.super.average(sum, count, result);
    }
    // A quotient of 38 digits has the dividend's scale, but at least 6. Below that it is rounded
    // twice, which ten more digits make harmless.
    int scale = SparkTypes.scale(result);
    ColumnType wide = SparkTypes.decimal(38, scale < 6 ? scale + 10 : scale);
    return cast(cast(sum.sql(), wide) + " / " + big(count), result);
  }

  private static String small(String integer) {
    return integer.matches("-?\\d{1,9}") ? integer : "CAST(" + integer + " AS INT)";
  }

  private static String big(String integer) {
    return "CAST(" + integer + " AS BIGINT)";
  }

  // Brackets all but a plain name or number, to keep the SQL readable.
  static String operand(String sql) {
    return sql.matches("[\\w.`]+") ? sql : "(" + sql + ")";
  }

  @Override
  public Statistics statistics() {
    return new SparkStatistics();
  }
}
