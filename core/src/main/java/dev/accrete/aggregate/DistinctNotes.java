package dev.accrete.aggregate;

import static dev.accrete.relation.Sql.TRUE;
import static dev.accrete.relation.Sql.cast;

import dev.accrete.engine.Rows;
import dev.accrete.engine.TableSpec;
import dev.accrete.input.Tally;
import dev.accrete.ledger.Aggregates;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.plan.Batches;
import dev.accrete.plan.Change;
import dev.accrete.plan.Job;
import dev.accrete.plan.Step;
import dev.accrete.plan.Update;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the {@link DistinctValues} of a model's exact distinct counts. */
public record DistinctNotes(Store store) implements AggregateState {
  private static final int DAYS_BETWEEN_LAST_DAYS = 16;
  // The last days stay so far behind the days that change, since a late row among them has them
  // found anew in all of history.
  private static final int OPEN_DAYS = 7;

  private List<DistinctValues> counts() {
    return store.layout().distincts().stream()
        .map(count -> new DistinctValues(store, count))
        .toList();
  }

  @Override
  public List<TableSpec> tables(Grain partitions) {
    return counts().stream()
        .flatMap(
            count ->
                Stream.of(
                    Store.byDay(count.present(), partitions),
                    Store.byDay(count.notes(), partitions),
                    Store.spec(count.seen())))
        .toList();
  }

  /** Replaces the values of the days, and mends the notes that have been taken. */
  @Override
  public Update absorb(Job job, Update given, DayScan scan) {
    Aggregates.Notes notes = job.build().aggregates().notes();
    Fingerprints prints = job.build().fingerprints();
    DaySet past = scan.days().intersect(DaySet.upTo(notes.through()));
    // Where much has changed, taking the later notes again is cheaper than mending them.
    boolean mend =
        !past.isEmpty()
            && 4 * prints.rows(past.span())
                < prints.rows(DaySet.between(past.first(), notes.through()));
    Update update = given;
    for (DistinctValues count : counts()) {
      Relation presence = count.presence(scan);
      update =
          update.writing(Change.replace(count.present().table(), "day", scan.days(), presence));
      if (mend) {
        update = mended(job, update, count, presence, past);
      }
    }
    if (past.isEmpty()) {
      return update;
    }
    LocalDate seen = notes.lastDaysThrough();
    Aggregates.Notes untouched =
        new Aggregates.Notes(
            DayRange.clamp(past.first().minusDays(1)),
            seen.isBefore(past.first()) ? seen : DayRange.MIN);
    return update.aggregates(
        state -> state.with(untouched), state -> state.with(mend ? notes : untouched));
  }

  private static Update mended(
      Job job, Update update, DistinctValues count, Relation presence, DaySet past) {
    Relation.Staged moved = count.moved(presence, past).staged("moved");
    Relation.Staged delta = count.delta(job, presence, moved, past).staged("delta");
    Update notes =
        update
            .staging("Find the values that came or went", moved)
            .staging("Work out how their notes change", delta)
            .writing(new Change.Append(count.notes().table(), delta));
    DaySet seen = DaySet.upTo(job.build().aggregates().notes().lastDaysThrough());
    Relation last =
        DistinctValues.lastDays(
            DistinctValues.among(DistinctValues.on(count.present(), seen), moved));
    return seen.contains(past.first())
        ? notes.writing(new Change.ReplaceKeys(count.seen().table(), List.of("x"), moved, last))
        : notes;
  }

  /** Takes the notes of all days that have been read. */
  @Override
  public List<Step> catchUp(Job job) {
    Build build = job.build();
    DaySet open =
        DaySet.between(build.aggregates().notes().through().plusDays(1), build.readThrough());
    if (counts().isEmpty()) {
      return List.of();
    }
    // Each value may be sorted once for each level.
    long limit =
        4 * job.scope().batchRows() / Math.max(2, store.layout().grouping().levels().size());
    List<DaySet> batches = Batches.byRows(open, build.fingerprints().counts(), limit);
    if (batches.size() <= 1) {
      return notes(job, batches);
    }
    Relation values =
        Relation.union(
            counts().stream()
                .map(count -> DistinctValues.on(count.present(), open).keep("day"))
                .toList());
    return List.of(
        new Step.Ask(
            "Count each day's distinct values; where there are few, more days are noted at a time",
            values.group(values.col("day"), Sql.COUNT.as("n")),
            new Rows(),
            days -> {
              Tally tally = new Tally();
              days.rows().forEach(day -> tally.add(day, 0));
              return notes(job, Batches.byRows(open, tally.rowCounts().rows(), limit));
            }));
  }

