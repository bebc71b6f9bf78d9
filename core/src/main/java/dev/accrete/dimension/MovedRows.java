package dev.accrete.dimension;

import dev.accrete.engine.Row;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Signature;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.StateNames;
import dev.accrete.project.Dimension;
import dev.accrete.project.Source;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.TableName;
import dev.accrete.time.DaySet;
import java.util.List;
import java.util.Map;

/**
 * Notices an overwritten table that is read as a log of changes, where each update would erase the
 * version before it. Such a table has one row for each key, both before and after a row moves to a
 * later time. A log that has two for any key is never suspected.
 */
final class MovedRows {
  private final Context context;
  private final KeyHistory keyHistory;
  private final Dimension model;
  private final Attributes attributes;
  private final Readings readings;
  private final Signature signature;

  MovedRows(Readings readings, KeyHistory keyHistory, Signature signature) {
    this.context = readings.context();
    this.keyHistory = keyHistory;
    this.model = readings.model();
    this.attributes = readings.attributes();
    this.readings = readings;
    this.signature = signature;
  }

  void check(ModelPlanner.Loss loss) {
    // Type 1 shows no earlier version, and so loses none.
    boolean showsHistory = model.type() != Dimension.Shape.TYPE_1;
    if (model.input() == Dimension.Feed.CHANGES
        && showsHistory
        && loss == ModelPlanner.Loss.REFUSED
        && readings.rows().base().definition() instanceof Source) {
      context
          .state(model)
          .live()
          .filter(build -> build.signature().rows().equals(signature.rows()))
          .ifPresent(this::check);
    }
  }

  private void check(Build build) {
    Input base = readings.rows().base();
    Relation.Scan history = keyHistory.table(StateNames.of(context, model, build.generation()));
    TableName table = history.table();
    DaySet changed = base.tokens().differences(build.seen(model.baseTable().key()));
    DaySet left = changed.intersect(build.fingerprints().days());
    if (!base.tokens().isKnown() && model.filters().isEmpty()) {
      left = shrunk(build, base);
    }

    if (left.isEmpty()
        || !context.engine().tables(table.dataset()).contains(table.name())
        || repeatsAKey(history)) {
      return;
    }
    DaySet days = changed.intersect(DaySet.from(left.first())).coarse();
    Relation now = readings.distinct(days).named("present", "The rows of those days");
    Relation others = history.where(Sql.not(Dates.on(history.col("read_on"), days)));
    if (!repeatsAKey(
        now.select(now.cols(attributes.keys()))
            .union(others.select(history.cols(attributes.keys()))))) {
      Relation inReach = history.where(Dates.on(history.col("read_on"), kept(base)));
      context.query(firstMoved(inReach, now)).rows().forEach(this::report);
    }
  }

  // A row that retention has taken has not moved, and its version stays.
  private static DaySet kept(Input base) {
    DaySet days = base.rowCounts().days();
    return base.definition() instanceof Source source && !days.isEmpty()
        ? source
            .oldestKept(days.last())
            .map(day -> DaySet.ALL.minus(DaySet.through(day)))
            .orElse(DaySet.ALL)
        : DaySet.ALL;
  }

  // Where metadata says nothing, counts spare a scan on every run.
  private static DaySet shrunk(Build build, Input base) {
    return DaySet.of(
        build.fingerprints().counts().entrySet().stream()
            .filter(day -> day.getValue() > base.rowCounts().rows().getOrDefault(day.getKey(), 0L))
            .map(Map.Entry::getKey)
            .toList());
  }

  private boolean repeatsAKey(Relation rows) {
    return !context
        .query(rows.groupHaving(rows.cols(attributes.keys()), Sql.COUNT.gt(1)).any())
        .isEmpty();
  }

  /** A key whose row has moved, one with other values if there is any. */
  private Relation firstMoved(Relation earlier, Relation later) {
    List<String> state = Attributes.concat(attributes.values(), List.of("is_deletion"));
    return earlier
        .join(later, Sql.sameKey(earlier, later, attributes.keys()))
        .where(later.col("valid_from").gt(earlier.col("valid_from")))
        .select(
            earlier.cols(attributes.keys()),
            earlier.col("valid_from").as("moved_from"),
            later.col("valid_from").as("moved_to"),
            Sql.sameKey(earlier, later, state).as("is_same"))
        .first(1, Attributes.concat(List.of("is_same", "moved_from"), attributes.keys()));
  }

  private void report(Row row) {
    int time = model.key().size();
    String finding =
        model.baseTable()
            + " has one row for each key, and that of "
            + Readings.describe(row, model.key(), 0)
            + " has moved from "
            + row.text(time)
            + " to "
            + row.text(time + 1);
    String remedy = "If the table is overwritten in place, use 'input: current'";
    if (row.bool(time + 2)) {
      // The values are the same, so it may well be a corrected time.
      context
          .reporter()
          .warning(model.name() + ": " + finding + ", so its version now begins later. " + remedy);
      return;
    }
    throw AccreteException.failed(
        finding
            + " with other values, which would erase its earlier version. "
            + remedy
            + ", which keeps every version from then on; it begins with the table as it is now, "
            + "so first copy the dimension's table if you need what that holds. "
            + "If the row was a correction, pass --allow-loss.");
  }
}
