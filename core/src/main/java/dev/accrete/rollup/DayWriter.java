package dev.accrete.rollup;

import dev.accrete.aggregate.AggregateState;
import dev.accrete.aggregate.DayScan;
import dev.accrete.ledger.Aggregates;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.plan.Job;
import dev.accrete.plan.Step;
import dev.accrete.plan.Update;
import dev.accrete.time.DaySet;
import dev.accrete.time.Window;
import java.util.List;

/** Replaces the state of some days from one scan, and outdates the periods that they reach. */
record DayWriter(RollupPlanner planner, Job job) {
  List<Step> steps(DaySet days) {
    DayScan scan = DayScan.of(job, planner.store(job), days);
    DaySet written = DaySet.through(job.build().promised());
    DaySet widest = planner.reach(days).intersect(written);
    DaySet near = RollupPlanner.reach(days, planner.nearExtents()).intersect(written);
    // Enrichments and filled gaps only go on into later periods if they have changed themselves.
    return scan.then(
        job,
        prints ->
            scan.warnOfTwoValues(
                ambiguous ->
                    ambiguous || widest.equals(near)
                        ? replace(scan, prints, widest)
                        : List.of(
                            new Step.Ask(
                                "Look for a group or a tracked value that has come or gone",
                                scan.otherOutline(),
                                Step.assume(1L),
                                other -> replace(scan, prints, other.isEmpty() ? near : widest)))));
  }

  private List<Step> replace(DayScan scan, Fingerprints prints, DaySet stale) {
    Aggregates before = job.build().aggregates();
    Update update =
        Update.of(
            job.build()
                .outdated(stale)
                .with(
                    before
                        .with(planner.contents())
                        .checkpointOutdated(
                            Window.reach(scan.days(), planner.windowColumns().windows()))));
    for (AggregateState state : planner.states(scan.store())) {
      update = state.absorb(job, update, scan);
    }
    return Step.concat(update.stages(), job.absorb(scan.days(), prints, update));
  }
}
