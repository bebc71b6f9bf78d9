package dev.accrete.run;

import dev.accrete.audit.SourceAudits;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.Lease;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Problem;
import dev.accrete.error.Secrets;
import dev.accrete.execute.Executor;
import dev.accrete.execute.Price;
import dev.accrete.execute.Script;
import dev.accrete.execute.Statement;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Scans;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.ModelState;
import dev.accrete.ledger.Progress;
import dev.accrete.ledger.RunRecord;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.Step;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.rows.Attempts;
import dev.accrete.rows.Suspect;
import dev.accrete.rules.Rules;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs, or plans, one model. */
final class ModelRun {
  private final Workspace workspace;
  private final Context context;
  private final Model model;
  private final Request request;
  private final SourceAudits audits;
  private final SharedRows shared;
  private final Instant started = Instant.now();

  ModelRun(
      Workspace workspace, Model model, Request request, SourceAudits audits, SharedRows shared) {
    this.shared = shared;
    this.audits = audits;
    this.workspace = workspace;
    this.context = workspace.context();
    this.model = model;
    this.request = request;
  }

  ModelReport skip(Model blocker) {
    return idle(
        ModelReport.Outcome.SKIPPED,
        List.of("it reads " + blocker.name() + ", which was not built"),
        Optional.empty());
  }

  ModelReport plan() {
    OptionalLong billed = context.engine().billedBytes();
    try {
      ModelPlanner planner = bind();
      new Ownership(workspace, planner).check(request);
      // An input that the plan has yet to build cannot be judged by its rows.
      if (!workspace.awaitsWork(model)) {
        planner.foresee(loss());
      }
      RunPlan plan =
          counted(
              new RunPlan(workspace, planner, request, workspace.state(model)).take(),
              planner,
              workspace.state(model));
      plan.warnings().forEach(warning -> context.reporter().warning(model.name() + ": " + warning));
      plan.generations().requireOwnTable();
      DaySet read = plan.toRead().intersect(plan.rowCounts().days());
      DaySet written = plan.toWrite();
      List<Step> steps = workspace.asForecast(() -> steps(planner, plan));
      Progress progress = plan.progress();
      // A run searches for changes as this plan has done.
      OptionalLong bytes =
          billed.stream()
              .map(before -> context.engine().billedBytes().orElseThrow() - before)
              .map(spent -> spent + workspace.asForecast(() -> Price.of(context, progress, steps)))
              .filter(all -> all > 0)
              .findFirst();
      List<Statement> script =
          workspace.asForecast(() -> Script.of(context.engine(), progress, steps, shared.stages()));
      ModelReport.Preview preview =
          new ModelReport.Preview(planner.kept(), script, bytes, !workspace.awaitsWork(model));
      workspace.forecast(model, new ModelInput.Forecast(plan.through(), written));
      return report(
          plan,
          ModelReport.Outcome.PLANNED,
          read.size(),
          planner.periods().count(written),
          Optional.of(preview));
    } catch (AccreteException e) {
      return idle(ModelReport.Outcome.FAILED, List.of(), Optional.of(e));
    }
  }

  private List<Step> steps(ModelPlanner planner, RunPlan plan) {
    Progress progress = plan.progress();
    List<Step> steps =
        new ArrayList<>(
            List.of(
                new Step.Commit(
                    "Capture the table",
                    planner.preparation(),
                    progress,
                    progress,
                    progress,
                    DaySet.NONE)));
    steps.addAll(new BuildSteps(planner, plan, shared).steps());
    return steps;
  }

  ModelReport run() {
    try {
      ModelPlanner planner = bind();
      while (true) {
        String key = context.keys().of(model);
        Lease lease = context.engine().lock(key, Workspace.PATIENCE, context.reporter());
        try (lease) {
          if (!context.engine().isSoleWriter()) {
            refresh();
          }
          // Another project may have taken the key meanwhile.
          if (key.equals(context.keys().of(model))) {
            return locked(planner);
          }
        }
      }
    } catch (AccreteException e) {
      return idle(ModelReport.Outcome.FAILED, List.of(), Optional.of(e));
    } finally {
      workspace.refresh();
    }
  }

  /** Sees what other runs have done. A model that needs a table also sees who has made one. */
  private void refresh() {
    if (workspace.current(model).isPresent()) {
      context
          .ledger()
          .refreshFor(
              Stream.concat(Stream.of(model), workspace.upstream(model).models().stream())
                  .map(context.keys()::of)
                  .collect(Collectors.toSet()));
    } else {
      context.ledger().refresh();
    }
    workspace.refresh();
  }

  /** The plan, or else one for which all days have been counted, if it needs them to be. */
  private RunPlan counted(RunPlan plan, ModelPlanner planner, ModelState state) {
    if (!plan.readsUncounted()) {
      return plan;
    }
    context.trust().recount(workspace.upstream(model).sources());
    return new RunPlan(workspace, planner, request, state).take();
  }

