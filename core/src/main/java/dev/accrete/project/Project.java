package dev.accrete.project;

import dev.accrete.engine.EngineSettings;
import dev.accrete.error.Reporter;
import dev.accrete.sql.TableName;
import dev.accrete.time.Grain;
import dev.accrete.time.Periods;
import dev.accrete.usersql.Lexicon;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A project as it applies to one target. Maps are keyed by {@link Name#key}, in a fixed order, and
 * {@code models} has every model after those that it reads.
 *
 * @param secrets the values that came from the environment, which no output may show
 */
public record Project(
    String name,
    Path directory,
    ZoneId zone,
    Calendars calendars,
    Target target,
    Lexicon lexicon,
    Map<String, Source> sources,
    Map<String, Metric> metrics,
    Map<String, Join> joins,
    Map<String, Model> models,
    List<UnitTest> tests,
    AirflowOptions airflow,
    Set<String> secrets) {

  /** The source or model of that name. */
  public Optional<Definition> find(String name) {
    String key = Name.key(name);
    return Optional.ofNullable(sources.containsKey(key) ? sources.get(key) : models.get(key));
  }

  public TableName table(Model model) {
    return new TableName(
        target.datasetPrefix() + model.metadata().dataset(), model.metadata().table());
  }

  /** The periods of the ordinary calendar. A model's own are those of its {@link TimeScope}. */
  public Periods periods(Grain grain) {
    return new Periods(grain, calendars.ordinary());
  }

  public Upstream upstream(Definition definition) {
    return Upstream.of(this, definition);
  }

  /** What the engine of its target is opened with. */
  public EngineSettings settings(
      EngineSettings.Access access, Duration patience, Reporter reporter) {
    return new EngineSettings(
        name(),
        directory(),
        zone(),
        target().options(),
        target().stateDataset(),
        access,
        patience,
        reporter);
  }
}
