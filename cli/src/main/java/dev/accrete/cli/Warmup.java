package dev.accrete.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/** Loads the classes that everyday commands use, so that the launcher can archive them. */
public final class Warmup {
  private Warmup() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("accrete-warmup");
    OutputStream nowhere = OutputStream.nullOutputStream();
    Shell shell =
        new Shell(folder, Map.of(), InputStream.nullInputStream(), nowhere, nowhere, false);
    try {
      Main.run(shell, "init");
      Files.writeString(
          Files.createDirectory(folder.resolve("cumulative")).resolve("customers.yml"),
          "{base_table: orders, key: customer_id, metrics: revenue, windows: 7d}");
      Main.run(shell, "run", "--through", "2024-03-05");
      Main.run(shell, "run", "--through", "2024-03-06");
      Main.run(shell, "run", "--format", "json");
      Main.run(shell, "run");
      Main.run(shell, "status");
      Main.run(
          shell,
          "query",
          "daily_orders",
          "--metrics",
          "revenue",
          "--from",
          "2024-03-02",
          "--through",
          "2024-03-05");
      Main.run(shell, "sql", "SELECT * FROM {{daily_orders}}", "--format", "csv");
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
