package dev.accrete.relation;

import dev.accrete.sql.ColumnType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The constants and functions of expressions. What differs between engines is the dialect's. */
public final class Sql {
  public static final Expr TRUE = constant(dialect -> "TRUE", Expr.BOOLEAN);
  public static final Expr FALSE = constant(dialect -> "FALSE", Expr.BOOLEAN);
  public static final Expr NULL = constant(dialect -> "NULL", Expr.UNKNOWN);

  static final ColumnType INTEGER = new ColumnType(TypeKind.INTEGER, "");
  static final ColumnType DATE = new ColumnType(TypeKind.DATE, "");
  private static final ColumnType TEXT = new ColumnType(TypeKind.STRING, "");

  /** The number of a group's rows. */
  public static final Expr COUNT = constant(dialect -> "COUNT(*)", INTEGER);

  private Sql() {}

  /** A user's expression. */
  public static Expr opaque(Typed value) {
    return new Expr.Opaque(value.sql(), value.type());
  }

  /** A user's condition. */
  public static Expr condition(String sql) {
    return new Expr.Opaque(sql, Expr.BOOLEAN);
  }

  public static Expr form(ColumnType type, Expr.Spelling spelling, Expr... operands) {
    return new Expr.Form(spelling, List.of(operands), type);
  }

  public static Expr constant(Function<Dialect, String> spelling, ColumnType type) {
    return form(type, (dialect, sql) -> spelling.apply(dialect));
  }

  public static Expr number(long value) {
    return constant(dialect -> value < 0 ? "(" + value + ")" : Long.toString(value), INTEGER);
  }

  public static Expr string(String value) {
    return constant(dialect -> dialect.string(value), TEXT);
  }

  public static Expr date(LocalDate day) {
    return constant(dialect -> dialect.date(day), DATE);
  }

  public static Expr cast(Expr value, ColumnType type) {
    return form(type, (dialect, sql) -> dialect.cast(sql.get(0), type), value);
  }

  public static Expr nullOf(ColumnType type) {
    return cast(NULL, type);
  }

  /** A 64-bit integer. */
  public static Expr integer(Expr number) {
    return form(
        INTEGER,
        (dialect, sql) -> dialect.cast(sql.get(0), dialect.type(TypeKind.INTEGER)),
        number);
  }

  public static Expr integer(long number) {
    return integer(number(number));
  }

  /** A function that all engines spell alike, and whose result has its first argument's type. */
  public static Expr call(String function, Expr... arguments) {
    return form(
        arguments.length == 0 ? Expr.UNKNOWN : arguments[0].type(),
        (dialect, sql) -> function + "(" + String.join(", ", sql) + ")",
        arguments);
  }

  public static Expr sum(Expr value) {
    return call("SUM", value);
  }

  /** An aggregate; see {@link Dialect#exactSum}. */
  public static Expr exactSum(Expr value) {
    return form(
        value.type(),
        (dialect, sql) -> dialect.exactSum(new Typed(sql.get(0), value.type())),
        value);
  }

  public static Expr min(Expr value) {
    return extreme("MIN", value);
  }

  public static Expr max(Expr value) {
    return extreme("MAX", value);
  }

  private static Expr extreme(String function, Expr value) {
    return form(
        value.type(),
        (dialect, sql) -> dialect.extreme(function, new Typed(sql.get(0), value.type())),
        value);
  }

  /** An aggregate; see {@link Dialect#anyValue}. */
  public static Expr anyValue(Expr value) {
    return form(
        value.type(),
        (dialect, sql) -> dialect.anyValue(new Typed(sql.get(0), value.type())),
        value);
  }

  public static Expr count(Expr value) {
    return form(INTEGER, (dialect, sql) -> "COUNT(" + sql.get(0) + ")", value);
  }

  public static Expr coalesce(Expr... values) {
    return values.length == 1 ? values[0] : call("COALESCE", values);
  }

  public static Expr orZero(Expr value) {
    return coalesce(value, number(0));
  }

  public static Expr not(Expr condition) {
    return form(Expr.BOOLEAN, (dialect, sql) -> "(NOT " + sql.get(0) + ")", condition);
  }

  public static Expr all(List<Expr> conditions) {
    return connect("AND", conditions, TRUE);
  }

