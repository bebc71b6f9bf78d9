package dev.accrete.diff;

import static dev.accrete.relation.Sql.call;
import static dev.accrete.relation.Sql.cases;
import static dev.accrete.relation.Sql.number;

import dev.accrete.engine.Row;
import dev.accrete.engine.Staged;
import dev.accrete.input.Context;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has the engine pair the rows of two tables by their keys, and say how they differ. Where the keys
 * that both have do not tell the rows apart, all columns but floats may; or else a row is paired
 * only with an equal one.
 */
final class TableComparison {
  private static final int ROWS_SHOWN = 3;
  private static final int MOVES_SHOWN = 6;
  private static final Expr TOLERANCE = Sql.constant(dialect -> "1e-9", Expr.UNKNOWN);
  private static final Set<TypeKind> NUMBERS =
      Set.of(TypeKind.INTEGER, TypeKind.DECIMAL, TypeKind.DOUBLE);

  private final Context context;
  private final Relation before;
  private final Relation after;
  private final List<String> shared;
  private final List<String> keys;
  private final List<String> values;

  TableComparison(Context context, Relation before, Relation after, List<String> identity) {
    this.context = context;
    this.before = before;
    this.after = after;
    this.shared = Column.names(after.columns()).stream().filter(name -> has(before, name)).toList();
    List<String> both = identity.stream().filter(n -> has(before, n) && has(after, n)).toList();
    // A float that is part of the key would make a row differ by its last digits.
    List<String> exact = shared.stream().filter(name -> !isReal(name)).toList();
    this.keys =
        Stream.of(both, exact)
            .distinct()
            .filter(
                some ->
                    !some.isEmpty()
                        && (some.equals(shared)
                            || (isUnique(before, some) && isUnique(after, some))))
            .findFirst()
            .orElse(shared);
    this.values =
        shared.stream().filter(n -> keys.stream().noneMatch(n::equalsIgnoreCase)).toList();
  }

  TableDiff diff() {
    Relation pairs = differingPairs();
    try (Staged staged = context.engine().stage("diff", context.sql(pairs))) {
      Relation found = Relation.from(staged.relation(), pairs.columns());
      Expr surplus = found.col("surplus");
      Row totals =
          context
              .query(
                  found.group(
                      Output.none(),
                      total(Sql.when(surplus.gt(0), surplus)).as("added"),
                      total(Sql.when(surplus.lt(0), surplus.negated())).as("removed"),
                      Output.each(values.size(), i -> total(found.col("f" + i)).as("n" + i))))
              .only();
      Map<Integer, Long> moved = new TreeMap<>();
      for (int i = 0; i < values.size(); i++) {
        long cells = totals.integer(2 + i);
        moved.put(
            i,
            cells > 0 && isRealArray(i)
                ? context.query(changed(found, i).count()).only().integer(0)
                : cells);
      }
      moved.values().removeIf(cells -> cells == 0);
      List<TableDiff.ColumnChange> changes = new ArrayList<>();
      moved.forEach(
          (i, cells) ->
              changes.add(
                  new TableDiff.ColumnChange(
                      values.get(i),
                      cells,
                      moves(changed(found, i), i, Math.max(1, MOVES_SHOWN / moved.size())))));
      return new TableDiff(
          lacking(before, after),
          lacking(after, before),
          retyped(),
          some(found.where(surplus.gt(0)), totals.integer(0)),
          some(found.where(surplus.lt(0)), totals.integer(1)),
          changes);
    }
  }

  /** The keys, how many more such rows there are after, and each value's flag and two sides. */
  private Relation differingPairs() {
    Relation b = side(before).named("_accrete_before", "The rows as they are");
    Relation a = side(after).named("_accrete_after", "The rows as they would be");
    Expr paired = b.col("n").isNotNull().and(a.col("n").isNotNull());
    Relation pairs =
        b.join(Relation.JoinKind.FULL, a, Sql.sameKey(b, a, keyNames()))
            .select(
                Output.each(keyNames(), key -> Sql.coalesce(b.col(key), a.col(key)).as(key)),
                Sql.orZero(a.col("n")).minus(Sql.orZero(b.col("n"))).as("surplus"),
                Output.each(
                    values.size(),
                    i -> {
                      Expr old = b.col("v" + i);
                      Expr now = a.col("v" + i);
                      Expr flag = cases(agree(old, now), number(0), paired, number(1), number(0));
                      return Output.of(
                          flag.as("f" + i),
                          old.as("b" + i),
                          now.as("a" + i),
                          isRealArray(i)
                              ? Output.of(b.col("r" + i).as("rb" + i), a.col("r" + i).as("ra" + i))
                              : Output.none());
                    }))
            .named("_accrete_pairs", "Both values of each cell, and whether they differ");
    List<Expr> differs = new ArrayList<>(List.of(pairs.col("surplus").ne(0)));
    IntStream.range(0, values.size()).forEach(i -> differs.add(pairs.col("f" + i).eq(1)));
    return pairs.where(Sql.any(differs));
  }

  private Relation side(Relation table) {
    Output key = Output.each(keys.size(), i -> comparable(table, keys.get(i)).as("k" + i));
    return values.isEmpty()
        ? table.group(key, Sql.COUNT.as("n"))
        : table.select(
            key,
            number(1).as("n"),
            Output.each(
                values.size(),
                i ->
                    Output.of(
                        comparable(table, values.get(i)).as("v" + i),
                        isRealArray(i) ? table.col(values.get(i)).as("r" + i) : Output.none())));
  }

