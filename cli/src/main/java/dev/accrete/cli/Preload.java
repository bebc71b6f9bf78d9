package dev.accrete.cli;

import dev.accrete.api.internal.OpenProject;
import java.util.Collections;
import java.util.List;

/** Loads the embedded engine while the arguments and the project are being read. */
final class Preload extends Thread {
  private static final List<String> NO_ENGINE =
      List.of("help", "-h", "--help", "--version", "completion");

  private Runnable release = () -> {};

  private Preload() {
    super("preload");
  }

  static Preload start(String... args) {
    Preload preload = new Preload();
    if (args.length > 0 && Collections.disjoint(List.of(args), NO_ENGINE)) {
      preload.start();
    }
    return preload;
  }

  @Override
  public void run() {
    try {
      release = OpenProject.preload();
    } catch (RuntimeException | LinkageError ignored) {
      // A command that needs the engine meets the same failure, and reports it.
    }
  }

  /** A process that exits while a native library is loading or at work can crash. */
  void finish() {
    try {
      join();
      release.run();
    } catch (InterruptedException e) {
      currentThread().interrupt();
    }
  }
}
