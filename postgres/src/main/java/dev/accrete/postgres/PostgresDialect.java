package dev.accrete.postgres;

import static dev.accrete.sql.Dialect.operand;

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
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PostgreSQL's SQL, from version 14 on. */
final class PostgresDialect implements Dialect {
  static final Lexicon LEXICON = Lexicon.STANDARD.withExactArithmetic();

  // They can be sorted, and yet have no MIN and MAX.
  private static final Set<String> WITHOUT_EXTREMES = Set.of("uuid", "bytea", "jsonb", "macaddr");

  private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

  private final ZoneId zone;

  PostgresDialect(ZoneId zone) {
    this.zone = zone;
  }

  /** A zone as PostgreSQL names it. */
  static String zoneName(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      // The second offset counts westwards.
      String west = ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()).getId();
      return offset.equals(ZoneOffset.UTC)
          ? "UTC"
          : "<" + offset.getId().replace(":", "") + ">" + west;
    }
    return zone.getId();
  }

  @Override
  public Lexicon lexicon() {
    return LEXICON;
  }

  @Override
  public String dataset(String name) {
    return quote(Names.stored(name));
  }

  @Override
  public String table(TableName table) {
    return dataset(table.dataset()) + "." + quote(Names.stored(table.name()));
  }

  // As PostgreSQL reads a name without quotes. One that needs them stays as it is written.
  @Override
  public String uploadedName(String header) {
    return header.matches("[\\p{L}_][\\p{L}\\d_]*")
        ? CAPITAL.matcher(header).replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT))
        : header;
  }

  @Override
  public ColumnType type(DeclaredType type) {
    return Types.of(type);
  }

  @Override
  public String cast(String value, ColumnType type) {
    String plain = Dialect.super.cast(value, type.uncollated());
    return type.collation().map(name -> "(" + plain + " COLLATE " + name + ")").orElse(plain);
  }

  @Override
  public Optional<AggregateKind> aggregate(String name) {
    return switch (name) {
      case "bool_and", "every" -> Optional.of(AggregateKind.MIN);
      case "bool_or" -> Optional.of(AggregateKind.MAX);
      default -> Dialect.super.aggregate(name);
    };
  }

  @Override
  public Statistics statistics() {
    return new PostgresStatistics();
  }

  @Override
  public String extreme(String function, Typed value) {
    if (value.kind() == TypeKind.BOOLEAN) {
      return (function.equals("MIN") ? "bool_and(" : "bool_or(") + value.sql() + ")";
    }
    return WITHOUT_EXTREMES.contains(value.type().sql())
        ? "(%s(ARRAY[%2$s]) FILTER (WHERE %2$s IS NOT NULL))[1]".formatted(function, value.sql())
        : Dialect.super.extreme(function, value);
  }

  // A NaN or an infinity would never leave a window again. The cast fails, with its text as the
  // message.
  @Override
  public String exactSum(Typed value) {
    String sum = Dialect.super.exactSum(value);
    return value.kind() == TypeKind.DECIMAL
        ? "CASE WHEN %1$s * 0 = 'NaN' THEN CAST(%1$s || ' in a sum; filter its rows out' AS NUMERIC) ELSE %1$s END"
            .formatted(sum)
        : sum;
  }

  @Override
  public String anyValue(Typed value) {
    return value.kind() == TypeKind.ARRAY
        ? extreme("MIN", value)
        : "(array_agg(" + value.sql() + "))[1]";
  }

  @Override
  public String dividend(String integer) {
    return cast(integer, Types.NUMERIC);
  }

  @Override
  public String average(Typed sum, String count, ColumnType result) {
    String dividend = sum.kind() == TypeKind.INTEGER ? dividend(sum.sql()) : sum.sql();
    return Dialect.super.average(new Typed(dividend, sum.type()), count, result);
  }

  @Override
  public String text(Typed value) {
    String text = cast(value.sql(), Types.TEXT);
    return switch (value.kind()) {
      case STRING -> value.type().equals(Types.TEXT) ? operand(value.sql()) : text;
      // PostgreSQL writes 2 and 1e+15; DuckDB has a point in all that is below 1e16.
      case DOUBLE ->
          ("regexp_replace(CASE WHEN %1$s LIKE '%%e+15' THEN CAST(CAST(%1$s AS NUMERIC) AS TEXT)"
                  + " ELSE lower(replace(%1$s, 'Infinity', 'inf')) END, '^(-?[0-9]+)$', '\\1.0')")
              .formatted(text);
      case DECIMAL ->
          value.type().sql().matches("NUMERIC\\((\\d+),\\1\\)")
              ? "replace(" + text + ", '0.', '.')"
              : text;
      case ARRAY -> "('[' || array_to_string(" + value.sql() + ", ', ', 'NULL') || ']')";
      default -> text;
    };
  }

  @Override
  public String spelling(String text) {
    // A database's own collation is always one that tells all characters apart.
    return "(" + cast(text, Types.TEXT) + " COLLATE \"default\")";
  }

  @Override
  public String dayOf(Typed time) {
    return time.kind() == TypeKind.DATE
        ? operand(time.sql())
        : cast(time.sql(), type(TypeKind.DATE));
  }

  @Override
  public String instant(Typed time) {
    if (time.kind() == TypeKind.TIMESTAMPTZ) {
      return operand(time.sql());
    }
    String instant = cast(time.sql(), type(TypeKind.TIMESTAMPTZ));
    // Of a midnight that clocks show twice, PostgreSQL takes the second.
    return time.kind() == TypeKind.DATE && !zone.getRules().isFixedOffset()
        ? "LEAST(%s, CAST(%s - INTERVAL '1 second' AS TIMESTAMPTZ) + INTERVAL '1 second')"
            .formatted(instant, operand(time.sql()))
        : instant;
  }

  @Override
  public String atZone(String timestamp, ZoneId zone) {
    // Without the colon, a name such as CET would be an abbreviation, which has no summer time.
    String name =
        zone.getRules().isFixedOffset() || zone.getId().contains("/")
            ? zoneName(zone)
            : ":" + zone.getId();
    return "timezone(" + string(name) + ", " + cast(timestamp, type(TypeKind.TIMESTAMP)) + ")";
  }

  @Override
  public String startOf(LocalDate day, TypeKind kind) {
    if (kind == TypeKind.DATE) {
      return date(day);
    }
    // The server's own rules settle a plain midnight, so that it agrees with dayOf.
    boolean plain =
        kind == TypeKind.TIMESTAMP
            || zone.getRules().getValidOffsets(day.atStartOfDay()).size() == 1;
    return plain
        ? type(kind).sql() + " '" + day + " 00:00:00'"
        : instant(new Typed(date(day), type(TypeKind.DATE)));
  }

  @Override
  public String microsecond() {
    return "INTERVAL '1 microsecond'";
  }

  @Override
  public String addMonths(String date, String months) {
    return "CAST(%s + make_interval(0, %s) AS DATE)".formatted(operand(date), small(months));
  }

  // IS NOT DISTINCT FROM cannot be hashed, but arrays can, and NULL equals NULL in them. They must
  // be of one type, which the CASE gives them before the planner folds it away.
  @Override
  public String same(Typed left, Typed right) {
    String a = operand(left.sql());
    String b = operand(right.sql());
    String equal =
        "ARRAY[CASE WHEN TRUE THEN %1$s ELSE %2$s END] = ARRAY[CASE WHEN FALSE THEN %1$s ELSE %2$s END]"
            .formatted(a, b);
    // An array of a NULL array is as empty as one of an empty array.
    boolean arrays =
        Stream.of(left, right)
            .anyMatch(one -> one.kind() == TypeKind.ARRAY || one.kind() == TypeKind.OTHER);
    return "(" + equal + (arrays ? " AND (%s IS NULL) = (%s IS NULL)".formatted(a, b) : "") + ")";
  }

  // The hashes of the types themselves ignore a number's sign, and fold 64 bits into 32.
  @Override
  public String rowHash(List<Typed> values) {
    return values.stream()
        .map(Typed::sql)
        .collect(
            Collectors.joining(", ", "hashtextextended(CAST(ROW(", ") AS TEXT) COLLATE \"C\", 0)"));
  }

  @Override
  public String hashTimes(String hash, String rows) {
    return "(CAST(" + hash + " AS NUMERIC) * " + rows + ")";
  }

  @Override
  public String repeat(String relation, String first, String last, String column) {
    return "SELECT *, generate_series(%s, %s) AS %s FROM %s"
        .formatted(big(first), big(last), column, relation);
  }

  @Override
  public String latest(Typed value, String time) {
    return element(
        value,
        "(array_agg(%1$s ORDER BY %3$s DESC NULLS LAST, %2$s DESC) FILTER (WHERE %2$s IS NOT NULL))[1]",
        time);
  }

  @Override
  public String lastNonNull(Typed value, String over) {
    return element(
        value,
        "(array_agg(%1$s) FILTER (WHERE %2$s IS NOT NULL) OVER (%3$s))[COUNT(%2$s) OVER (%3$s)]",
        over);
  }

  // An array cannot be an element, so it goes through text.
  private String element(Typed value, String template, String clause) {
    return value.kind() == TypeKind.ARRAY
        ? cast(template.formatted(cast(value.sql(), Types.TEXT), value.sql(), clause), value.type())
        : template.formatted(value.sql(), value.sql(), clause);
  }

  @Override
  public String gather(String value, String place) {
    return "array_agg(%1$s ORDER BY %2$s) FILTER (WHERE %2$s IS NOT NULL)".formatted(value, place);
  }

  @Override
  public String regather(String values, String places, long oldest, String value) {
    return ("array_append(ARRAY(SELECT _one FROM unnest(%s, %s) AS _gathered(_one, _place)"
            + " WHERE _place >= %s ORDER BY _place), %s)")
        .formatted(values, places, oldest, value);
  }

  @Override
  public String spread(Sparse array, Typed fill) {
    return ("ARRAY(SELECT COALESCE((%s)[array_position(%s, %s - _back)], %s)"
            + " FROM generate_series(0, %s) AS _back ORDER BY _back)")
        .formatted(
            array.values(),
            array.places(),
            array.newest(),
            cast(fill.sql(), fill.type()),
            array.length() - 1);
  }

  @Override
  public String slice(String array, String skip, String length) {
    return "(%1$s)[%2$s + 1 : %2$s + %3$s]".formatted(array, operand(skip), operand(length));
  }

  @Override
  public String element(String array, String skip) {
    return Dialect.super.element(operand(array), skip);
  }

  @Override
  public String shiftLeft(String value, String places) {
    return "(" + big(value) + " << " + small(places) + ")";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "(" + big(value) + " >> " + small(places) + ")";
  }

  @Override
  public Optional<Typed> distinctKey(Typed value) {
    return Set.of("uuid", "bytea", "inet").contains(value.type().sql())
        ? Optional.of(value)
        : Dialect.super.distinctKey(value);
  }

  private static String small(String integer) {
    return "CAST(" + integer + " AS INTEGER)";
  }

  private static String big(String integer) {
    return "CAST(" + integer + " AS BIGINT)";
  }
}
