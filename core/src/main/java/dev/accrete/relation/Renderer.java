package dev.accrete.relation;

import dev.accrete.sql.Dialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Writes a relation as one query of a dialect, with its named parts in a WITH clause. */
public final class Renderer {
  // No table that a user's SQL names can then be taken for a part.
  private static final String PREFIX = "_accrete_";
  private static final String INDENT = "  ";
  private static final int WIDTH = 90;

  private final Dialect dialect;
  private final Function<Relation.Staged, String> staged;
  private final IdentityHashMap<Relation.Named, String> names = new IdentityHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final List<String> parts = new ArrayList<>();

  private Renderer(Dialect dialect, Function<Relation.Staged, String> staged) {
    this.dialect = dialect;
    this.staged = staged;
  }

  /** The SQL of a relation that reads no staged rows. */
  public static String query(Dialect dialect, Relation relation) {
    return query(dialect, relation, Renderer::unstaged);
  }

  /** {@code staged} gives what stands in a FROM clause for staged rows. */
  public static String query(
      Dialect dialect, Relation relation, Function<Relation.Staged, String> staged) {
    Renderer renderer = new Renderer(dialect, staged);
    String last = renderer.query(relation, "");
    return renderer.parts.isEmpty()
        ? last
        : "WITH\n" + String.join(",\n", renderer.parts) + "\n" + last;
  }

  /** The SQL of an expression over one relation's columns, without a named subquery. */
  public static String expression(Dialect dialect, Expr value) {
    return new Renderer(dialect, Renderer::unstaged).sql(value, ref -> false, "");
  }

  private static String unstaged(Relation.Staged rows) {
    throw new IllegalStateException(rows.alias() + " has not been staged");
  }

  /**
   * A query whose lines after the first begin with {@code indent}. Users' lines stay as they are.
   */
  private String query(Relation relation, String indent) {
    if (relation instanceof Relation.Union union) {
      return union.branches().stream()
          .map(branch -> query(isSelect(branch) ? branch : branch.extend(), indent))
          .collect(Collectors.joining("\n" + indent + "UNION ALL\n" + indent));
    }
    if (relation instanceof Relation.Opaque opaque) {
      return opaque
          .sql()
          .of(dialect, opaque.inputs().stream().map(one -> from(one, indent)).toList());
    }
    if (relation instanceof Relation.Values values) {
      return dialect.values(
          values.columns().stream().map(column -> dialect.quote(column.name())).toList(),
          values.rows().stream()
              .map(row -> row.stream().map(one -> sql(one, ref -> false, indent)).toList())
              .toList());
    }
    if (relation instanceof Relation.Repeat repeat) {
      return dialect.repeat(
          source(repeat.input(), false, indent),
          sql(repeat.first(), ref -> false, indent),
          sql(repeat.last(), ref -> false, indent),
          dialect.quote(repeat.column()));
    }
    if (relation instanceof Relation.Sorted sorted) {
      Relation input = isSelect(sorted.input()) ? sorted.input() : sorted.input().extend();
      String order =
          sorted.by().stream()
              .map(
                  name ->
                      dialect.quote(name)
                          + (sorted.descending().contains(name) ? " DESC" : "")
                          + " NULLS LAST")
              .collect(Collectors.joining(", "));
      return query(input, indent)
          + (order.isEmpty() ? "" : "\n" + indent + "ORDER BY " + order)
          + (sorted.limit().isEmpty() ? "" : "\n" + indent + "LIMIT " + sorted.limit().getAsLong());
    }
    if (relation instanceof Relation.Project project) {
      return select(project.input(), project.outputs(), List.of(), Sql.TRUE, indent);
    }
    if (relation instanceof Relation.Aggregate group) {
      return select(group.input(), group.outputs(), group.sets(), group.having(), indent);
    }
    return select(relation, List.of(relation.all()), List.of(), Sql.TRUE, indent);
  }

  private static boolean isSelect(Relation relation) {
    return relation instanceof Relation.Project || relation instanceof Relation.Aggregate;
  }

  private String select(
      Relation input, List<Output> outputs, List<List<Expr>> sets, Expr having, String indent) {
    List<Relation.Join> joins = new ArrayList<>();
    List<Expr> filters = new ArrayList<>();
    Relation first = unfold(input, joins, filters);
    Set<String> redefined = redefined(outputs);
    Set<String> qualified = new HashSet<>();
    // Engines differ in whether a bare name means the input's column or the output's.
    Predicate<Expr.Ref> qualify =
        ref -> {
          boolean needed =
              !joins.isEmpty() || redefined.contains(ref.name().toLowerCase(Locale.ROOT));
          if (needed) {
            qualified.add(ref.alias());
          }
          return needed;
        };
    Function<Expr, String> sql = value -> sql(value, qualify, indent);

    List<String> columns = outputs.stream().map(one -> output(one, joins, sql)).toList();
    List<String> conditions = new ArrayList<>();
    filters.forEach(filter -> conditions.add(conjunct(filter, qualify, indent)));
    List<String> rest = new ArrayList<>();
    for (Relation.Join join : joins) {
      String right = source(join.right(), true, indent);
      String on = sql.apply(join.condition());
      switch (join.kind()) {
        case INNER -> rest.add("JOIN " + right + " ON " + on);
        case LEFT -> rest.add("LEFT JOIN " + right + " ON " + on);
        case FULL -> rest.add("FULL JOIN " + right + " ON " + on);
        case CROSS -> rest.add("CROSS JOIN " + right);
        case ANTI -> conditions.add("NOT EXISTS (SELECT 1 FROM " + right + " WHERE " + on + ")");
      }
    }
    if (!conditions.isEmpty()) {
      rest.add("WHERE " + String.join("\n" + indent + INDENT + "AND ", conditions));
    }
    List<String> groups =
        sets.stream()
            .map(keys -> keys.stream().map(sql).collect(Collectors.joining(", ")))
            .toList();
    if (groups.size() > 1) {
      rest.add("GROUP BY GROUPING SETS ((" + String.join("), (", groups) + "))");
    } else if (!String.join("", groups).isEmpty()) {
      rest.add("GROUP BY " + groups.get(0));
    }
    if (!having.equals(Sql.TRUE)) {
      rest.add("HAVING " + sql.apply(having));
    }

    String oneLine = String.join(", ", columns);
    String inner = "\n" + indent + INDENT;
    // After a bare table, Spark takes "WHERE (flag)" for an alias and its columns.
    boolean aliased =
        !joins.isEmpty()
            || !qualified.isEmpty()
            || filters.stream().anyMatch(Expr.Opaque.class::isInstance);
    rest.add(0, "FROM " + source(first, aliased, indent));
    rest.add(
        0,
        oneLine.length() <= WIDTH
            ? "SELECT " + oneLine
            : "SELECT" + inner + String.join("," + inner, columns));
    return String.join("\n" + indent, rest);
  }

