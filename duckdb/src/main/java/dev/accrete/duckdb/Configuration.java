package dev.accrete.duckdb;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.EngineSettings;
import dev.accrete.error.AccreteException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** The settings of the DuckDB instance that serves a target. */
final class Configuration {
  private static final Pattern SIZE = Pattern.compile("(?i)\\d+(\\.\\d+)? ?[KMGT]i?B");

  private Configuration() {}

  static Map<String, String> of(EngineSettings settings) {
    Map<String, String> configuration = new TreeMap<>();
    configuration.put("TimeZone", DuckDbDialect.zoneName(settings.zone()));
    configuration.put("file_search_path", settings.projectDirectory().toAbsolutePath().toString());
    // Trying it on every column slows writes, and bit packing is nearly as small.
    configuration.put("disabled_compression_methods", "rle");
    // Its check for stale bytes misses a file that is rewritten within the second.
    configuration.put("enable_external_file_cache", "false");
    // Rows that are compressed at once hand their memory on to the next.
    configuration.put("write_buffer_row_group_count", "1");
    configuration.put("temp_directory", spillFolder(settings).toString());
    String memory = settings.options().get("memory_limit");
    if (memory != null) {
      if (!SIZE.matcher(memory).matches()) {
        throw AccreteException.invalid(
            "the target's memory_limit must be a size such as 2GB, not '" + memory + "'");
      }
      configuration.put("memory_limit", memory);
    }
    String threads = settings.options().get("threads");
    if (threads != null) {
      if (!threads.matches("[1-9]\\d{0,3}")) {
        throw AccreteException.invalid(
            "the target's threads must be a number from 1 to 9999, not '" + threads + "'");
      }
      configuration.put("threads", threads);
    }
    return configuration;
  }

  // DuckDB makes the folder when it first spills and removes it on closing. Instances cannot share
  // one, and only a writer has the warehouse to itself.
  private static Path spillFolder(EngineSettings settings) {
    String own = "accrete-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    String chosen = settings.options().get("temp_directory");
    if (chosen != null) {
      Path folder = settings.projectDirectory().resolve(chosen).toAbsolutePath();
      try {
        return (Files.isDirectory(folder) ? folder : Files.createDirectories(folder)).resolve(own);
      } catch (IOException e) {
        throw EngineException.system("cannot make the temp_directory " + folder, e);
      }
    }
    return Warehouse.file(settings)
        .filter(file -> settings.access() == EngineSettings.Access.WRITE)
        .map(file -> Path.of(file + ".tmp"))
        .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir"), own));
  }
}
