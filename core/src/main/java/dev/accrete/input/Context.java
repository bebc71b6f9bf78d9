package dev.accrete.input;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Rows;
import dev.accrete.error.Reporter;
import dev.accrete.ledger.Ledger;
import dev.accrete.ledger.ModelState;
import dev.accrete.ledger.StateKeys;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.Source;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Renderer;
import dev.accrete.sql.Dialect;
import java.time.LocalDate;
import java.util.Optional;

/** What every step of a command works with. */
public record Context(
    Project project,
    Engine engine,
    Ledger ledger,
    EngineSettings.Access access,
    LocalDate today,
    Reporter reporter,
    Descriptions descriptions,
    WallClock clock,
    Trust trust,
    Scans scans) {
  private static final String QUERY = "/sql";

  public Context(
      Project project,
      Engine engine,
      Ledger ledger,
      EngineSettings.Access access,
      LocalDate today,
      Reporter reporter) {
    this(
        project,
        engine,
        ledger,
        access,
        today,
        reporter,
        new Descriptions(engine),
        new WallClock(project.zone()),
        new Trust(),
        new Scans());
  }

  /** The rows of a query that is small and reads nothing that is staged. */
  public Rows query(Relation query) {
    return engine.query(sql(query));
  }

  public String sql(Relation query) {
    return Renderer.query(dialect(), query);
  }

  public StateKeys keys() {
    return ledger.keys(project);
  }

  /** The name of what is remembered about an input. A table and its query have one each. */
  public String keyOf(Input input) {
    String name = Name.key(input.name());
    boolean query = input.definition() instanceof Source && project.models().containsKey(name);
    return keys().ofSource(name) + (query ? QUERY : "");
  }

  /** The name of the input that has such a key, unless it may be another project's. */
  public Optional<String> nameOf(String key) {
    return keys()
        .sourceOf(key.endsWith(QUERY) ? key.substring(0, key.length() - QUERY.length()) : key);
  }

  public ModelState state(Model model) {
    return ledger.model(keys().of(model));
  }

  public Dialect dialect() {
    return engine.dialect();
  }
}