  public static Expr any(List<Expr> conditions) {
    return connect("OR", conditions, FALSE);
  }

  // Long lists are halved, since engines limit the depth of an expression.
  private static Expr connect(String operator, List<Expr> conditions, Expr neutral) {
    List<Expr> left = conditions.stream().filter(one -> !one.equals(neutral)).toList();
    if (left.size() <= 1) {
      return left.isEmpty() ? neutral : left.get(0);
    }
    int half = left.size() / 2;
    return new Expr.Infix(
        operator,
        left.size() <= 8
            ? left
            : List.of(
                connect(operator, left.subList(0, half), neutral),
                connect(operator, left.subList(half, left.size()), neutral)),
        Expr.BOOLEAN);
  }

  /** A value that is NULL unless the condition holds. */
  public static Expr when(Expr condition, Expr value) {
    return condition.equals(TRUE) ? value : cases(condition, value);
  }

  /** Conditions and their values in turn, and perhaps a last value for all other rows. */
  public static Expr cases(Expr... parts) {
    return form(
        parts[1].type(),
        (dialect, sql) -> {
          StringBuilder text = new StringBuilder("CASE");
          for (int i = 0; i + 1 < sql.size(); i += 2) {
            text.append(" WHEN ").append(sql.get(i)).append(" THEN ").append(sql.get(i + 1));
          }
          return text + (sql.size() % 2 == 1 ? " ELSE " + sql.get(sql.size() - 1) : "") + " END";
        },
        parts);
  }

  /** Equality in which NULL equals NULL. */
  public static Expr same(Expr left, Expr right) {
    return form(
        Expr.BOOLEAN,
        (dialect, sql) ->
            dialect.same(new Typed(sql.get(0), left.type()), new Typed(sql.get(1), right.type())),
        left,
        right);
  }

  /** That two relations agree, NULL with NULL, on the columns of these names. */
  public static Expr sameKey(Relation left, Relation right, List<String> columns) {
    return all(columns.stream().map(name -> same(left.col(name), right.col(name))).toList());
  }

  /** The value of a relation of one row and one column. */
  public static Expr scalar(Relation query) {
    return new Expr.Subquery(query, query.columns().get(0).type());
  }

  /** See {@link Dialect#text}. A text keeps its collation. */
  public static Expr text(Expr value) {
    return form(
        value.type().isCollated() ? value.type() : TEXT,
        (dialect, sql) -> dialect.text(new Typed(sql.get(0), value.type())),
        value);
  }

  /** See {@link Dialect#spelling}. */
  public static Expr spelling(Expr text) {
    return form(text.type().uncollated(), (dialect, sql) -> dialect.spelling(sql.get(0)), text);
  }

  /** A row's share of its day's fingerprint. */
  public static Expr rowHash(List<? extends Expr> values) {
    if (values.isEmpty()) {
      return number(0);
    }
    return new Expr.Form(
        (dialect, sql) ->
            dialect.rowHash(
                IntStream.range(0, sql.size())
                    .mapToObj(i -> new Typed(sql.get(i), values.get(i).type()))
                    .toList()),
        List.copyOf(values),
        INTEGER);
  }

  /** See {@link Dialect#hashTimes}. */
  public static Expr hashTimes(Expr hash, Expr rows) {
    return form(INTEGER, (dialect, sql) -> dialect.hashTimes(sql.get(0), sql.get(1)), hash, rows);
  }

  /** An aggregate; see {@link Dialect#latest}. */
  public static Expr latest(Expr value, Expr time) {
    return form(
        value.type(),
        (dialect, sql) -> dialect.latest(new Typed(sql.get(0), value.type()), sql.get(1)),
        value,
        time);
  }

  /** An aggregate; see {@link Dialect#array}. */
  public static Expr array(Expr value, Expr place) {
    return form(
        Expr.UNKNOWN, (dialect, sql) -> dialect.array(sql.get(0), sql.get(1)), value, place);
  }

  public static Expr shiftLeft(Expr value, Expr places) {
    return form(
        INTEGER, (dialect, sql) -> dialect.shiftLeft(sql.get(0), sql.get(1)), value, places);
  }

  public static Expr shiftRight(Expr value, Expr places) {
    return form(
        INTEGER, (dialect, sql) -> dialect.shiftRight(sql.get(0), sql.get(1)), value, places);
  }
}
