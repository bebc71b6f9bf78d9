package dev.accrete.duckdb;

import dev.accrete.engine.RowSink;
import dev.accrete.engine.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection to a DuckDB instance of its own, whose failures come as engine exceptions. */
final class Session implements AutoCloseable {
  private final Connection connection;
  private final ZoneId zone;
  private volatile @Nullable Statement running;

  Session(Map<String, String> configuration, ZoneId zone) {
    this.zone = zone;
    connection = Connections.open();
    DuckDbDialect dialect = new DuckDbDialect(zone);
    try {
      configuration.forEach(
          (name, value) -> execute("SET " + name + " = " + dialect.string(value)));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  void execute(String sql) {
    query(sql, new Rows());
  }

  /** A statement that has no result gives no columns, and returns how many rows it changed. */
  long query(String sql, RowSink sink) {
    try (Statement statement = connection.createStatement()) {
      running = statement;
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          Results.stream(result, zone, sink);
        }
      } else {
        sink.columns(List.of());
      }
      return statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw Errors.translate(e);
    } finally {
      running = null;
    }
  }

  void cancel() {
    Statement statement = running;
    if (statement != null) {
      try {
        statement.cancel();
      } catch (SQLException ignored) {
        // It ended on its own meanwhile.
      }
    }
  }

  @Override
  public void close() {
    Connections.close(connection);
  }
}
