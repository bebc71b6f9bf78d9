package dev.accrete.duckdb;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineProvider;
import dev.accrete.engine.EngineSettings;
import dev.accrete.usersql.Lexicon;
import java.util.List;

/** The embedded engine. */
public final class DuckDbProvider implements EngineProvider {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public Lexicon lexicon() {
    return Lexicon.STANDARD;
  }

  @Override
  public List<String> options() {
    return List.of("path", "memory_limit", "threads", "temp_directory");
  }

  @Override
  public Runnable preload() {
    Connections.startSpare();
    return Connections::closeSpare;
  }

  @Override
  public Engine open(EngineSettings settings) {
    return new DuckDbEngine(settings);
  }
}
