package dev.accrete.run;

import dev.accrete.cumulative.CumulativePlanner;
import dev.accrete.dimension.DimensionPlanner;
import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineProvider;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Engines;
import dev.accrete.engine.RowSink;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Problem;
import dev.accrete.error.ProjectException;
import dev.accrete.error.Reporter;
import dev.accrete.error.Suggestions;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Inputs;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Ledger;
import dev.accrete.ledger.ModelState;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.project.Cumulative;
import dev.accrete.project.Definition;
import dev.accrete.project.Dimension;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.Selection;
import dev.accrete.project.Selectors;
import dev.accrete.project.Source;
import dev.accrete.project.StoredQuery;
import dev.accrete.project.Upstream;
import dev.accrete.project.View;
import dev.accrete.source.Sources;
import dev.accrete.sql.Column;
import dev.accrete.sql.TableName;
import dev.accrete.table.TablePlanner;
import dev.accrete.view.ViewPlanner;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A project opened on its target: its sources as inputs, and its models bound to their types. */
public final class Workspace implements Inputs, AutoCloseable {
  /** How long a run waits for another. */
  static final Duration PATIENCE = Duration.ofMinutes(30);

  private final Context context;
  private final LookUps lookUps;
  private final Map<String, Input> inputs = new HashMap<>();
  private final Map<String, Input> substitutes = new HashMap<>();
  private final Map<String, ModelPlanner> planners = new HashMap<>();
  private final Map<String, AccreteException> refusals = new HashMap<>();
  private final Map<String, ModelInput.Forecast> forecasts = new HashMap<>();

  private Optional<Connections> others = Optional.empty();
  private boolean foreseeing;

  private Workspace(Context context) {
    this.context = context;
    this.lookUps = new LookUps(context);
  }

  /** Connects to the project's target. {@code today} stands in for the clock. */
  public static Workspace open(
      Project project, EngineSettings.Access access, Optional<LocalDate> today, Reporter reporter) {
    return open(project, access, today, reporter, PATIENCE);
  }

  /** Connects, waiting at most {@code patience} for a warehouse that another process holds. */
  public static Workspace open(
      Project project,
      EngineSettings.Access access,
      Optional<LocalDate> today,
      Reporter reporter,
      Duration patience) {
    EngineSettings settings = project.settings(access, patience, reporter);
    EngineProvider provider = Engines.provider(project.target().engine());
    Workspace workspace = over(provider.open(settings), project, access, today, reporter);
    if (!workspace.context.engine().isSoleWriter()) {
      Optional<LocalDate> day = Optional.of(workspace.context.today());
      workspace.others =
          Optional.of(
              new Connections(
                  project.target().threads(),
                  () -> over(provider.open(settings), project, access, day, reporter)));
    }
    return workspace;
  }

