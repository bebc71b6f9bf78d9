package dev.accrete.relation;

import dev.accrete.sql.Column;
import dev.accrete.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query as a tree of values. Its columns are taken from it with {@link #col}, and each node
 * checks as it is made that its input has the columns that it uses. {@link Renderer} writes the
 * SQL.
 */
public sealed interface Relation {
  /** The alias of a relation that has been given none. */
  String UNNAMED = "_accrete_rows";

  List<Column> columns();

  /** What tells its columns from those of the other side of a join. */
  default String alias() {
    return UNNAMED;
  }

  /** A relation that is made from just one other. */
  sealed interface Unary extends Relation {
    Relation input();
  }

  /** A table. */
  record Scan(TableName table, String alias, List<Column> columns) implements Relation {}

  /**
   * A query that is not Accrete's own: a source's, or a user's join.
   *
   * @param sql its text, given what stands in a FROM clause for each input
   */
  record Opaque(List<Relation> inputs, Expr.Spelling sql, List<Column> columns)
      implements Relation {}

  /** Constant rows, of which there is at least one. */
  record Values(List<Column> columns, List<List<Expr>> rows) implements Relation {}

  /** A query with a name, and a comment for whoever reads the plan. */
  record Named(Relation query, String alias, String comment) implements Relation {
    @Override
    public List<Column> columns() {
      return query.columns();
    }
  }

  /** The rows of a query as a plan has computed and kept them; {@code alias} is a plain word. */
  record Staged(Relation query, String alias) implements Relation {
    @Override
    public List<Column> columns() {
      return query.columns();
    }
  }

  /** A relation under another alias. */
  record Aliased(Relation input, String alias) implements Unary {
    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  /** The rows that meet a condition. They have the input's own columns. */
  record Filter(Relation input, Expr condition) implements Unary {
    @Override
    public List<Column> columns() {
      return input.columns();
    }

    @Override
    public String alias() {
      return input.alias();
    }

    @Override
    public List<Relation> sources() {
      return input.sources();
    }
  }

  /** How a join pairs rows. */
  enum JoinKind {
    INNER,
    LEFT,
    /** Its left side is no join. */
    FULL,
    CROSS,
    /** The left rows that have no partner. */
    ANTI
  }

  /** Pairs of rows. They have the own columns of both sides. */
  record Join(JoinKind kind, Relation left, Relation right, Expr condition) implements Relation {
    @Override
    public List<Column> columns() {
      return sources().stream().flatMap(source -> source.columns().stream()).toList();
    }

    @Override
    public List<Relation> sources() {
      return kind == JoinKind.ANTI
          ? left.sources()
          : Stream.concat(left.sources().stream(), Stream.of(right)).toList();
    }
  }

  /** A row of values for each row. */
  record Project(Relation input, List<Output> outputs, List<Column> columns) implements Unary {}

  /** A row for each group of each grouping set that meets {@code having}. */
  record Aggregate(
      Relation input,
      List<List<Expr>> sets,
      List<Output> outputs,
      Expr having,
      List<Column> columns)
      implements Unary {}

  /** The rows of all branches, whose columns are in one order and are named by the first. */
  record Union(List<Relation> branches) implements Relation {
    @Override
    public List<Column> columns() {
      return branches.get(0).columns();
    }
  }

  /** Each row once for each integer from {@code first} through {@code last}, which is no less. */
  record Repeat(Relation input, Expr first, Expr last, String column) implements Unary {
    @Override
    public List<Column> columns() {
      return Stream.concat(input.columns().stream(), Stream.of(new Column(column, Sql.INTEGER)))
          .toList();
    }
  }

  /** The rows in the order of some of their columns, NULL last, and perhaps only the first. */
  record Sorted(Relation input, List<String> by, Set<String> descending, OptionalLong limit)
      implements Unary {
    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  /** A query that a source gives, or that a user wrote. */
  static Relation opaque(String query, List<Column> columns) {
    return new Opaque(List.of(), (dialect, none) -> query, columns);
  }

  /** What a source or an engine gives for a FROM clause. */
  static Relation from(String table, List<Column> columns) {
    return opaque("SELECT * FROM " + table + " AS _accrete_source", columns);
  }

  /** No rows. */
  static Relation empty(List<Column> columns) {
    return new Opaque(List.of(), (dialect, none) -> dialect.empty(columns), columns);
  }

  /** One row of constants. */
  static Relation row(Output... outputs) {
    return opaque("SELECT 1 AS one", List.of()).select(outputs);
  }

  static Relation values(List<String> names, List<List<Expr>> rows) {
    return new Values(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Column(names.get(i), rows.get(0).get(i).type()))
            .toList(),
        rows);
  }

  static Relation union(List<Relation> branches) {
    Bindings.checkAlignment(branches);
    return branches.size() == 1 ? branches.get(0) : new Union(List.copyOf(branches));
  }

  /** The relations whose columns an expression over it can use. */
  default List<Relation> sources() {
    return List.of(this);
  }

  /**
   * The column of a name, in any letter case; after a join, that of the first side that has one.
   */
  default Expr.Ref col(String name) {
    for (Relation source : sources()) {
      Optional<Column> column = Column.find(source.columns(), name);
      if (column.isPresent()) {
        return new Expr.Ref(source.alias(), column.get().name(), column.get().type());
      }
    }
    throw new IllegalArgumentException("no column " + name + " among " + Column.names(columns()));
  }

  default List<Expr.Ref> refs(List<String> names) {
    return names.stream().map(this::col).toList();
  }

  default List<Expr.Ref> refs() {
    return sources().stream()
        .flatMap(
            source ->
                source.columns().stream()
                    .map(column -> new Expr.Ref(source.alias(), column.name(), column.type())))
        .toList();
  }

  default Output cols(List<String> names) {
    return Output.of(refs(names));
  }

  default Output cols(String... names) {
    return cols(List.of(names));
  }

  default Output all() {
    return new Output.All(this);
  }

  default Relation where(Expr condition) {
    Bindings.check(sources(), List.of(condition));
    return condition.equals(Sql.TRUE) ? this : new Filter(this, condition);
  }

  default Relation join(Relation right, Expr condition) {
    return join(JoinKind.INNER, right, condition);
  }

  default Relation leftJoin(Relation right, Expr condition) {
    return join(JoinKind.LEFT, right, condition);
  }

  default Relation crossJoin(Relation right) {
    return join(JoinKind.CROSS, right, Sql.TRUE);
  }

  default Relation join(JoinKind kind, Relation right, Expr condition) {
    Bindings.checkJoin(this, right, condition);
    if (kind == JoinKind.FULL && sources().size() > 1) {
      throw new IllegalArgumentException("the left side of a full join is a join");
    }
    return new Join(kind, this, right, condition);
  }

  default Relation select(Output... outputs) {
    Output all = Output.of(outputs);
    Bindings.check(sources(), all);
    return new Project(this, all.flat(), all.columns());
  }

  /** Just the columns of these names. */
  default Relation keep(String... names) {
    return select(cols(names));
  }

  /** All its columns, and more. */
  default Relation extend(Output... more) {
    return select(all(), Output.of(more));
  }

  /** A row for each value of the keys, which come first; with no keys, one row. */
  default Relation group(Output keys, Output... aggregates) {
    return group(List.of(keys.values()), Sql.TRUE, keys, Output.of(aggregates));
  }

  /** The same, of just the groups that meet a condition on this relation's aggregates. */
  default Relation groupHaving(Output keys, Expr having, Output... aggregates) {
    return group(List.of(keys.values()), having, keys, Output.of(aggregates));
  }

  /** The general form: grouping sets, whose keys need not be among the outputs. */
  default Relation group(List<List<Expr>> sets, Expr having, Output... outputs) {
    Output all = Output.of(outputs);
    Bindings.check(sources(), all);
    sets.forEach(keys -> Bindings.check(sources(), keys));
    Bindings.check(sources(), List.of(having));
    return new Aggregate(this, sets, all.flat(), having, all.columns());
  }

  /** One row with the number of its rows. */
  default Relation count() {
    return group(Output.none(), Sql.COUNT.as("n"));
  }

  default Relation union(Relation other) {
    return union(List.of(this, other));
  }

  default Relation repeat(Expr first, Expr last, String column) {
    Bindings.check(sources(), List.of(first, last));
    return new Repeat(this, first, last, column);
  }

  default Relation sorted(List<String> by) {
    return new Sorted(
        this, refs(by).stream().map(Expr.Ref::name).toList(), Set.of(), OptionalLong.empty());
  }

  /** The first so many rows, in the order of some columns if any are named. */
  default Relation first(long count, List<String> by) {
    return new Sorted(
        this, refs(by).stream().map(Expr.Ref::name).toList(), Set.of(), OptionalLong.of(count));
  }

  /** Any one of its rows, if it has some. */
  default Relation any() {
    return first(1, List.of());
  }

  default Relation named(String name, String comment) {
    return new Named(this, name, comment);
  }

  default Relation as(String alias) {
    return new Aliased(this, alias);
  }

  default Staged staged(String purpose) {
    return new Staged(this, purpose);
  }
}
