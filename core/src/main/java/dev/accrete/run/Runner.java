package dev.accrete.run;

import dev.accrete.audit.SourceAudits;
import dev.accrete.execute.Statement;
import dev.accrete.input.Input;
import dev.accrete.project.Model;
import dev.accrete.project.Selection;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Builds, or plans, the selected models in order. One's failure stops only those that read it. */
public final class Runner {
  private final Workspace workspace;

  public Runner(Workspace workspace) {
    this.workspace = workspace;
  }

  public Report run(Request request) {
    Selection selection = workspace.select(request.selectors());
    Schedule schedule = schedule(request, selection);
    workspace.sideBySide(
        schedule.tasks().size(),
        each -> new Runner(each).work(request, selection, schedule, ModelRun::run));
    return schedule.report();
  }

  /** Changes nothing. */
  public Report plan(Request request) {
    try {
      Selection selection = workspace.select(request.selectors());
      Schedule schedule = schedule(request, selection);
      work(request, selection, schedule, ModelRun::plan);
      return schedule.report();
    } finally {
      workspace.forgetForecasts();
    }
  }

  /** The statements with which a model would take in and write one day that has rows. */
  public List<Statement> explain(Model model, LocalDate day) {
    return BuildSteps.ofOneDay(workspace, workspace.planner(model), day);
  }

  /** The models that a request would take in hand, in the order of building. */
  public List<Model> models(Request request) {
    return select(request, workspace.select(request.selectors())).keySet().stream()
        .map(workspace::model)
        .toList();
  }

  private Schedule schedule(Request request, Selection selection) {
    List<Schedule.Task> tasks = new ArrayList<>();
    select(request, selection)
        .forEach(
            (key, own) -> {
              Model model = workspace.model(key);
              tasks.add(new Schedule.Task(model, own, workspace.upstream(model).models()));
            });
    return new Schedule(tasks);
  }

  /** One thread's share of the work, on this runner's connection. */
  private void work(
      Request request,
      Selection selection,
      Schedule schedule,
      Function<ModelRun, ModelReport> action) {
    SourceAudits audits =
        new SourceAudits(
            workspace.context(),
            workspace,
            request.has(Request.Option.RECHECK) || request.has(Request.Option.FULL)
                ? DaySet.ALL
                : request.forced(),
            Workspace.PATIENCE);
    // What is left out is read as it stands.
    List<Input> standing =
        schedule.tasks().stream()
            .flatMap(task -> task.inputs().stream())
            .distinct()
            .filter(
                input -> selection.excluded().contains(input) && !workspace.isSubstituted(input))
            .<Input>map(input -> StandingTable.of(workspace, input))
            .toList();
    standing.forEach(workspace::substitute);
    try (SharedRows shared =
        new SharedRows(workspace, schedule.tasks().stream().map(Schedule.Task::model).toList())) {
      Function<Schedule.Task, ModelReport> one =
          task -> {
            ModelRun run = new ModelRun(workspace, task.model(), task.request(), audits, shared);
            Supplier<ModelReport> work = () -> action.apply(run);
            ModelReport report =
                schedule
                    .blocker(task)
                    .map(run::skip)
                    .orElseGet(
                        () ->
                            request.has(Request.Option.RECHECK)
                                ? workspace.context().trust().doubting(work)
                                : work.get());
            shared.finished(task.model());
            return report;
          };
      workspace.context().ledger().tables().remembering(() -> schedule.work(one));
    } finally {
      standing.forEach(workspace::restore);
    }
  }

  /** The named models, what they read and, for a backfill, what reads them; each with its part. */
  private Map<String, Request> select(Request request, Selection selection) {
    List<Model> all = new ArrayList<>(workspace.context().project().models().values());
    all.removeAll(selection.excluded());
    Set<String> named = new HashSet<>();
    selection.onlyModels().forEach(model -> named.add(model.name().key()));
    Set<String> needed = new HashSet<>(named);
    addInputs(all, needed);
    Set<String> readers = new HashSet<>(needed);
    if (request.again().isPresent()) {
      for (Model model : all) {
        if (workspace.state(model).live().isPresent()
            && workspace.upstream(model).models().stream()
                .anyMatch(input -> readers.contains(input.name().key()))) {
          readers.add(model.name().key());
        }
      }
      addInputs(all, readers);
    }
    Map<String, Request> selected = new LinkedHashMap<>();
    for (Model model : all) {
      String key = model.name().key();
      if (needed.contains(key)) {
        selected.put(key, named.contains(key) ? request : request.without(Request.Option.FULL));
      } else if (readers.contains(key)) {
        selected.put(key, request.repairOnly());
      }
    }
    return selected;
  }

  private void addInputs(List<Model> all, Set<String> keys) {
    for (int i = all.size() - 1; i >= 0; i--) {
      if (keys.contains(all.get(i).name().key())) {
        workspace.upstream(all.get(i)).models().forEach(input -> keys.add(input.name().key()));
      }
    }
  }
}
