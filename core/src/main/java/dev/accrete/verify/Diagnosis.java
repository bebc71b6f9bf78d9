package dev.accrete.verify;

import dev.accrete.ledger.Build;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.project.Model;
import dev.accrete.project.Source;
import dev.accrete.project.StoredQuery;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Periods;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tells the differences that changed inputs account for from those that no run would look for. */
record Diagnosis(Subject subject) {
  /** {@code differing} is empty for a dimension, any of whose rows may rest on any day. */
  List<Remedy> remedies(DaySet differing) {
    ModelPlanner planner = subject.planner();
    Build build = subject.build();
    DaySet read =
        DaySet.between(
            DayRange.later(build.readFrom(), subject.plain().firstInReach()), build.readThrough());
    DaySet changed =
        planner.unwatched().isPresent()
            ? read
            : build
                .fingerprints()
                .differences(planner.fingerprints(read), read)
                .union(build.dirty());
    DaySet explained = planner.reach(changed).union(build.stale());
    List<Remedy> remedies = new ArrayList<>();
    DaySet withRows = build.fingerprints().days().intersect(read);
    Periods periods = planner.periods();
    DaySet unexplained =
        differing.isEmpty() && explained.isEmpty()
            ? withRows
            : periods.covering(differing).minus(periods.covering(explained));
    if (!unexplained.isEmpty() || explained.isEmpty()) {
      remedies.add(rewrite(unexplained, withRows));
    }
    if (!explained.isEmpty()) {
      remedies.add(new Remedy.Recheck(byDay()));
    }
    return remedies;
  }

  private List<String> byDay() {
    Model model = subject.planner().model();
    return Stream.concat(
            model instanceof StoredQuery table ? Stream.of(table.query()) : Stream.empty(),
            subject.context().project().upstream(model).sources().stream())
        .filter(Source::byDay)
        .map(source -> source.name().text())
        .toList();
  }

  // A backfill rewrites what the days with rows reach, so it has to begin and end with such days.
  private Remedy rewrite(DaySet days, DaySet withRows) {
    if (days.isEmpty() || withRows.isEmpty() || StoredQuery.isUndated(subject.planner().model())) {
      return new Remedy.Rebuild();
    }
    if (!days.minus(subject.planner().periods().covering(withRows.span())).isEmpty()
        && !subject.plain().hasLostDays()) {
      return new Remedy.Rebuild();
    }
    DaySet before = withRows.intersect(DaySet.through(days.first()));
    DaySet after = withRows.intersect(DaySet.from(days.last()));
    return new Remedy.Backfill(
        new DayRange(
            before.isEmpty() ? withRows.first() : before.last(),
            after.isEmpty() ? withRows.last() : after.first()));
  }
}
