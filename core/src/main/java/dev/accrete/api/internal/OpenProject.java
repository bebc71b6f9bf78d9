package dev.accrete.api.internal;

import dev.accrete.diff.ModelDiff;
import dev.accrete.diff.RunDiff;
import dev.accrete.diff.TargetDiff;
import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.engine.Engines;
import dev.accrete.engine.RowSink;
import dev.accrete.error.Problem;
import dev.accrete.error.Reporter;
import dev.accrete.execute.Statement;
import dev.accrete.input.Readiness;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Ledger;
import dev.accrete.plan.Kept;
import dev.accrete.project.Model;
import dev.accrete.project.Project;
import dev.accrete.project.Selection;
import dev.accrete.project.Selectors;
import dev.accrete.query.Answer;
import dev.accrete.query.Question;
import dev.accrete.rules.Rules;
import dev.accrete.run.Deferral;
import dev.accrete.run.Exporter;
import dev.accrete.run.ModelReport;
import dev.accrete.run.ModelStatus;
import dev.accrete.run.Pruner;
import dev.accrete.run.Report;
import dev.accrete.run.Request;
import dev.accrete.run.Runner;
import dev.accrete.run.Workspace;
import dev.accrete.sql.Column;
import dev.accrete.sql.TableName;
import dev.accrete.time.DayRange;
import dev.accrete.unittest.TestResult;
import dev.accrete.unittest.UnitTests;
import dev.accrete.verify.PlainQuery;
import dev.accrete.verify.Verdict;
import dev.accrete.verify.Verifier;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A project that is connected to its target, and all that can be asked of it. */
public final class OpenProject implements AutoCloseable {
  /**
   * Opens a unit test's project for writing, with a day in place of the clock's if one is given.
   */
  public interface Opener {
    OpenProject open(Project project, Optional<LocalDate> today, Reporter reporter);
  }

  /** A model that the warehouse has and the project no longer does. */
  public record RemovedModel(
      String name, Optional<TableName> table, Optional<LocalDate> builtThrough) {}

  /** The tables that one target lends to a run on another. They outlast its connection. */
  public static final class Deferred {
    private final Deferral deferral;

    private Deferred(Deferral deferral) {
      this.deferral = deferral;
    }
  }

  /** The tables of one target, to compare another's with. They outlast its connection. */
  public static final class TargetTables {
    private final TargetDiff tables;

    private TargetTables(TargetDiff tables) {
      this.tables = tables;
    }
  }

  private final Workspace workspace;
  private boolean borrowing;

  private OpenProject(Workspace workspace) {
    this.workspace = workspace;
  }

  /** {@code today} stands in for the clock. */
  public static OpenProject open(
      Project project, Access access, Optional<LocalDate> today, Reporter reporter) {
    return new OpenProject(Workspace.open(project, access, today, reporter));
  }

  /** Opens for reading, and waits at most {@code patience} for a warehouse that is held. */
  public static OpenProject within(Duration patience, Project project, Optional<LocalDate> today) {
    return new OpenProject(Workspace.open(project, Access.READ, today, Reporter.SILENT, patience));
  }

  /**
   * Starts the embedded engine and sets up the ledger's codecs. It may run beside the other calls.
   *
   * @return what stops that engine, if no project has used it
   */
  public static Runnable preload() {
    Runnable release = Engines.provider(Engines.DEFAULT).preload();
    Ledger.preload();
    return release;
  }

  /** Runs the tests that are named, and those of the models that {@code models} selects. */
  public static void test(
      Project project,
      Selectors selectors,
      Function<Selectors, Selection> models,
      Opener opener,
      Reporter reporter,
      Consumer<TestResult> results) {
    UnitTests tests =
        new UnitTests(
            project,
            (scratch, day, hearer) -> opener.open(scratch, day, hearer).workspace,
            reporter);
    tests.select(selectors, models).forEach(test -> results.accept(tests.run(test)));
  }

  public List<Problem> check() {
    return workspace.check();
  }

  public Report plan(Request request) {
    return new Runner(workspace).plan(request);
  }

  /** The query that defines each planned model's table, by the model's name. */
  public Map<String, String> plainQueries(Report plan) {
    Map<String, String> queries = new HashMap<>();
    for (ModelReport model : plan.models()) {
      if (model.preview().isPresent()) {
        LocalDate through = model.builtThrough().orElse(DayRange.MIN);
        queries.put(model.name(), PlainQuery.of(workspace, model.model(), through));
      }
    }
    return queries;
  }

  public Report run(Request request) {
    Report report = new Runner(workspace).run(request);
    // A trial on borrowed tables must not replace the files that readers of the lender rely on.
    return borrowing ? report : new Exporter(workspace).after(report);
  }

  public List<Verdict> verify(
      Selectors models, Optional<LocalDate> from, Optional<LocalDate> through) {
    return new Verifier(workspace).verify(models, from, through);
  }

  /** What the request's run would do to the periods of some days. It changes nothing. */
  public List<ModelDiff> diff(Request request, DayRange days) {
    return new RunDiff(workspace, days).of(request);
  }

  public TargetTables baseline(Selectors selectors) {
    return new TargetTables(new TargetDiff(workspace, selectors));
  }

  public List<ModelDiff> diff(TargetTables baseline, DayRange days) {
    return baseline.tables.with(workspace, days);
  }

  /** Lends the models that the selected ones read to the same project on another target. */
  public Deferred lend(Project borrower, Selectors selectors) {
    return new Deferred(new Deferral(workspace, borrower, selectors));
  }

  /** Reads the lent tables in place of its own from here on, and gives the models left to build. */
  public Selectors borrow(Deferred deferred) {
    borrowing = true;
    return deferred.deferral.into(workspace);
  }

  public Answer answer(Question question) {
    return Answer.to(workspace, question);
  }

  public void fetch(Answer answer, RowSink sink) {
    answer.fetch(workspace, sink);
  }

  public void sql(String text, RowSink sink) {
    workspace.sql(text, sink);
  }

  /** The mistakes that can be found without an engine, beyond the loader's. */
  public static List<Problem> checkOffline(Project project) {
    return Rules.check(project);
  }

  public Selection select(Selectors selectors) {
    return workspace.select(selectors);
  }

  public ModelStatus status(String model) {
    return ModelStatus.of(workspace, workspace.model(model));
  }

  public Readiness readiness(String sourceOrModel) {
    return workspace.input(sourceOrModel).readiness();
  }

  public List<Column> columns(String source) {
    return workspace.input(source).columns();
  }

  public List<Column> columns(Model model) {
    return workspace.planner(model).columns();
  }

  public List<Kept> kept(Model model) {
    return workspace.planner(model).kept();
  }

  /** The SQL that builds a day. */
  public List<Statement> statements(Model model, LocalDate day) {
    return new Runner(workspace).explain(model, day);
  }

  public KeyVersions dimension(String name) {
    return new KeyVersions(workspace, name);
  }

  public List<RemovedModel> removedModels() {
    return new Pruner(workspace)
        .departed().stream()
            .map(
                state ->
                    new RemovedModel(
                        state.claim().model(),
                        state.live().map(Build::output),
                        state.live().map(Build::builtThrough).filter(DayRange.MIN::isBefore)))
            .toList();
  }

  public List<Pruner.Leftover> leftovers() {
    return new Pruner(workspace).find();
  }

  public void drop(Pruner.Leftover leftover) {
    new Pruner(workspace).drop(leftover);
  }

  /** Stops the running statement. Another thread calls it. */
  public void cancel() {
    workspace.cancel();
  }

  @Override
  public void close() {
    workspace.close();
  }
}
