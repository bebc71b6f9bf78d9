package dev.accrete.verify;

import dev.accrete.engine.EngineException;
import dev.accrete.error.AccreteException;
import dev.accrete.ledger.Build;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Definition;
import dev.accrete.project.Dimension;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Rule;
import dev.accrete.project.Selection;
import dev.accrete.project.Selectors;
import dev.accrete.project.StoredQuery;
import dev.accrete.run.BatchSize;
import dev.accrete.run.LostDays;
import dev.accrete.run.Workspace;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Computes tables again the plain way and compares them with what is stored. It uses no state, and
 * changes nothing.
 */
public final class Verifier {
  private static final long BATCH_ROWS = 8_000_000;

  private final Workspace workspace;
  private final long batchRows;

  public Verifier(Workspace workspace) {
    this(workspace, BATCH_ROWS);
  }

  /** {@code batchRows} is about how many rows one statement takes on. */
  public Verifier(Workspace workspace, long batchRows) {
    this.workspace = workspace;
    this.batchRows = batchRows;
  }

  /**
   * Checks the periods that hold any day between the two, in the named models (none stands for all)
   * and in those that they read.
   */
  public List<Verdict> verify(
      List<String> names, Optional<LocalDate> from, Optional<LocalDate> through) {
    return verify(Selectors.of(names), from, through);
  }

  /** The selected models, and those that they read unless they are excluded. */
  public List<Verdict> verify(
      Selectors selectors, Optional<LocalDate> from, Optional<LocalDate> through) {
    DayRange days = new DayRange(from.orElse(DayRange.MIN), through.orElse(DayRange.MAX));
    if (days.size() <= 0) {
      throw AccreteException.invalid(
          "--from " + days.first() + " is after --through " + days.last());
    }
    Set<String> wanted = new HashSet<>();
    Selection selection = workspace.select(selectors);
    selection.onlyModels().forEach(model -> wanted.addAll(lineage(workspace, model)));
    selection.excluded().forEach(model -> wanted.remove(model.name().key()));
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    for (Model model : workspace.context().project().models().values()) {
      if (wanted.contains(model.name().key())) {
        Set<String> inputs = lineage(workspace, model);
        Optional<Verdict> blocker =
            verdicts.values().stream()
                .filter(
                    v ->
                        v.outcome() == Verdict.Outcome.UNCHECKED
                            && inputs.contains(v.model().name().key()))
                .findFirst();
        verdicts.put(
            model.name().key(),
            blocker
                .map(
                    input ->
                        unchecked(
                            model, "it reads " + input.name() + ", which could not be checked"))
                .orElseGet(() -> workspace.context().trust().doubting(() -> verify(model, days))));
      }
    }
    return List.copyOf(verdicts.values());
  }

  /** The keys of a definition and of all that it reads, however indirectly. */
  static Set<String> lineage(Workspace workspace, Definition definition) {
    Set<String> keys = new HashSet<>();
    Deque<Name> open = new ArrayDeque<>(List.of(definition.name()));
    while (!open.isEmpty()) {
      Definition next = workspace.context().project().find(open.pop().text()).orElseThrow();
      if (keys.add(next.name().key())) {
        open.addAll(next.reads());
      }
    }
    return keys;
  }

  private Verdict verify(Model model, DayRange days) {
    ModelPlanner planner = workspace.planner(model);
    Optional<Build> build = workspace.current(model);
    if (build.isEmpty()) {
      String why =
          workspace
              .state(model)
              .live()
              .map(
                  live ->
                      live.signature().equals(planner.signature())
                          ? "its table is missing"
                          : "its definition has changed since it was built")
              .orElse("it has not been built");
      return unchecked(model, why + "; build it with: accrete run " + model.name());
    }
    try {
      // Of rows that tie under a unique key, the recomputation would take any.
      workspace.context().project().upstream(model).sources().stream()
          .filter(source -> source.uniqueKey().isPresent())
          .forEach(source -> workspace.input(source.name().text()).tokens());
    } catch (EngineException e) {
      throw e;
    } catch (AccreteException e) {
      return unchecked(model, e.message());
    }
    Subject subject =
        new Subject(
            workspace.context(),
            planner,
            build.get(),
            new LostDays(workspace, model, build),
            days,
            BatchSize.of(
                workspace.context(),
                planner,
                () -> DaySet.between(days.first(), days.last()),
                batchRows));
    Findings findings = new Findings();
    try (Evaluator engine = new Evaluator(workspace.context().engine())) {
      if (build.get().builtThrough().equals(DayRange.MIN)) {
        findings.note("no day has been built yet");
      } else if (model instanceof StoredQuery table) {
        new TableCheck(subject, table, engine, findings).run();
      } else if (model instanceof Aggregation aggregation) {
        new AggregationCheck(subject, aggregation, engine, findings).run();
      } else {
        new DimensionCheck(subject, (Dimension) model, engine, findings).run();
      }
    } catch (EngineException e) {
      if (!e.aboutStatement()) {
        throw e;
      }
      return unchecked(model, "its plain recomputation failed: " + e.message());
    }
    if (!build.get().stale().union(build.get().dirty()).isEmpty()) {
      findings.note("a run was cut short, and the next one finishes its work");
    }
    if (findings.count() > 0) {
      model.allow().stream()
          .filter(rule -> rule == Rule.CLOCK || rule == Rule.RANDOM || rule == Rule.UNORDERED)
          .sorted()
          .forEach(
              rule ->
                  findings.note(
                      "it allows '"
                          + rule.label()
                          + "', so its SQL may give other values each time"));
    }
    return findings.verdict(subject);
  }

  private static Verdict unchecked(Model model, String why) {
    return new Verdict(model, Verdict.Outcome.UNCHECKED, 0, 0, List.of(), List.of(why), List.of());
  }
}
