package dev.accrete.aggregate;

import static dev.accrete.relation.Sql.COUNT;
import static dev.accrete.relation.Sql.TRUE;
import static dev.accrete.relation.Sql.date;
import static dev.accrete.relation.Sql.integer;
import static dev.accrete.relation.Sql.max;
import static dev.accrete.relation.Sql.min;
import static dev.accrete.relation.Sql.number;
import static dev.accrete.relation.Sql.sum;

import dev.accrete.ledger.Aggregates;
import dev.accrete.metric.DistinctCount;
import dev.accrete.plan.Job;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.sql.Column;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.List;

/**
 * The tables of one exact distinct count, and the queries between them. A value counts in a range
 * of days at its first appearance there: the one whose previous appearance is before the range. So
 * counts of appearances by (group, day, previous day) answer any range by a sum.
 */
public record DistinctValues(Store store, DistinctCount count) {
  Column value() {
    return new Column("x", count.value().value().type());
  }

  String presentPart() {
    return "present_" + count.value().stem();
  }

  /** The values that each leaf had on each day. */
  Relation.Scan present() {
    return store.byDayAndLeaf(presentPart(), List.of(value()));
  }

  /** The last day of each value in each leaf, up to some day. */
  Relation.Scan seen() {
    return store.byDayAndLeaf("seen_" + count.value().stem(), List.of(value()));
  }

  /** How many values appeared in a group on a day, by the day of their previous appearance. */
  public Relation.Scan notes() {
    return store.table(
        "notes_" + count.value().stem(),
        "d",
        List.of(
            store.column("day", TypeKind.DATE),
            store.column("gid", TypeKind.INTEGER),
            store.column("previous", TypeKind.DATE),
            store.column("n", TypeKind.INTEGER)));
  }

  /** The rows that {@link #present} is to have for the scanned days. */
  Relation presence(DayScan scan) {
    Relation values = scan.values();
    Expr value = values.col(count.value().column());
    Store.Identified found = store.leaves(values.where(value.isNotNull()));
    Output row = Output.of(values.col("day"), found.id().as("leaf"), value.as("x"));
    Relation rows = found.rows().select(row);
    // With one distinct count, the scan already has each value once.
    return store.layout().distincts().size() > 1 ? rows.group(rows.all()) : rows;
  }

  /** The notes of consecutive days, given the values of these and all earlier days. */
  Relation notes(Job job, DaySet days) {
    Relation fresh = on(present(), days).named("fresh", "The values of " + days.describe());
    Relation earlier =
        among(history(job, days.first().minusDays(1)), fresh)
            .named("earlier", "When they were in each leaf before");
    AppearancePairs pairs =
        new AppearancePairs(
            job, store, fresh.union(lastDays(earlier)).named("appearances", "Both together"));
    return total(pairs.from(days), TRUE);
  }

  /** Appearances through a day, among which is the last of each value in each leaf. */
  Relation history(Job job, LocalDate through) {
    LocalDate seen = job.build().aggregates().notes().lastDaysThrough();
    return seen.equals(DayRange.MIN)
        ? on(present(), DaySet.through(through))
        : on(present(), DaySet.between(seen.plusDays(1), through)).union(seen());
  }

  /** The values that came or went on the days. */
  Relation moved(Relation presence, DaySet days) {
    Relation sides =
        on(present(), days)
            .union(on(presence, days))
            .named("sides", "The days' values, before and after");
    Relation lone =
        sides.groupHaving(sides.all(), COUNT.eq(1)).named("lone", "Those on one side only");
    return lone.group(lone.col("x"));
  }

  /** The notes of the moved values as they are to be, less those that they had. */
  Relation delta(Job job, Relation presence, Relation moved, DaySet days) {
    Aggregates.Notes noted = job.build().aggregates().notes();
    Relation all =
        noted.lastDaysThrough().isBefore(days.first())
            ? history(job, noted.through())
            : on(present(), DaySet.through(noted.through()));
    Relation history =
        among(all, moved).named("history", "The appearances of the values that came or went");
    Expr day = history.col("day");
    Relation neighbours =
        Relation.union(
                List.of(
                    lastDays(history.where(day.lt(date(days.first())))),
                    perValue(history.where(day.gt(date(days.last()))), min(day)),
                    on(history, days.span().minus(days))))
            .named("neighbours", "Those next to the changed days");
    Relation sides =
        Relation.values(List.of("side"), List.of(List.of(number(-1)), List.of(number(1))));
    Relation appearances =
        Relation.union(
                List.of(
                    neighbours.crossJoin(sides).extend(),
                    on(history, days).extend(number(-1).as("side")),
                    among(on(presence, days), moved).extend(number(1).as("side"))))
            .named("appearances", "The past as it was (-1) and as it is (1)");
    Relation linked = new AppearancePairs(job, store, appearances).bySide();
    return total(linked, sum(linked.col("n")).ne(0));
  }

  private static Relation total(Relation linked, Expr having) {
    return linked.groupHaving(
        linked.cols("day", "gid", "previous"), having, integer(sum(linked.col("n"))).as("n"));
  }

  static Relation on(Relation appearances, DaySet days) {
    return appearances.where(Dates.on(appearances.col("day"), days));
  }

  static Relation among(Relation appearances, Relation values) {
    return appearances.where(appearances.col("x").in(values.keep("x")));
  }

  static Relation lastDays(Relation appearances) {
    return perValue(appearances, max(appearances.col("day")));
  }

  private static Relation perValue(Relation appearances, Expr day) {
    Output by = appearances.cols("leaf", "x");
    return appearances.group(List.of(by.values()), TRUE, day.as("day"), by);
  }
}