  private Expr comparable(Relation table, String column) {
    TypeKind old = before.col(column).type().kind();
    TypeKind now = after.col(column).type().kind();
    boolean alike = old == now && old != TypeKind.ARRAY && old != TypeKind.OTHER;
    return alike || isNumber(column) ? table.col(column) : Sql.text(table.col(column));
  }

  private boolean isReal(String column) {
    return Stream.of(before, after)
        .anyMatch(table -> table.col(column).type().kind() == TypeKind.DOUBLE);
  }

  private boolean isNumber(String column) {
    return NUMBERS.contains(before.col(column).type().kind())
        && NUMBERS.contains(after.col(column).type().kind());
  }

  // Floating-point sums differ with the order in which they were added up. The bound is strict, or
  // opposite infinities would agree.
  private Expr agree(Expr old, Expr now) {
    if (old.type().kind() != TypeKind.DOUBLE && now.type().kind() != TypeKind.DOUBLE) {
      return Sql.same(old, now);
    }
    Expr size = call("LEAST", call("ABS", real(old)), call("ABS", real(now)));
    return Sql.same(old, now).or(distance(old, now).lt(TOLERANCE.times(size)));
  }

  private boolean isRealArray(int column) {
    Dialect dialect = context.dialect();
    String reals = dialect.arrayOf(dialect.type(TypeKind.DOUBLE)).sql();
    return Stream.of(before, after)
        .allMatch(table -> table.col(values.get(column)).type().sql().equalsIgnoreCase(reals));
  }

  /** The pairs whose cell in a column differs. Arrays of floats are compared slot by slot. */
  private Relation changed(Relation found, int column) {
    Relation flagged = found.where(found.col("f" + column).eq(1));
    if (!isRealArray(column)) {
      return flagged;
    }
    Expr last = Sql.orZero(commas(flagged.col("b" + column)));
    Relation slots = flagged.repeat(number(0), last, "slot");
    Expr old = slots.col("b" + column);
    Expr now = slots.col("a" + column);
    Expr agree =
        commas(old)
            .eq(commas(now))
            .and(agree(element(slots, "rb" + column), element(slots, "ra" + column)));
    return slots
        .where(Sql.not(agree.isTrue()))
        .group(Output.of(slots.cols(keyNames()), slots.cols("b" + column, "a" + column)));
  }

  private static Expr commas(Expr text) {
    return Sql.integer(
        call("LENGTH", text)
            .minus(call("LENGTH", call("REPLACE", text, Sql.string(","), Sql.string("")))));
  }

  private Expr element(Relation slots, String array) {
    return Sql.form(
        context.dialect().type(TypeKind.DOUBLE),
        (dialect, sql) -> dialect.element(sql.get(0), sql.get(1)),
        slots.col(array),
        slots.col("slot"));
  }

  private Expr distance(Expr old, Expr now) {
    return call("ABS", real(now).minus(real(old)));
  }

  private Expr real(Expr number) {
    return Sql.cast(number, context.dialect().type(TypeKind.DOUBLE));
  }

  private List<TableDiff.Move> moves(Relation found, int column, int shown) {
    Expr old = found.col("b" + column);
    Expr now = found.col("a" + column);
    Expr rank =
        isNumber(values.get(column))
            ? distance(Sql.orZero(old), Sql.orZero(now)).negated()
            : number(0);
    List<String> order = new ArrayList<>(List.of("place"));
    order.addAll(keyNames());
    Relation largest =
        found
            .select(old.as("b"), now.as("a"), found.cols(keyNames()), rank.as("place"))
            .first(shown, order);
    return context.query(largest).rows().stream()
        .map(row -> new TableDiff.Move(row.describe(keys, 2), new Row(row.values().subList(0, 2))))
        .toList();
  }

  private TableDiff.SomeRows some(Relation rows, long count) {
    if (count == 0) {
      return TableDiff.SomeRows.NONE;
    }
    return new TableDiff.SomeRows(
        count,
        context.query(rows.first(ROWS_SHOWN, keyNames())).rows().stream()
            .map(row -> row.describe(keys, 0))
            .toList());
  }

  private boolean isUnique(Relation table, List<String> columns) {
    Output key = Output.each(columns.size(), i -> comparable(table, columns.get(i)).as("k" + i));
    return context.query(table.groupHaving(key, Sql.COUNT.gt(1)).any()).isEmpty();
  }

  private List<String> retyped() {
    List<String> retyped = new ArrayList<>();
    for (String name : shared) {
      String old = before.col(name).type().uncollated().sql();
      String now = after.col(name).type().uncollated().sql();
      if (!old.equals(now)) {
        retyped.add(name + " (" + old + " to " + now + ")");
      }
    }
    return retyped;
  }

  private List<String> keyNames() {
    return IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).toList();
  }

  private static Expr total(Expr value) {
    return Sql.orZero(Sql.sum(value));
  }

  private static List<String> lacking(Relation table, Relation other) {
    return Column.names(other.columns()).stream().filter(name -> !has(table, name)).toList();
  }

  private static boolean has(Relation table, String column) {
    return Column.find(table.columns(), column).isPresent();
  }
}
