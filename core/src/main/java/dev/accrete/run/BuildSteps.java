package dev.accrete.run;

import dev.accrete.execute.Script;
import dev.accrete.execute.Statement;
import dev.accrete.input.Context;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Progress;
import dev.accrete.plan.Audits;
import dev.accrete.plan.Batches;
import dev.accrete.plan.Job;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.Scope;
import dev.accrete.plan.SharedDays;
import dev.accrete.plan.Step;
import dev.accrete.relation.Relation;
import dev.accrete.rows.FanOut;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Turns a plan into the steps of a run. A daily run, a backfill and a repair differ in its days.
 */
record BuildSteps(ModelPlanner planner, RunPlan plan, SharedRows others) {
  // Up to this many periods, the state and the table change in one transaction.
  private static final int SMALL = 2;

  List<Step> steps() {
    Generations generations = plan.generations();
    Build build = plan.surveyed();
    Scope scope = plan.scope();
    DaySet touched = touched(build, plan.toRead());
    Optional<SharedDays> shared =
        touched.isEmpty()
            ? Optional.empty()
            : others.of(planner, plan.toRead().intersect(DaySet.from(touched.first())), scope);
    Job job =
        new Job(
            plan.progress(),
            build,
            generations.names(build),
            shared.map(scope::sharing).orElse(scope));
    Step begin = plan.isFresh() ? generations.start(job, plan.seed()) : job.note(build);
    LocalDate before = plan.progress().live().map(Build::builtThrough).orElse(DayRange.MIN);
    Step log = new Step.Log(before, job.through());
    if (!plan.hasWork()) {
      List<Step> steps = new ArrayList<>(List.of(begin, job.then(this::auditStored)));
      if (plan.lastRunFailed()) {
        steps.add(log);
      }
      return Step.concat(steps, job.then(generations::tidy));
    }
    List<DaySet> batches =
        Batches.byRows(plan.toRead(), plan.rowCounts().rows(), job.scope().batchRows());
    long total = plan.toRead().intersect(plan.rowCounts().days()).size();
    List<Step> work = new ArrayList<>();
    batches.forEach(batch -> work.add(job.then(now -> read(now, batch, total))));
    work.add(job.then(planner::publish));
    work.add(
        job.then(
            now ->
                List.of(
                    now.note(now.build().written(DaySet.through(now.through()), now.through())))));
    if (!plan.isLive()) {
      work.add(job.then(generations::swap));
    }
    work.add(log);
    work.add(job.then(generations::tidy));
    boolean small = batches.size() <= 1 && planner.periods().count(plan.toWrite()) <= SMALL;
    List<Step> steps = new ArrayList<>(List.of(begin));
    // Ahead of the transaction, whose rollback would take them from the other models.
    shared
        .filter(days -> !others.stages().has(days.staged()))
        .ifPresent(
            days -> {
              steps.addAll(fanOuts(planner, days.days()));
              steps.add(
                  new Step.Share(
                      "Read " + days.days().describe() + " for all models with these rows",
                      days.staged()));
            });
    steps.add(small ? new Step.Together(work) : new Step.Round(progress -> work));
    return Step.concat(steps, job.then(this::auditStored));
  }

  private List<Step> auditStored(Job job) {
    return Audits.ofStored(
        plan.newAudits(),
        planner.rows().dialect(),
        new Relation.Scan(job.build().output(), "stored", planner.columns()));
  }

  /** Those of some days that have rows, or may have state. */
  private DaySet touched(Build build, DaySet days) {
    return days.intersect(
        plan.rowCounts().days().union(build.fingerprints().days()).union(build.dirty()));
  }

  private List<Step> read(Job job, DaySet batch, long total) {
    Build build = job.build();
    DaySet withRows = plan.rowCounts().days();
    DaySet touched = touched(build, batch);
    List<Step> steps = new ArrayList<>();
    if (!touched.isEmpty()) {
      // Days before the first row need no place in any statement.
      DaySet days = batch.intersect(DaySet.from(touched.first()));
      steps.add(new Step.Read(DaySet.NONE, total));
      steps.add(job.note(build.seeing(batch.minus(days), job.scope().tokens())));
      steps.add(job.then(now -> absorb(planner, now, days)));
      steps.add(new Step.Read(days.intersect(withRows), total));
    }
    steps.add(
        job.then(
            now -> {
              Build done = now.build().read(batch, now.build().fingerprints());
              return List.of(now.note(done.seeing(batch, now.scope().tokens())));
            }));
    return steps;
  }

  private static List<Step> absorb(ModelPlanner planner, Job job, DaySet days) {
    List<Step> steps =
        new ArrayList<>(job.scope().shared().isPresent() ? List.of() : fanOuts(planner, days));
    steps.addAll(planner.absorb(job, days));
    return steps;
  }

  private static List<Step> fanOuts(ModelPlanner planner, DaySet days) {
    List<Step> steps = new ArrayList<>();
    for (FanOut fanOut : planner.rows().fanOuts(days)) {
      steps.add(
          Step.check(
              "Look for a row that the join " + fanOut.join().name() + " repeats",
              fanOut.found(),
              found -> List.of(Step.refuse("Show it", fanOut.shown(), fanOut::message))));
    }
    return steps;
  }

  /** The statements for the day after a model's last, as if it had rows. */
  static List<Statement> ofOneDay(Workspace workspace, ModelPlanner planner, LocalDate day) {
    Context context = workspace.context();
    Generations generations = new Generations(workspace, planner, context.state(planner.model()));
    Build build = workspace.current(planner.model()).orElseGet(generations::fresh);
    Scope scope =
        new Scope(
            day,
            DaySet.NONE,
            true,
            Map.of(),
            new TreeMap<>(Map.of(day, 1L)),
            Long.MAX_VALUE / 4,
            context.dialect().rewrites(),
            Optional.empty());
    Job job = new Job(Progress.of(build), build, generations.names(build), scope);
    List<Step> steps = absorb(planner, job, DaySet.between(day, day));
    return Script.of(
        context.dialect(), job.progress(), Step.concat(steps, job.then(planner::publish)));
  }
}
