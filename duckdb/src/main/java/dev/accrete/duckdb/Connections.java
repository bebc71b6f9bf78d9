package dev.accrete.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** Starts DuckDB instances. One can be started ahead, while the project is still being read. */
final class Connections {
  private static @Nullable Connection spare;

  private Connections() {}

  static synchronized void startSpare() {
    spare = open();
    // An instance sets up its system views when they are first listed.
    try (Statement statement = spare.createStatement()) {
      statement.execute("FROM duckdb_views() WHERE NOT internal");
    } catch (SQLException e) {
      throw Errors.translate(e);
    }
  }

  static synchronized void closeSpare() {
    if (spare != null) {
      close(open());
    }
  }

  /** A connection to an empty instance of its own. */
  static Connection open() {
    Connection started = takeSpare();
    if (started != null) {
      return started;
    }
    Properties properties = new Properties();
    // A streamed result loses the cause of an error, so DuckDB holds each until it is read.
    properties.put(DuckDBDriver.JDBC_STREAM_RESULTS, "false");
    properties.put("autoinstall_known_extensions", "false");
    try {
      return Objects.requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:", properties));
    } catch (SQLException e) {
      throw Errors.translate(e);
    }
  }

  static void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      throw Errors.translate(e);
    }
  }

  private static synchronized @Nullable Connection takeSpare() {
    Connection taken = spare;
    spare = null;
    return taken;
  }
}
