package dev.accrete.run;

import dev.accrete.audit.SourceAudits;
import dev.accrete.engine.Lease;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.ModelState;
import dev.accrete.plan.StateNames;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.source.Sources;
import dev.accrete.sql.TableName;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds what the warehouse keeps for models, metrics and sources that the project no longer has.
 */
public final class Pruner {
  private final Workspace workspace;
  private final Context context;

  /** What a {@link Leftover} is. */
  public enum Kind {
    /** The table and the state of a model that has gone. */
    MODEL,
    /** The same where the project still reads that table, so that nothing is dropped. */
    MODEL_IN_USE,
    /** The metrics on a model's shelf. */
    SHELF,
    /** A table of keys or of uploaded rows, kept about an input that has gone. */
    INPUT_TABLE
  }

  /**
   * Something that could be dropped.
   *
   * @param name that of its model or source
   * @param table empty where only state is left to drop
   * @param history what of it cannot be computed again
   * @param spared why the model's table stays
   */
  public record Leftover(
      Kind kind,
      String stateKey,
      String name,
      Optional<TableName> table,
      Optional<String> history,
      Optional<String> spared) {}

  /** The project has no mistakes, or a broken model would pass for one that has gone. */
  public Pruner(Workspace workspace) {
    this.workspace = workspace;
    this.context = workspace.context();
  }

  /** The states of the models that have gone. */
  public List<ModelState> departed() {
    return context.keys().departed().stream()
        .map(context.ledger()::model)
        .filter(state -> state.live().isPresent() || context.ledger().hasCaptures(state.key()))
        .toList();
  }

  public List<Leftover> find() {
    List<Leftover> found = new ArrayList<>();
    departed().forEach(state -> found.add(leftover(state)));
    for (Model model : context.project().models().values()) {
      ModelState state = workspace.state(model);
      if (state.claim().isOf(context.project())
          && state.live().filter(build -> !build.aggregates().shelf().isEmpty()).isPresent()) {
        found.add(
            new Leftover(
                Kind.SHELF,
                state.key(),
                model.name().text(),
                Optional.empty(),
                Optional.of("the past of metrics that were taken out"),
                Optional.empty()));
      }
    }
    found.addAll(inputTables());
    return found;
  }

  private Leftover leftover(ModelState state) {
    Kind kind = Kind.MODEL;
    Optional<TableName> table = ownTable(state);
    Optional<String> spared = Optional.empty();
    Optional<Name> reader = table.flatMap(new DirectReads(context.project())::reader);
    if (reader.isPresent()) {
      kind = Kind.MODEL_IN_USE;
      spared = Optional.of(table.orElseThrow() + " is kept, since " + reader.get() + " reads it");
    } else if (state.live().isEmpty()) {
      table = Optional.of(names(state).captures());
    } else if (table.isEmpty() && workspace.exists(state.live().get().output())) {
      spared =
          Optional.of(
              state.live().get().output()
                  + " is left alone, since it is no longer the table that the model made");
    }
    return new Leftover(kind, state.key(), state.claim().model(), table, history(state), spared);
  }

  /** The model's table, if it stands as the model made it. */
  private Optional<TableName> ownTable(ModelState state) {
    return state
        .live()
        .filter(build -> Generations.stands(workspace, build))
        .map(Build::output)
        .filter(table -> Generations.maker(context, table, state.key()).isEmpty());
  }

  // The ledger's entries stay: a source that comes back needs the types that it had.
  private List<Leftover> inputTables() {
    Map<TableName, String> tables = new TreeMap<>(Comparator.comparing(TableName::name));
    tables.putAll(Sources.allTables(context));
    tables.putAll(SourceAudits.allTables(context));
    List<Leftover> found = new ArrayList<>();
    tables.forEach(
        (table, key) ->
            context
                .nameOf(key)
                .filter(name -> context.project().find(name).isEmpty() && workspace.exists(table))
                .map(
                    name ->
                        new Leftover(
                            Kind.INPUT_TABLE,
                            key,
                            name,
                            Optional.of(table),
                            Optional.empty(),
                            Optional.empty()))
                .ifPresent(found::add));
    return found;
  }

  /** Drops it, unless a run has changed its place in the ledger meanwhile. */
  public void drop(Leftover leftover) {
    if (leftover.kind() == Kind.INPUT_TABLE) {
      context.engine().commit(List.of(new Write.Drop(leftover.table().orElseThrow())));
      return;
    }
    Lease lease =
        context.engine().lock(leftover.stateKey(), Workspace.PATIENCE, context.reporter());
    try (lease) {
      context.ledger().refresh();
      ModelState state = context.ledger().model(leftover.stateKey());
      if (leftover.kind() == Kind.SHELF) {
        context.engine().atomically(() -> clearShelf(state));
      } else if (leftover.kind() == Kind.MODEL && context.keys().departed().contains(state.key())) {
        context.engine().atomically(() -> erase(state));
      }
    }
  }

  // The ledger forgets first. A run clears away the tables that a failure here would leave.
  private void clearShelf(ModelState state) {
    Build build = state.live().orElseThrow();
    List<Write> drops =
        build.aggregates().shelf().stream()
            .flatMap(shelved -> shelved.tables().stream())
            .distinct()
            .<Write>map(name -> new Write.Drop(new TableName(names(state).dataset(), name)))
            .toList();
    ModelState cleared =
        state.with(state.progress().with(build.with(build.aggregates().withShelf(List.of()))));
    context.ledger().commit(List.of(), cleared);
    context.ledger().commit(drops, cleared);
  }

  private void erase(ModelState state) {
    StateNames names = names(state);
    List<Write> drops = new ArrayList<>();
    state.progress().next().ifPresent(build -> drops.add(new Write.Drop(build.output())));
    ownTable(state).ifPresent(table -> drops.add(new Write.Drop(table)));
    context.engine().tables(names.dataset()).stream()
        .filter(
            name -> names.generationOf(name).isPresent() || name.equals(names.captures().name()))
        .sorted()
        .forEach(name -> drops.add(new Write.Drop(new TableName(names.dataset(), name))));
    context.ledger().erase(drops, state.key());
  }

  private Optional<String> history(ModelState state) {
    if (context.ledger().hasCaptures(state.key())) {
      return Optional.of("its captures");
    }
    Build build = state.live().orElseThrow();
    Set<String> models = new HashSet<>();
    departed().forEach(other -> models.add(other.claim().model()));
    for (String input : build.observed().tokens().keySet()) {
      if (context.project().find(input).isEmpty()
          && !models.contains(input)
          && !input.equals(ChangedDays.UNNAMED)) {
        return Optional.of("all days, since the project no longer has " + input);
      }
    }
    DaySet lost = new LostDays(workspace, build).lost();
    return lost.isEmpty() ? Optional.empty() : Optional.of(lost.span().describe());
  }

  private StateNames names(ModelState state) {
    return new StateNames(context.project().target().stateDataset(), state.key(), 0);
  }
}
