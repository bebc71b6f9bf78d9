package dev.accrete.engine;

import dev.accrete.usersql.Lexicon;
import java.util.List;

/** Opens one kind of engine. It is found by ServiceLoader, and loads no driver until it opens. */
public interface EngineProvider {
  /** What a target's {@code engine} key says. */
  String name();

  Lexicon lexicon();

  /** The keys that a target may have beside {@code engine} and {@code dataset_prefix}. */
  List<String> options();

  /**
   * Prepares what {@link #open} is going to need. It may run beside it, on another thread.
   *
   * @return what lets go of anything that was prepared and not used
   */
  default Runnable preload() {
    return () -> {};
  }

  Engine open(EngineSettings settings);
}
