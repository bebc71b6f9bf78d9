package dev.accrete.usersql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A join in which a row of a look-up table can only meet the rows of another table that have its
 * key.
 *
 * @param columns those of {@code table} that must equal the look-up table's {@code keys}, in order
 */
public record KeyedJoin(Token table, List<String> columns, List<String> keys) {
  /** What the text does not tell about its placeholders. */
  public interface Tables {
    /** The name that it goes by without an alias, in lower case. */
    String name(Token placeholder);

    boolean hasColumn(Token placeholder, String column);
  }

  private record Equality(String column, String key) {}

  /** How a look-up table is joined to one of the {@code wanted} tables. In doubt, not at all. */
  public static Optional<KeyedJoin> of(
      Scopes scopes, TableUse lookUp, Predicate<Token> wanted, Tables tables) {
    if (!lookUp.node().at(-1).is("join")
        || !lookUp.node().parent().equals(lookUp.block().level())) {
      return Optional.empty();
    }
    return scopes
        .uses(TableUse.Origin.PLACEHOLDER)
        .filter(
            use ->
                lookUp.block().nodes().contains(use.node())
                    && use.node().end() < lookUp.node().end())
        // A bracket after the alias gives the columns other names.
        .filter(use -> wanted.test(use.node().token()) && use.isPreserved() && !use.next().is("("))
        .flatMap(use -> new Condition(use, lookUp, tables).join().stream())
        .findFirst();
  }

  private record Condition(TableUse table, TableUse lookUp, Tables tables) {
    Optional<KeyedJoin> join() {
      SqlNode keyword = lookUp.next();
      List<Equality> found = List.of();
      if (keyword.is("on")) {
        found = equalities(keyword.neighbours(1).takeWhile(node -> !endsCondition(node)).toList());
      } else if (keyword.is("using")
          && joinsTable()
          && !lookUp.node().neighbours(-1).limit(4).anyMatch(node -> node.is("asof"))) {
        found =
            keyword.at(1).children().stream()
                .filter(name -> has(table, name) && has(lookUp, name))
                .map(name -> new Equality(name.token().name(), name.token().name()))
                .toList();
      }
      return found.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new KeyedJoin(
                  table.node().token(),
                  found.stream().map(Equality::column).toList(),
                  found.stream().map(Equality::key).toList()));
    }

    /**
     * Whether the table is on the left side of the join itself. Behind a comma, or in a join that
     * is nested in another, a bare name means a nearer table's column.
     */
    private boolean joinsTable() {
      int open = 0;
      for (SqlNode node :
          table.node().neighbours(1).takeWhile(node -> !node.equals(lookUp.node())).toList()) {
        if (node.is(",")) {
          return false;
        }
        if (node.is("join")
            && node.neighbours(-1).limit(3).noneMatch(word -> word.is("natural"))
            && !node.at(-1).is("cross")) {
          open++;
        } else if (node.is("on", "using")) {
          open = Math.max(0, open - 1);
        }
      }
      return open == 1;
    }

    private static boolean endsCondition(SqlNode node) {
      return node.beginsClause()
          || node.is(",", ";")
          || TableUse.beginsJoin(node, "left", "inner", "cross", "natural", "asof", "semi", "anti");
    }

    /** The equalities among the operands of AND. */
    private List<Equality> equalities(List<SqlNode> nodes) {
      if (nodes.stream().anyMatch(node -> node.isKeyword("or", "case"))) {
        return List.of();
      }
      List<Equality> found = new ArrayList<>();
      List<SqlNode> operand = new ArrayList<>();
      boolean between = false;
      for (SqlNode node : nodes) {
        if (node.is("and") && !between) {
          found.addAll(operand(operand));
          operand.clear();
        } else {
          between = node.is("between") || (between && !node.is("and"));
          operand.add(node);
        }
      }
      found.addAll(operand(operand));
      return found;
    }

    private List<Equality> operand(List<SqlNode> nodes) {
      if (nodes.size() == 1 && nodes.get(0).is("(") && !nodes.get(0).isQuery()) {
        return equalities(nodes.get(0).children());
      }
      List<SqlNode> left = nodes.stream().takeWhile(node -> !node.is("=")).toList();
      List<SqlNode> right = nodes.stream().skip(left.size() + 1L).toList();
      return equality(left, right).or(() -> equality(right, left)).stream().toList();
    }

    private Optional<Equality> equality(List<SqlNode> column, List<SqlNode> key) {
      return column(column, table, lookUp)
          .flatMap(one -> column(key, lookUp, table).map(other -> new Equality(one, other)));
    }

    /** The column of {@code owner} that the nodes are. */
    private Optional<String> column(List<SqlNode> nodes, TableUse owner, TableUse other) {
      boolean own =
          nodes.size() == 1
              ? !has(other, nodes.get(0)) && (owner.equals(lookUp) || joinsTable())
              : nodes.size() == 3
                  && nodes.get(1).is(".")
                  && qualifier(nodes.get(0).token()).equals(alias(owner));
      return own && has(owner, nodes.get(nodes.size() - 1))
          ? Optional.of(nodes.get(nodes.size() - 1).token().name())
          : Optional.empty();
    }

    private String qualifier(Token token) {
      return token.kind() == Token.Kind.TEMPLATE ? tables.name(token) : token.name();
    }

    private String alias(TableUse use) {
      return use.alias().orElseGet(() -> tables.name(use.node().token()));
    }

    private boolean has(TableUse use, SqlNode name) {
      return name.token().isName() && tables.hasColumn(use.node().token(), name.token().name());
    }
  }
}
