package dev.accrete.run;

import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Input;
import dev.accrete.input.Readiness;
import dev.accrete.input.RowCountCache;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Definition;
import dev.accrete.project.Model;
import dev.accrete.rows.Snapshots;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.Typed;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Periods;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A model's table as an input. Until it is built as now defined, it has no rows. */
final class ModelInput implements Input, Snapshots {
  /** Where a plan would take a model, and the days whose periods it would write. */
  record Forecast(LocalDate through, DaySet changed) {}

  private final Workspace workspace;
  private final Dialect dialect;
  private final Model model;
  private final Optional<Forecast> forecast;
  private boolean looked;
  private Optional<Build> build = Optional.empty();
  private @Nullable DailyRowCounts rowCounts;

  ModelInput(Workspace workspace, Model model, Optional<Forecast> forecast) {
    this.workspace = workspace;
    this.dialect = workspace.context().dialect();
    this.model = model;
    this.forecast = forecast;
  }

  /** As one build has left it, whatever its definition now is. */
  ModelInput(Workspace workspace, Model model, Build build) {
    this(workspace, model, Optional.empty());
    this.build = Optional.of(build);
    this.looked = true;
  }

  @Override
  public Definition definition() {
    return model;
  }

  @Override
  public List<Column> columns() {
    return planner().columns();
  }

  @Override
  public Optional<Typed> time() {
    return planner().time();
  }

  @Override
  public String relation() {
    return foreseen()
        .map(plan -> workspace.context().project().table(model))
        .or(() -> build().map(Build::output))
        .map(table -> dialect.stored(dialect.table(table), this::columns))
        .orElseGet(() -> "(" + dialect.empty(columns()) + ")");
  }

  @Override
  public String select(DaySet days) {
    return "SELECT * FROM " + relation() + " AS model WHERE " + condition(days);
  }

  String condition(DaySet days) {
    return planner().onDays(dialect, days) + " AND " + planner().baseCondition(builtThrough());
  }

  @Override
  public String signature() {
    return Hashes.text(
        columns().stream().map(column -> column.name() + " " + column.type().sql()).toList());
  }

  /** A change in its definition reaches its readers as changed rows, and a new name not at all. */
  @Override
  public String definitionHash() {
    return workspace.context().keys().of(model);
  }

  @Override
  public ChangeTokens tokens() {
    ChangeTokens stored =
        build().isPresent() ? workspace.state(model).changes() : ChangeTokens.NONE;
    return forecast
        .map(plan -> stored.with(plan.changed(), ChangeTokens.everywhere(1)))
        .orElse(stored);
  }

  @Override
  public DailyRowCounts rowCounts() {
    if (rowCounts == null) {
      NavigableMap<LocalDate, Long> rows =
          new TreeMap<>(
              build().isPresent()
                  ? RowCountCache.of(this, workspace.context()).rows()
                  : new TreeMap<>());
      Periods periods = planner().periods();
      for (DayRange range : forecast.map(Forecast::changed).orElse(DaySet.NONE).ranges()) {
        LongStream.rangeClosed(periods.index(range.first()), periods.index(range.last()))
            .forEach(i -> rows.putIfAbsent(periods.last(i), 1L));
      }
      rowCounts = new DailyRowCounts(rows, 0);
    }
    return rowCounts;
  }

  @Override
  public Readiness readiness() {
    return new Readiness(
        forecast
            .map(Forecast::through)
            .or(() -> build().map(Build::settledThrough))
            .orElse(DayRange.MIN),
        name());
  }

  @Override
  public LocalDate newestSnapshot() {
    boolean partial = model instanceof Aggregation aggregation && aggregation.timeScope().partial();
    return partial
        ? builtThrough()
        : DayRange.clamp(planner().periods().lastFinished(builtThrough()));
  }

  @Override
  public boolean awaitsChange() {
    return forecast.filter(plan -> !plan.changed().isEmpty()).isPresent();
  }

  private LocalDate builtThrough() {
    return foreseen()
        .map(Forecast::through)
        .or(() -> build().map(Build::builtThrough))
        .orElse(DayRange.MIN);
  }

  private Optional<Forecast> foreseen() {
    return forecast.filter(plan -> workspace.isForeseeing());
  }

  private Optional<Build> build() {
    if (!looked) {
      build = workspace.current(model);
      looked = true;
    }
    return build;
  }

  private ModelPlanner planner() {
    return workspace.planner(model);
  }
}
