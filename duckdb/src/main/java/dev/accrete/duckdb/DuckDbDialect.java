package dev.accrete.duckdb;

import static dev.accrete.sql.Dialect.operand;

import dev.accrete.sql.AggregateKind;
import dev.accrete.sql.BitArrays;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Rewrite;
import dev.accrete.sql.Sparse;
import dev.accrete.sql.Statistics;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.time.DayRange;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** DuckDB's SQL. */
public final class DuckDbDialect implements Dialect {
  private static final Set<String> CATALOGS = Set.of("memory", "system", "temp");
  private static final Pattern UNEQUAL_AS_TEXT =
      Pattern.compile("\\b(DOUBLE|FLOAT|INTERVAL|UNION|VARIANT)\\b");

  private final ZoneId zone;

  public DuckDbDialect(ZoneId zone) {
    this.zone = zone;
  }

  /** A zone as DuckDB names it. */
  static String zoneName(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset && offset.getTotalSeconds() % 3600 == 0) {
      int hours = offset.getTotalSeconds() / 3600;
      // These names count westwards.
      return hours == 0 ? "UTC" : "Etc/GMT" + (hours > 0 ? "-" : "+") + Math.abs(hours);
    }
    return zone.getId();
  }

  @Override
  public String table(TableName table) {
    boolean ambiguous = CATALOGS.contains(table.dataset().toLowerCase(Locale.ROOT));
    return (ambiguous ? Warehouse.ALIAS + "." : "") + Dialect.super.table(table);
  }

  @Override
  public String dataset(String name) {
    return Warehouse.ALIAS + "." + quote(name);
  }

  @Override
  public String string(String value) {
    if (value.indexOf('\0') < 0) {
      return Dialect.super.string(value);
    }
    return Arrays.stream(value.split("\0", -1))
        .map(this::string)
        .collect(Collectors.joining(", chr(0), ", "concat(", ")"));
  }

  @Override
  public ColumnType type(DeclaredType type) {
    return Types.of(type);
  }

  @Override
  public Optional<AggregateKind> aggregate(String name) {
    return switch (name) {
      // DuckDB's count_if is NULL over no values, as a sum is.
      case "count_if", "countif" -> Optional.of(AggregateKind.SUM);
      case "mean" -> Optional.of(AggregateKind.AVERAGE);
      case "bool_and" -> Optional.of(AggregateKind.MIN);
      case "bool_or" -> Optional.of(AggregateKind.MAX);
      case "approx_count_distinct" -> Optional.of(AggregateKind.DISTINCT_COUNT);
      default -> Dialect.super.aggregate(name);
    };
  }

  @Override
  public String text(Typed value) {
    return value.type().sql().equals("VARCHAR")
        ? operand(value.sql())
        : cast(value.sql(), type(TypeKind.STRING));
  }

  @Override
  public String cast(String value, ColumnType type) {
    String plain = "CAST(" + value + " AS " + type.uncollated().sql() + ")";
    return type.collation().map(name -> "(" + plain + " COLLATE " + name + ")").orElse(plain);
  }

  @Override
  public String spelling(String text) {
    // A cast would keep the collation.
    return "decode(encode(" + text + "))";
  }

  @Override
  public String dayOf(Typed time) {
    if (time.kind() == TypeKind.DATE) {
      return operand(time.sql());
    }
    // Going round the calendar library is many times faster.
    boolean utc = time.kind() == TypeKind.TIMESTAMPTZ && isUtc(zone);
    return "CAST("
        + (utc ? "make_timestamp(epoch_us(" + time.sql() + "))" : inMicros(time))
        + " AS DATE)";
  }

  @Override
  public DayRange daysHeld(ColumnType time) {
    return time.sql().equals("TIMESTAMP_NS")
        ? new DayRange(LocalDate.of(1677, 9, 22), LocalDate.of(2262, 4, 11))
        : Dialect.super.daysHeld(time);
  }

  @Override
  public String inMicros(Typed value) {
    return value.type().sql().equals("TIMESTAMP_NS")
        ? "CASE WHEN %1$s > %2$s THEN %1$s - INTERVAL 1 MICROSECOND ELSE %1$s END"
            .formatted("CAST(" + value.sql() + " AS TIMESTAMP)", operand(value.sql()))
        : value.sql();
  }

  @Override
  public String instant(Typed time) {
    if (time.kind() == TypeKind.TIMESTAMPTZ) {
      return operand(time.sql());
    }
    String clock = "CAST(" + inMicros(time) + " AS TIMESTAMP)";
    String instant = "CAST(" + clock + " AS TIMESTAMPTZ)";
    if (time.kind() != TypeKind.DATE || !repeatsMidnight()) {
      return instant;
    }
    // Of a time that clocks show twice, DuckDB takes the second.
    return "least("
        + instant
        + ", CAST("
        + clock
        + " - INTERVAL 1 SECOND AS TIMESTAMPTZ) + INTERVAL 1 SECOND)";
  }

  private boolean repeatsMidnight() {
    return zone.getRules().getTransitions().stream()
        .anyMatch(
            t -> t.isOverlap() && t.getDateTimeAfter().toLocalTime().equals(LocalTime.MIDNIGHT));
  }

  @Override
  public String atZone(String timestamp, ZoneId zone) {
    return "timezone(" + string(zoneName(zone)) + ", CAST(" + timestamp + " AS TIMESTAMP))";
  }

  @Override
  public String startOf(LocalDate day, TypeKind kind) {
    if (kind == TypeKind.DATE) {
      return date(day);
    }
    if (kind == TypeKind.TIMESTAMP) {
      return "TIMESTAMP '" + day + " 00:00:00'";
    }
    // The session's zone settles a plain midnight, so that it agrees with dayOf.
    return zone.getRules().getValidOffsets(day.atStartOfDay()).size() == 1
        ? "TIMESTAMPTZ '" + day + " 00:00:00'"
        : "TIMESTAMPTZ '" + DateTimeFormatter.ISO_INSTANT.format(day.atStartOfDay(zone)) + "'";
  }

  @Override
  public String addMonths(String date, String months) {
    return "CAST(" + operand(date) + " + to_months(CAST(" + months + " AS INTEGER)) AS DATE)";
  }

  @Override
  public String rowHash(List<Typed> values) {
    // DuckDB joins the last value by a bare XOR, which the outer hash mixes. A signed sum is
    // faster.
    String hashed =
        values.stream().map(value -> ", " + hashable(value)).collect(Collectors.joining());
    return "CAST(hash(hash(1" + hashed + ")) >> 1 AS BIGINT)";
  }

  @Override
  public String hashTimes(String hash, String rows) {
    return "(CAST(" + hash + " AS HUGEINT) * " + rows + ")";
  }

  // Arguments for hash() that make up for its weak spots.
  private String hashable(Typed value) {
    if (Types.isWide(value.type())) {
      // It folds the two halves together, so that 0 and -1 collide.
      return value.sql() + ", CAST(" + value.sql() + " AS DOUBLE)";
    }
    if (value.kind().isNumber() || value.kind().isTime() || value.kind() == TypeKind.BOOLEAN) {
      return value.sql();
    }
    // It ignores where nested values end. And in text, changes to every eighth byte can cancel
    // out, so long text goes in a second time, shifted.
    String text = text(value);
    return text + ", CASE WHEN strlen(" + text + ") > 12 THEN substr(" + text + ", 4) END";
  }

  @Override
  public String repeat(String relation, String first, String last, String column) {
    return "SELECT *, unnest(range(CAST("
        + first
        + " AS BIGINT), CAST("
        + last
        + " AS BIGINT) + 1)) AS "
        + column
        + " FROM "
        + relation;
  }

  @Override
  public String latest(Typed value, String time) {
    return "arg_max(" + value.sql() + ", row(" + time + ", " + value.sql() + "))";
  }

  @Override
  public String lastNonNull(Typed value, String over) {
    return "last_value(" + value.sql() + " IGNORE NULLS) OVER (" + over + ")";
  }

  @Override
  public String gather(String value, String place) {
    // Spreading needs the greatest place first. The aggregates of one query see the rows in one
    // order, so their lists can be sorted afterwards, which is much faster than an ORDER BY in
    // them.
    return ("list_select(list(%1$s) FILTER (WHERE %2$s IS NOT NULL),"
            + " list_grade_up(list(%2$s) FILTER (WHERE %2$s IS NOT NULL), 'DESC'))")
        .formatted(value, place);
  }

  @Override
  public String clustered(String relation, String column) {
    // Each list is then made by one thread, in memory that is in the processor's cache.
    return "(SELECT * FROM " + relation + " ORDER BY " + column + ")";
  }

  @Override
  public String regather(String values, String places, long oldest, String value) {
    return "list_prepend(%s, list_filter(%s, lambda _one, _i: %s[_i] >= %s))"
        .formatted(value, values, places, oldest);
  }

  @Override
  public String spread(Sparse array, Typed fill) {
    // Each value comes after the fills that reach back to the one before.
    return ("list_resize(coalesce(flatten(list_transform(list_zip(%1$s, %2$s, list_prepend(%6$s, %2$s),"
            + " true), lambda piece: list_append(list_resize(%5$s, least(piece[3] - piece[2] - 1, %4$s), %3$s),"
            + " piece[1]))), %5$s), %4$s, %3$s)")
        .formatted(
            array.values(),
            array.places(),
            cast(fill.sql(), fill.type()),
            array.length(),
            cast("[]", arrayOf(fill.type())),
            array.newest() + 1);
  }

  @Override
  public Set<Rewrite> rewrites() {
    return Set.of(Rewrite.values());
  }

  @Override
  public Optional<BitArrays> bitArrays() {
    return Optional.of(new DuckDbBitArrays(this));
  }

  @Override
  public String slice(String array, String skip, String length) {
    return "list_slice("
        + array
        + ", "
        + operand(skip)
        + " + 1, "
        + operand(skip)
        + " + "
        + operand(length)
        + ")";
  }

  @Override
  public String shiftLeft(String value, String places) {
    return "(CAST(" + value + " AS BIGINT) << CAST(" + places + " AS BIGINT))";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "(CAST(" + value + " AS BIGINT) >> CAST(" + places + " AS BIGINT))";
  }

  @Override
  public String comparable(String text, ColumnType other) {
    return "TRY_" + cast(text, other);
  }

  @Override
  public Optional<Typed> distinctKey(Typed value) {
    if (!Types.isNested(value.type())) {
      return Optional.of(value);
    }
    // As text, a NULL inside equals itself in every join. But 0.0 and -0.0 would be two values.
    return UNEQUAL_AS_TEXT.matcher(value.type().sql()).find()
        ? Optional.empty()
        : Optional.of(new Typed(text(value), type(TypeKind.STRING)));
  }

  private static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }

  @Override
  public Statistics statistics() {
    return new DuckDbStatistics();
  }
}
