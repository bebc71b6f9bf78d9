package dev.accrete.usersql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds whether each row of a query comes from one row of a dated table, its <em>driver</em>. Such
 * a query over all of the drivers is the UNION ALL of the same query over their parts. In doubt it
 * says no, which costs a scan and never a wrong number.
 */
public final class RowByRow {
  private final Scopes scopes;
  private final Predicate<Token> dated;
  private final Predicate<String> aggregate;
  private final Set<Token> drivers = new LinkedHashSet<>();
  private Optional<String> obstacle = Optional.empty();

  /** {@code aggregate} tells the functions that look at several rows, by their lower-case names. */
  public RowByRow(SqlTree tree, Predicate<Token> dated, Predicate<String> aggregate) {
    this.scopes = new Scopes(tree);
    this.dated = dated;
    this.aggregate = aggregate;
    List<SqlNode> path = query(tree.root());
    // Whoever else reads a common table on the way needs all of it.
    Optional<SqlNode> shared =
        scopes
            .uses(TableUse.Origin.COMMON_TABLE)
            .map(TableUse::node)
            .filter(
                use ->
                    !path.contains(use)
                        && path.stream().anyMatch(step -> step.names(use.token().name())))
            .findFirst();
    shared.ifPresent(use -> obstacle = Optional.of("a second use of " + use.token().text()));
    if (shared.isEmpty()) {
      path.stream()
          .map(SqlNode::token)
          .filter(token -> token.kind() == Token.Kind.TEMPLATE)
          .forEach(drivers::add);
    }
  }

  /** The placeholders that drive it; none unless it works row by row. */
  public Set<Token> drivers() {
    return Collections.unmodifiableSet(drivers);
  }

  /** Where there are no drivers, the words that are to blame, if some are. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  /** The drivers of the query in a bracket, and the uses of common tables that lead to them. */
  private List<SqlNode> query(SqlNode level) {
    for (SqlNode node : level.children()) {
      if ((node.is("recursive") && node.at(-1).is("with"))
          || scopes.setOperations().stream()
              .anyMatch(operation -> operation.keyword().equals(node.token()))) {
        return blocked(node.token().text());
      }
    }
    List<SqlNode> path = new ArrayList<>();
    for (QueryBlock branch : scopes.blocks()) {
      if (branch.level().equals(level)) {
        List<SqlNode> own = branch(branch);
        if (own.isEmpty()) {
          return own;
        }
        path.addAll(own);
      }
    }
    return path;
  }

  private List<SqlNode> branch(QueryBlock block) {
    for (SqlNode node : block.nodes()) {
      if (isAcrossRows(node, block)) {
        return blocked(
            node.token().text()
                + (node.at(1).is("by", "join", "sample") ? " " + node.at(1).token().text() : ""));
      }
    }
    Optional<SqlNode> lifted =
        scopes.blocks().stream()
            .filter(inner -> block.encloses(inner.level()))
            .flatMap(
                inner -> inner.nodes().stream().filter(node -> aggregatesOuterRows(node, inner)))
            .findFirst();
    if (lifted.isPresent()) {
      return blocked(lifted.get().token().text());
    }
    List<SqlNode> own = block.outermost().dropWhile(node -> node.is("all", "by", "name")).toList();
    if (own.size() == 1 && own.get(0).isQuery()) {
      return query(own.get(0));
    }
    return scopes
        .uses()
        .filter(use -> block.nodes().contains(use.node()) && use.isPreserved())
        .map(this::table)
        .filter(path -> !path.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<SqlNode> table(TableUse use) {
    SqlNode node = use.node();
    return switch (use.origin()) {
      case PLACEHOLDER -> dated.test(node.token()) ? List.of(node) : List.of();
      case SUBQUERY -> query(node);
      case COMMON_TABLE -> {
        List<SqlNode> path = body(node).map(this::query).orElse(List.of());
        yield path.isEmpty() ? path : Stream.concat(Stream.of(node), path.stream()).toList();
      }
      case ENGINE -> List.of();
    };
  }

  /** The query of the common table that a name means, unless several have that name. */
  private Optional<SqlNode> body(SqlNode name) {
    List<SqlNode> bodies =
        scopes.blocks().stream()
            .map(QueryBlock::level)
            .distinct()
            .filter(
                level ->
                    level.at(-1).is("as", "materialized")
                        && declared(level).names(name.token().name()))
            .toList();
    return bodies.size() == 1 ? Optional.of(bodies.get(0)) : Optional.empty();
  }

  private static SqlNode declared(SqlNode body) {
    return body.neighbours(-1)
        .filter(node -> node.at(-1).is("with", "recursive", ","))
        .findFirst()
        .orElse(body);
  }

  private boolean isAggregate(SqlNode node) {
    return !node.function().isEmpty() && aggregate.test(node.function());
  }

  // In a subquery, an aggregate of the outer query's columns is the outer query's aggregate.
  private boolean aggregatesOuterRows(SqlNode node, QueryBlock inner) {
    if (!isAggregate(node)) {
      return false;
    }
    List<SqlNode> tables =
        inner.nodes().stream()
            .dropWhile(each -> !each.isKeyword("from") || !each.parent().equals(inner.level()))
            .filter(each -> !each.at(1).is("."))
            .toList();
    return tables.isEmpty()
        || node.at(1)
            .descendants()
            .filter(name -> name.at(1).is(".") && !name.at(-1).is("."))
            .anyMatch(name -> tables.stream().noneMatch(table -> table.names(name.token().name())));
  }

  private boolean isAcrossRows(SqlNode node, QueryBlock block) {
    return isAggregate(node)
        || node.isKeyword("over", "having", "qualify", "limit", "tablesample")
        || node.isKeyword("pivot", "unpivot", "summarize", "describe")
        || node.begins("group", "by")
        || node.begins("using", "sample")
        || node.isSelectDistinct()
        || block.isLimit(node)
        || TableUse.beginsJoin(node, "right", "full", "positional");
  }

  private List<SqlNode> blocked(String words) {
    obstacle = obstacle.or(() -> Optional.of(words));
    return List.of();
  }
}
