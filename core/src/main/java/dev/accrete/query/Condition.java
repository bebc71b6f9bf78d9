package dev.accrete.query;

import dev.accrete.engine.EngineException;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Position;
import dev.accrete.input.Context;
import dev.accrete.project.Name;
import dev.accrete.project.SqlText;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.Probe;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.usersql.Lexicon;
import dev.accrete.usersql.SqlNode;
import dev.accrete.usersql.SqlTree;
import dev.accrete.usersql.Token;
import dev.accrete.usersql.Tokenizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The condition of {@code --where}, with the filters on values. It reaches the engine as it was
 * written, over a relation in which each breakdown that it uses has its own name, so the engine
 * decides what each name means.
 */
final class Condition {
  private static final Position WHERE = new Position("--where", 1, 1);

  private final Context context;
  private final Dialect dialect;
  private final String sql;
  private final Set<String> words;
  private final List<Column> keys;
  private final List<Column> others;
  private final List<Integer> usedKeys;
  private final boolean onKeys;

  /** Finds its mistakes. A breakdown hides a column of the rows that has the same name. */
  Condition(
      Context context,
      Optional<String> written,
      List<String> filters,
      List<Column> keys,
      List<Column> rows) {
    this(
        context,
        Stream.concat(
                written.map(text -> checked(context, text, keys, rows)).stream(), filters.stream())
            .collect(Collectors.joining(" AND ")),
        keys,
        rows);
  }

  private Condition(Context context, String sql, List<Column> keys, List<Column> rows) {
    this.context = context;
    this.dialect = context.dialect();
    this.sql = sql;
    SqlTree tree = new SqlTree(sql, dialect.lexicon());
    this.words =
        tree.nodes()
            .map(SqlNode::token)
            .filter(Token::isName)
            .map(Token::name)
            .collect(Collectors.toSet());
    this.keys = keys;
    this.others = unhidden(keys, rows);
    this.usedKeys =
        IntStream.range(0, keys.size()).filter(i -> uses(List.of(keys.get(i)))).boxed().toList();
    this.onKeys = !uses(others);
  }

  private static List<Column> unhidden(List<Column> keys, List<Column> rows) {
    return rows.stream().filter(column -> Column.find(keys, column.name()).isEmpty()).toList();
  }

  private static String checked(
      Context context, String text, List<Column> keys, List<Column> rows) {
    String sql = bracketed(text, context.dialect().lexicon());
    new Probe(context, Stream.concat(keys.stream(), unhidden(keys, rows).stream()).toList())
        .conditions(List.of(new Probe.Piece("condition", new SqlText(text, WHERE))));
    return sql;
  }

  private static String bracketed(String text, Lexicon lexicon) {
    String sql = "(" + Tokenizer.embeddable(text, lexicon) + ")";
    SqlTree tree = new SqlTree(sql, lexicon);
    if (tree.root().children().size() > 1 || tree.nodes().anyMatch(SqlNode::isUnmatched)) {
      throw AccreteException.invalid(
          "--where must be one condition, with its quotes and brackets closed");
    }
    return sql;
  }

  /** What is left of it in a total over some breakdowns, which no condition on them narrows. */
  Optional<Condition> without(Set<Integer> totals) {
    if (Collections.disjoint(usedKeys, totals)) {
      return Optional.of(this);
    }
    List<String> kept = new ArrayList<>();
    SqlTree tree = new SqlTree(sql, dialect.lexicon());
    for (String text : conjuncts(tree, tree.root())) {
      Condition part = new Condition(context, "(" + text + ")", keys, others);
      Optional<Integer> totalled = part.usedKeys.stream().filter(totals::contains).findFirst();
      if (totalled.isEmpty()) {
        kept.add(part.sql);
      } else if (!part.onKeys || !totals.containsAll(part.usedKeys)) {
        throw AccreteException.invalid(
            "a metric takes its total over %s, and the condition %s ties that to other columns; give %1$s a condition of its own, joined by AND"
                .formatted(keys.get(totalled.get()).name(), part.sql));
      }
    }
    return kept.isEmpty()
        ? Optional.empty()
        : Optional.of(new Condition(context, String.join(" AND ", kept), keys, others));
  }

  /** The conditions that AND joins in a bracket. */
  private static List<String> conjuncts(SqlTree tree, SqlNode bracket) {
    List<String> found = new ArrayList<>();
    SqlNode first = bracket.child(0);
    int cases = 0;
    int betweens = 0;
    for (SqlNode node : bracket.children()) {
      cases += node.isKeyword("case") ? 1 : cases > 0 && node.isKeyword("end") ? -1 : 0;
      if (cases == 0 && node.isKeyword("or")) {
        return List.of(tree.textFrom(bracket.child(0)));
      }
      betweens += cases == 0 && node.isKeyword("between") ? 1 : 0;
      boolean and = cases == 0 && node.isKeyword("and");
      if (and && betweens > 0) {
        betweens--;
      } else if (and || !node.at(1).exists()) {
        SqlNode last = and ? node.at(-1) : node;
        found.addAll(
            first.equals(last) && first.is("(") && !first.isSubquery()
                ? conjuncts(tree, first)
                : List.of(tree.text(first, last)));
        first = node.at(1);
      }
    }
    return found;
  }

  /** The positions of the breakdowns that it uses. */
  List<Integer> usedKeys() {
    return usedKeys;
  }

  /** Whether it names a breakdown or a column. */
  boolean names(String column) {
    return words.contains(Name.key(column));
  }

  /** Whether breakdowns are all that it uses. */
  boolean onKeys() {
    return onKeys;
  }

  /** Whether a column of the rows has to make way for a breakdown. */
  boolean hides(Column column) {
    return usedKeys.stream().anyMatch(i -> keys.get(i).name().equalsIgnoreCase(column.name()));
  }

  /**
   * Columns of some rows, none named like its breakdowns, with those; of just the rows that pass.
   */
  Relation filter(Relation rows, Output columns, IntFunction<Expr> key) {
    return rows.select(columns, Output.each(usedKeys, i -> key.apply(i).as(keys.get(i).name())))
        .where(Sql.condition(sql));
  }

  private List<Column> all() {
    return Stream.concat(keys.stream(), others.stream()).toList();
  }

  /** A column that is there twice is ambiguous to a condition that uses it, and to no other. */
  private boolean uses(List<Column> columns) {
    // DuckDB's COLUMNS finds them by a pattern.
    if (words.contains("columns")) {
      return true;
    }
    if (columns.stream().noneMatch(column -> words.contains(Name.key(column.name())))) {
      return false;
    }
    try {
      context
          .descriptions()
          .of(
              "SELECT 1 AS one FROM (%s) AS _accrete_once CROSS JOIN (%s) AS _accrete_twice WHERE %s"
                  .formatted(dialect.empty(all()), dialect.empty(columns), sql));
      return false;
    } catch (EngineException e) {
      if (!e.aboutStatement()) {
        throw e;
      }
      return true;
    }
  }
}
