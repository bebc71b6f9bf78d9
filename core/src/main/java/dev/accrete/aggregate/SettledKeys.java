package dev.accrete.aggregate;

import static dev.accrete.relation.Sql.cases;
import static dev.accrete.relation.Sql.integer;
import static dev.accrete.relation.Sql.max;
import static dev.accrete.relation.Sql.min;
import static dev.accrete.relation.Sql.number;
import static dev.accrete.relation.Sql.orZero;
import static dev.accrete.relation.Sql.when;

import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The rewrite {@link Rewrite#SETTLED_VALUES}. A user who stays in one city appears on the same days
 * in that city as in all cities. So a value is paired only in the groups that keep each key in
 * which it never varies, and the counts of those pairs are handed on to the groups that differ from
 * them in just such keys.
 *
 * <p>A set of keys is a number with a bit for each.
 */
record SettledKeys(Store store) {
  // A group's id and a set of keys share one integer.
  private static final int MOST_KEYS = 16;

  /**
   * Empty unless each level is still one with settled keys added, which hidden totals can spoil.
   */
  static Optional<SettledKeys> of(Store store) {
    Grouping grouping = store.layout().grouping();
    if (!grouping.rollsUp() || grouping.keys().size() > MOST_KEYS) {
      return Optional.empty();
    }
    SettledKeys keys = new SettledKeys(store);
    Set<Long> levels =
        grouping.levels().stream().map(SettledKeys::bits).collect(Collectors.toSet());
    return Optional.of(keys)
        .filter(
            any ->
                keys.narrowest().stream()
                    .allMatch(
                        narrow ->
                            levels.stream()
                                .allMatch(level -> levels.contains(level | keys.bits(narrow)))));
  }

  /**
   * The appearances in the groups where they are paired, under ids that tell their settled keys
   * too.
   */
  Store.Identified place(Relation appearances) {
    Relation groups = store.groups();
    List<Integer> narrowest = narrowest();
    Relation ids =
        groups
            .group(
                groups.col("leaf"),
                Output.each(
                    narrowest,
                    level ->
                        max(when(groups.col("level").eq(level), groups.col("gid")))
                            .as("id_" + level)))
            .named("leaf_ids", "Each leaf's value of each key, as the id of a group");
    Expr unvarying =
        narrowest.stream()
            .map(
                level -> {
                  Expr id = ids.col("id_" + level);
                  return cases(min(id).eq(max(id)), number(bits(level)), number(0));
                })
            .reduce(Expr::bitOr)
            .orElseThrow();
    Relation values =
        appearances
            .join(ids, ids.col("leaf").eq(appearances.col("leaf")))
            .group(appearances.col("x"), unvarying.as("keys"))
            .named("settled", "The keys in which each value never varies");
    Expr settled = orZero(values.col("keys"));
    Relation rows =
        store.byGroup(appearances.leftJoin(values, values.col("x").eq(appearances.col("x"))));
    return new Store.Identified(
        rows.where(kept(groups).bitAnd(settled).eq(settled)),
        Sql.shiftLeft(groups.col("gid"), number(width())).plus(settled));
  }

  /** Rows (day, gid, previous, n) under such ids, once for each group that they stand for. */
  Relation spread(Relation counts) {
    Relation own = store.groups();
    Relation other = own.as("wider");
    Expr id = counts.col("gid");
    Expr settled = id.bitAnd(number((1L << width()) - 1));
    return counts
        .join(own, own.col("gid").eq(Sql.shiftRight(id, number(width()))).and(store.isName()))
        .join(other, other.col("leaf").eq(own.col("leaf")))
        .where(kept(other).bitOr(settled).eq(kept(own)))
        .select(counts.col("day"), other.col("gid"), counts.cols("previous", "n"));
  }

  /** For each key that some level drops, the level with the fewest keys that keeps it. */
  private List<Integer> narrowest() {
    List<Set<Integer>> levels = store.layout().grouping().levels();
    return IntStream.range(0, width())
        .filter(key -> !levels.stream().allMatch(level -> level.contains(key)))
        .mapToObj(
            key ->
                levels.stream()
                    .filter(level -> level.contains(key))
                    .min(Comparator.comparing(Set::size))
                    .orElseThrow())
        .map(levels::indexOf)
        .distinct()
        .toList();
  }

  /** The keys that a row of the groups keeps. */
  private Expr kept(Relation groups) {
    return integer(
        IntStream.range(0, width())
            .mapToObj(
                key -> cases(groups.col(Grouping.allColumn(key)), number(0), number(1L << key)))
            .reduce(Expr::plus)
            .orElseThrow());
  }

  private long bits(int level) {
    return bits(store.layout().grouping().levels().get(level));
  }

  private static long bits(Set<Integer> keys) {
    return keys.stream().mapToLong(key -> 1L << key).sum();
  }

  private int width() {
    return store.layout().grouping().keys().size();
  }
}