  /** Collects the joins and filters above a FROM clause's first relation, and returns that. */
  private static Relation unfold(Relation input, List<Relation.Join> joins, List<Expr> filters) {
    Relation first = input;
    if (input instanceof Relation.Filter filter) {
      first = unfold(filter.input(), joins, filters);
      filters.add(filter.condition());
    } else if (input instanceof Relation.Join join) {
      // After a full join, a filter of its left side would drop rows of the right.
      first =
          join.kind() == Relation.JoinKind.FULL ? join.left() : unfold(join.left(), joins, filters);
      joins.add(join);
    }
    return first;
  }

  private static Set<String> redefined(List<Output> outputs) {
    Set<String> names = new HashSet<>();
    for (Output output : outputs) {
      if (output instanceof Output.Named named && !isItself(named)) {
        names.add(named.name().toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  private static boolean isItself(Output.Named output) {
    return output.value() instanceof Expr.Ref ref && ref.name().equals(output.name());
  }

  private String output(Output output, List<Relation.Join> joins, Function<Expr, String> sql) {
    if (output instanceof Output.Named named) {
      return sql.apply(named.value())
          + (isItself(named) ? "" : " AS " + dialect.quote(named.name()));
    }
    return joins.isEmpty()
        ? "*"
        : ((Output.All) output)
            .relation().sources().stream()
                .map(source -> source.alias() + ".*")
                .collect(Collectors.joining(", "));
  }

  /** What stands in a FROM clause, with its alias if that is used or the engine wants one. */
  private String source(Relation relation, boolean aliased, String indent) {
    String from = from(relation, indent);
    return aliased || !hasName(relation) ? from + " AS " + relation.alias() : from;
  }

  private static boolean hasName(Relation relation) {
    if (relation instanceof Relation.Aliased aliased) {
      return hasName(aliased.input());
    }
    // A dialect may read a table through a query that gives its columns their collations.
    return relation instanceof Relation.Scan scan
        ? scan.columns().stream().noneMatch(column -> column.type().isCollated())
        : relation instanceof Relation.Named || relation instanceof Relation.Staged;
  }

  private String from(Relation relation, String indent) {
    if (relation instanceof Relation.Aliased aliased) {
      return from(aliased.input(), indent);
    }
    if (relation instanceof Relation.Scan scan) {
      return dialect.stored(dialect.table(scan.table()), scan::columns);
    }
    if (relation instanceof Relation.Staged rows) {
      return staged.apply(rows);
    }
    if (relation instanceof Relation.Named named) {
      return name(named);
    }
    return "(\n" + indent + INDENT + query(relation, indent + INDENT) + "\n" + indent + ")";
  }

  private String name(Relation.Named part) {
    String known = names.get(part);
    if (known != null) {
      return known;
    }
    String query = query(part.query(), INDENT);
    String stem = part.alias().startsWith(PREFIX) ? part.alias() : PREFIX + part.alias();
    String name = stem;
    for (int i = 2; !taken.add(name); i++) {
      // Engines name staged rows with an underscore before the number.
      name = stem + i;
    }
    names.put(part, name);
    String comment = part.comment().replaceAll("[\\s\\\\]+", " ");
    parts.add("-- " + comment + "\n" + name + " AS (\n" + INDENT + query + "\n)");
    return name;
  }

  private String sql(Expr value, Predicate<Expr.Ref> qualify, String indent) {
    if (value instanceof Expr.Ref ref) {
      return (qualify.test(ref) ? ref.alias() + "." : "") + dialect.quote(ref.name());
    }
    if (value instanceof Expr.Opaque opaque) {
      return opaque.sql();
    }
    if (value instanceof Expr.Subquery subquery) {
      return "(" + query(subquery.query(), indent + INDENT) + ")";
    }
    List<String> operands =
        value.operands().stream().map(operand -> operand(operand, qualify, indent)).toList();
    return value instanceof Expr.Infix infix
        ? String.join(" " + infix.operator() + " ", operands)
        : ((Expr.Form) value).spelling().of(dialect, operands);
  }

  private String operand(Expr value, Predicate<Expr.Ref> qualify, String indent) {
    String sql = sql(value, qualify, indent);
    return value instanceof Expr.Infix || value instanceof Expr.Opaque ? "(" + sql + ")" : sql;
  }

  private String conjunct(Expr value, Predicate<Expr.Ref> qualify, String indent) {
    return value instanceof Expr.Infix infix && !infix.operator().equals("OR")
        ? sql(value, qualify, indent)
        : operand(value, qualify, indent);
  }
}