  private long daysScanned(Scans scans) {
    return workspace.planner(model).rows().bases().stream()
        .mapToLong(base -> daysScanned(base, scans))
        .max()
        .orElseThrow();
  }

  /** On how many days rows were read: of the base table, or of a dated input behind it if more. */
  private long daysScanned(Input input, Scans scans) {
    DaySet days = scans.of(input.name());
    long own =
        days.isEmpty() || input.time().isEmpty()
            ? 0
            : days.intersect(input.rowCounts().days()).size();
    List<Name> behind =
        input.definition() instanceof Source source
            ? source.queried(context.project().lexicon())
            : List.of();
    return behind.stream()
        .mapToLong(name -> daysScanned(workspace.input(name.text()), scans))
        .reduce(own, Math::max);
  }

  private ModelPlanner.Loss loss() {
    return request.has(Request.Option.ALLOW_LOSS)
        ? ModelPlanner.Loss.ALLOWED
        : ModelPlanner.Loss.REFUSED;
  }

  private ModelPlanner bind() {
    List<Problem> problems = new ArrayList<>(Rules.check(context.project(), model));
    Attempts.Attempt<ModelPlanner> planner =
        Attempts.attempt(problems, () -> workspace.planner(model));
    Attempts.raise(problems);
    return planner.result();
  }

  private ModelReport locked(ModelPlanner planner) {
    Supplier<DaySet> suspected = () -> DaySet.ALL;
    try {
      new Ownership(workspace, planner).check(request).claim();
      workspace.upstream(model).sources().forEach(audits::require);
      ModelState state = workspace.state(model);
      Executor executor =
          new Executor(context, model, state, planner.periods(), started, shared.stages());
      planner.prepare(loss(), executor::run);
      RunPlan first = new RunPlan(workspace, planner, request, state);
      suspected = first::searched;
      RunPlan plan = counted(first.take(), planner, state);
      plan.warnings().forEach(warning -> context.reporter().warning(model.name() + ": " + warning));
      suspected = () -> plan.underWay(executor.read());
      plan.generations().requireOwnTable();
      executor.run(new BuildSteps(planner, plan, shared).steps());
      return report(
          plan,
          ModelReport.Outcome.BUILT,
          executor.daysRead(),
          executor.periodsWritten(),
          Optional.empty());
    } catch (AccreteException e) {
      AccreteException failure =
          e instanceof EngineException refusal && refusal.aboutStatement()
              ? blame(planner, suspected.get(), refusal)
              : e;
      logFailure(failure);
      throw failure;
    }
  }

  /** Runs the user's SQL piece by piece, to name the one that the engine failed on. */
  private AccreteException blame(ModelPlanner planner, DaySet days, EngineException refusal) {
    List<Suspect> suspects =
        new ArrayList<>(planner.rows().suspects(days, planner.fingerprinted()));
    suspects.addAll(planner.suspects(days));
    for (Suspect suspect : suspects) {
      try {
        context.query(suspect.query());
      } catch (EngineException e) {
        return e.aboutStatement()
            ? new AccreteException(
                AccreteException.Kind.FAILED,
                suspect.at() + ": " + suspect.what() + ": " + e.message(),
                refusal)
            : refusal;
      }
    }
    return refusal;
  }

  private void logFailure(AccreteException failure) {
    try {
      context.ledger().refresh();
      ModelState state = workspace.state(model);
      if (state.live().isEmpty()) {
        state = state.with(context.keys().claim(model));
      } else if (state.claim().namesAProject() && !state.claim().isOf(context.project())) {
        return;
      }
      Secrets secrets = new Secrets();
      secrets.hide(context.project().secrets());
      RunRecord run = RunRecord.failed(started, secrets.mask(failure.message()));
      context.ledger().commit(List.of(), state.logged(run));
    } catch (AccreteException e) {
      // The first failure is the one to show.
      failure.addSuppressed(e);
    }
  }

  private ModelReport report(
      RunPlan plan,
      ModelReport.Outcome worked,
      long daysRead,
      long periodsWritten,
      Optional<ModelReport.Preview> preview) {

    return new ModelReport(
        model,
        plan.hasWork() ? worked : ModelReport.Outcome.UP_TO_DATE,
        Optional.of(plan.through()).filter(DayRange.MIN::isBefore),
        daysRead,
        daysScanned(context.scans().take()),
        periodsWritten,
        plan.reasons(),
        plan.heldBy(),
        request.through().isPresent() && plan.heldBy().isPresent(),
        Optional.empty(),
        preview);
  }

  private ModelReport idle(
      ModelReport.Outcome outcome, List<String> reasons, Optional<AccreteException> failure) {
    context.scans().take();
    Optional<LocalDate> through =
        workspace.state(model).live().map(Build::builtThrough).filter(DayRange.MIN::isBefore);
    return new ModelReport(
        model,
        outcome,
        through,
        0,
        0,
        0,
        reasons,
        Optional.empty(),
        false,
        failure,
        Optional.empty());
  }
}