  private List<Step> notes(Job job, List<DaySet> batches) {
    return batches.stream()
        .flatMap(
            batch -> Stream.of(job.then(now -> note(now, batch)), job.then(this::storeLastDays)))
        .toList();
  }

  private List<Step> note(Job job, DaySet days) {
    Build build = job.build();
    List<Change> writes =
        counts().stream()
            .map(
                count -> Change.replace(count.notes().table(), "day", days, count.notes(job, days)))
            .toList();
    Build noted = with(build, days.last(), build.aggregates().notes().lastDaysThrough());
    return List.of(job.commit("Note when each distinct value last appeared", writes, build, noted));
  }

  /**
   * Stores each value's last day now and then. In between, the few days since are read beside it,
   * so that a daily run rewrites nothing and still does not look through all of history.
   */
  private List<Step> storeLastDays(Job job) {
    Build build = job.build();
    Aggregates.Notes notes = build.aggregates().notes();
    LocalDate changing =
        build.stale().isEmpty()
            ? notes.through()
            : DayRange.earlier(notes.through(), build.stale().first());
    LocalDate target = DayRange.clamp(changing.minusDays(OPEN_DAYS));
    DaySet since = DaySet.between(notes.lastDaysThrough().plusDays(1), target);
    long rows = build.fingerprints().rows(since);
    long limit = job.scope().batchRows();
    if (since.isEmpty()) {
      return List.of();
    }
    if (rows < limit
        && (rows < limit / DAYS_BETWEEN_LAST_DAYS
            || since.intersect(build.fingerprints().days()).size() < DAYS_BETWEEN_LAST_DAYS)) {
      return List.of();
    }
    String purpose = "Store the last day of each distinct value";
    List<Step> steps = new ArrayList<>();
    List<Change> writes = new ArrayList<>();
    for (DistinctValues count : counts()) {
      Relation last = DistinctValues.lastDays(count.history(job, target));
      if (notes.lastDaysThrough().isAfter(DayRange.MIN)) {
        Relation.Staged staged = last.staged("seen");
        steps.add(new Step.Stage(purpose, staged));
        last = staged;
      }
      writes.add(new Change.Replace(count.seen().table(), TRUE, last));
    }
    LocalDate through = notes.through();
    steps.add(
        job.commit(
            purpose, writes, with(build, through, DayRange.MIN), with(build, through, target)));
    return steps;
  }

  private static Build with(Build build, LocalDate noted, LocalDate lastDays) {
    return build.with(build.aggregates().with(new Aggregates.Notes(noted, lastDays)));
  }

  @Override
  public Update inherit(Update given, Inheritance from) {
    Update update = given;
    LocalDate noted = DayRange.earlier(from.old().notes().through(), given.after().readThrough());
    for (DistinctValues count : counts()) {
      Column value = count.value();
      Optional<Aggregates.Shelved> donor =
          from.take(count.count().key(), count.presentPart(), List.of(value));
      if (donor.isEmpty()) {
        continue;
      }
      DistinctValues old = new DistinctValues(from.store(donor.get().generation()), count.count());
      Relation present = DistinctValues.on(old.present(), from.days());
      update =
          update.writing(
              new Change.Append(
                  count.present().table(),
                  present.select(
                      present.cols("day", "leaf"), cast(present.col("x"), value.type()).as("x"))));
      // The shelf has only the values, and notes may have been taken under another collation.
      if (donor.get().generation() == from.generation() && !value.type().isCollated()) {
        update =
            update.writing(
                new Change.Append(
                    count.notes().table(), DistinctValues.on(old.notes(), from.days())));
      } else {
        noted = DayRange.MIN;
      }
    }
    LocalDate through = noted;
    return update.both(build -> with(build, through, DayRange.MIN));
  }
}
