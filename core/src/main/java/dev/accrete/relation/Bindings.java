package dev.accrete.relation;

import dev.accrete.sql.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the columns that a node uses and its input lacks. Each is a fault in Accrete. */
final class Bindings {
  private Bindings() {}

  static void check(List<Relation> sources, Output outputs) {
    check(sources, outputs.values());
  }

  static void check(List<Relation> sources, List<Expr> values) {
    Map<String, Set<String>> bound = new HashMap<>();
    sources.forEach(
        source -> bound.put(source.alias(), Set.copyOf(Column.names(source.columns()))));
    Deque<Expr> open = new ArrayDeque<>(values);
    while (!open.isEmpty()) {
      Expr value = open.pop();
      if (value instanceof Expr.Ref ref
          && !bound.getOrDefault(ref.alias(), Set.of()).contains(ref.name())) {
        throw new IllegalArgumentException(
            "the column " + ref.alias() + "." + ref.name() + " is not among " + bound);
      }
      open.addAll(value.operands());
    }
  }

  static void checkJoin(Relation left, Relation right, Expr condition) {
    if (right.sources().size() > 1) {
      throw new IllegalArgumentException("the right side of a join is a join");
    }
    if (left.sources().stream().anyMatch(source -> source.alias().equals(right.alias()))) {
      throw new IllegalArgumentException("both sides of a join are called " + right.alias());
    }
    check(Stream.concat(left.sources().stream(), Stream.of(right)).toList(), List.of(condition));
  }

  /** A union goes by position, so a column in another place would be taken for another. */
  static void checkAlignment(List<Relation> branches) {
    if (branches.stream().map(branch -> branch.columns().size()).distinct().count() != 1) {
      throw new IllegalArgumentException("the branches of a union have other numbers of columns");
    }
    List<String> first = Column.names(branches.get(0).columns());
    for (Relation branch : branches) {
      List<String> names = Column.names(branch.columns());
      if (!names.equals(first) && names.containsAll(first)) {
        throw new IllegalArgumentException("a union has both " + first + " and " + names);
      }
    }
  }
}