  /** Takes over an open engine, and closes it in the end. */
  public static Workspace over(
      Engine engine,
      Project project,
      EngineSettings.Access access,
      Optional<LocalDate> today,
      Reporter reporter) {
    try {
      Ledger ledger = new Ledger(engine, project.target().stateDataset());
      return new Workspace(
          new Context(
              project,
              engine,
              ledger,
              access,
              today.orElseGet(() -> LocalDate.now(project.zone())),
              reporter));
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  public Context context() {
    return context;
  }

  @Override
  public Input input(String name) {
    Definition definition = definition(name);
    String key = definition.name().key();
    Input input = substitutes.getOrDefault(key, inputs.get(key));
    if (input == null) {
      input =
          definition instanceof Source source
              ? Sources.open(source, context, this)
              : new ModelInput(this, (Model) definition, Optional.ofNullable(forecasts.get(key)));
      inputs.put(key, input);
    }
    return input;
  }

  // No source has a table's name, so its query is kept among the inputs under a longer one.
  private Input query(StoredQuery table) {
    return inputs.computeIfAbsent(
        table.name().key() + "/sql", key -> Sources.open(table.query(), context, this));
  }

  /** Lets readers see this input in place of the project's own of that name. */
  public void substitute(Input input) {
    substitutes.put(Name.key(input.name()), input);
  }

  boolean isSubstituted(Model model) {
    return substitutes.containsKey(model.name().key());
  }

  void restore(Input substitute) {
    substitutes.remove(Name.key(substitute.name()));
  }

  /** Binds a variant of a model, which stands for it from here on. */
  public ModelPlanner redefine(Model model) {
    ModelPlanner planner = bind(model);
    planners.put(model.name().key(), planner);
    return planner;
  }

  public Selection select(Selectors selectors) {
    return selectors.in(context.project(), model -> ModelStatus.isChanged(this, model));
  }

  /** The table that a model has been built in, under whichever definition. */
  public Optional<TableName> table(Model model) {
    return state(model).live().map(Build::output).filter(this::exists);
  }

  List<Column> columns(TableName table) {
    return context.engine().describe("SELECT * FROM " + context.dialect().table(table));
  }

  /** The model of a name that a user gave. */
  public Model model(String name) {
    Map<String, Model> models = context.project().models();
    Model model = models.get(Name.key(name));
    if (model == null) {
      boolean source = context.project().sources().containsKey(Name.key(name));
      throw AccreteException.invalid(
          source
              ? name + " is a source, not a model"
              : "there is no model '" + name + "'" + Suggestions.didYouMean(name, models.keySet()));
    }
    return model;
  }

  /** Binds a model, which finds the mistakes in its SQL. */
  public ModelPlanner planner(Model model) {
    String key = model.name().key();
    AccreteException refusal = refusals.get(key);
    if (refusal != null) {
      throw refusal;
    }
    ModelPlanner planner = planners.get(key);
    if (planner == null) {
      try {
        planner = bind(model);
      } catch (ProjectException e) {
        refusals.put(key, e);
        throw e;
      }
      planners.put(key, planner);
    }
    return planner;
  }

  public ModelState state(Model model) {
    return context.state(model);
  }

  /** The build whose table stands under the model's present definition, if there is one. */
  public Optional<Build> current(Model model) {
    return state(model)
        .live()
        .filter(
            build ->
                build.signature().equals(planner(model).signature()) && exists(build.output()));
  }

  /** Every mistake that the loader cannot see: in columns, in SQL, and against the rules. */
  public List<Problem> check() {
    return new ProjectCheck(this).problems();
  }

  /** Runs a user's SQL, in which {@code {{name}}} is a source or a model's table as it stands. */
  public void sql(String text, RowSink sink) {
    context.engine().query(new AdHocSql(this).fill(text), sink);
  }

  /** Stops the running statements. Another thread calls it. */
  public void cancel() {
    context.engine().cancel();
    others.ifPresent(Connections::cancel);
  }

  /** Does the same work on up to so many connections at once, as far as the target has threads. */
  void sideBySide(int wanted, Consumer<Workspace> work) {
    // Another connection would not see what stands in for an input here.
    others
        .filter(all -> substitutes.isEmpty())
        .ifPresentOrElse(all -> all.each(this, wanted, work), () -> work.accept(this));
  }

  LookUps lookUps() {
    return lookUps;
  }

  boolean exists(TableName table) {
    return context.ledger().tables().has(table);
  }

  /** Lets readers see what a model has become. */
  void refresh() {
    inputs
        .values()
        .removeIf(
            input ->
                !upstream(input.definition()).models().isEmpty()
                    || input.definition() instanceof Model);
  }

  /** Lets a plan's later models see what an earlier one would become. */
  void forecast(Model model, ModelInput.Forecast forecast) {
    forecasts.put(model.name().key(), forecast);
    refresh();
  }

  /** Whether a plan has work for a model that this one reads. */
  boolean awaitsWork(Model model) {
    return upstream(model).models().stream()
        .map(other -> forecasts.get(other.name().key()))
        .anyMatch(f -> f != null && !f.changed().isEmpty());
  }

  /** Does work that runs no query, with the models' tables as a plan would have left them. */
  <T> T asForecast(Supplier<T> work) {
    foreseeing = true;
    try {
      return work.get();
    } finally {
      foreseeing = false;
    }
  }

  boolean isForeseeing() {
    return foreseeing;
  }

  void forgetForecasts() {
    forecasts.clear();
    refresh();
  }

  Upstream upstream(Definition definition) {
    return context.project().upstream(definition);
  }

  Definition definition(String name) {
    Project project = context.project();
    return project
        .find(name)
        .orElseThrow(
            () ->
                AccreteException.invalid(
                    "there is no source or model '"
                        + name
                        + "'"
                        + Suggestions.didYouMean(
                            name,
                            Stream.concat(
                                    project.sources().keySet().stream(),
                                    project.models().keySet().stream())
                                .toList())));
  }

  private ModelPlanner bind(Model model) {
    ModelPlanner planner;
    if (model instanceof View view) {
      planner = new ViewPlanner(context, view, this);
    } else if (model instanceof StoredQuery table) {
      planner = new TablePlanner(context, table, this, () -> query(table));
    } else if (model instanceof Cumulative cumulative) {
      planner = new CumulativePlanner(context, cumulative, this);
    } else {
      planner = new DimensionPlanner(context, (Dimension) model, this);
    }
    for (Source source : upstream(model).sources()) {
      source
          .retentionDays()
          .ifPresent(days -> planner.requireRetention(source.name().text(), days));
    }
    return planner;
  }

  @Override
  public void close() {
    context.engine().close();
  }
}
