package dev.accrete.aggregate;

import static dev.accrete.relation.Sql.TRUE;
import static dev.accrete.relation.Sql.call;
import static dev.accrete.relation.Sql.date;
import static dev.accrete.relation.Sql.number;
import static dev.accrete.relation.Sql.sum;

import dev.accrete.plan.Job;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Over;
import dev.accrete.relation.Relation;
import dev.accrete.sql.Rewrite;
import dev.accrete.time.DaySet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Pairs each appearance (day, leaf, x) of a value with the one before, in every group, giving rows
 * (day, gid, previous, n).
 */
record AppearancePairs(Job job, Store store, Relation appearances) {
  /** The pairs of the appearances on some days, which are the last. */
  Relation from(DaySet days) {
    return paired(List.of(), rows -> number(1), rows -> rows.col("day").ge(date(days.first())));
  }

  /** The pairs within each value of the column {@code side}, which is their weight. */
  Relation bySide() {
    return paired(List.of("side"), rows -> rows.col("side"), rows -> TRUE);
  }

  private Relation paired(
      List<String> apart, Function<Relation, Expr> weight, Function<Relation, Expr> wanted) {
    Optional<SettledKeys> settled =
        job.uses(Rewrite.SETTLED_VALUES) ? SettledKeys.of(store) : Optional.empty();
    Store.Identified placed =
        settled
            .map(keys -> keys.place(appearances))
            .orElseGet(
                () -> {
                  Relation joined = store.byGroup(appearances);
                  return new Store.Identified(joined, store.gid(joined));
                });
    Relation rows =
        placed
            .rows()
            .select(appearances.cols("day", "x"), placed.id().as("gid"), appearances.cols(apart))
            .named("in_groups", "The values in their groups");
    // The value comes first, since it tells most rows apart and so shortens the sort.
    Over order =
        Over.partition(rows.refs(Stream.concat(Stream.of("x", "gid"), apart.stream()).toList()))
            .orderBy(rows.col("day"));
    Relation pairs =
        rows.extend(order.of(call("LAG", rows.col("day"))).as("previous"))
            .named("pairs", "Each appearance, and the one before");
    // A value that is in two leaves of a group on one day follows itself there.
    Expr previous = pairs.col("previous");
    Relation counted =
        pairs.where(wanted.apply(pairs)).where(previous.isNull().or(previous.lt(pairs.col("day"))));
    Output link = pairs.cols("day", "gid", "previous");
    return settled
        .map(
            keys ->
                keys.spread(
                    counted
                        .group(link, sum(weight.apply(pairs)).as("n"))
                        .named("counted", "The pairs, counted")))
        .orElseGet(() -> counted.select(link, weight.apply(pairs).as("n")))
        .named("linked", "The pairs that count");
  }
}
