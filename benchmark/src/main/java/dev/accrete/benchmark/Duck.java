package dev.accrete.benchmark;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A plain DuckDB for the baselines, in this process or as a program. */
public final class Duck implements AutoCloseable {
  private final Connection connection;

  /** An empty {@code file} stands for memory. */
  Duck(String file) throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:" + file);
  }

  /** Opens the file that comes first, and runs the statement that comes second. */
  public static void main(String[] args) throws SQLException {
    try (Duck duck = new Duck(args[0])) {
      duck.execute(args[1]);
    }
  }

  /** The command that runs one statement in a process of its own. */
  static List<String> process(String file, String sql) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        System.getProperty("java.class.path"),
        "-Djava.library.path=" + System.getProperty("java.library.path"),
        Duck.class.getName(),
        file,
        sql);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  long number(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    }
  }

  /**
   * Stops the benchmark unless two queries give the same rows, and some. The first may read the
   * project's warehouse as {@code w}.
   */
  void requireSame(Path project, String accrete, String baseline) throws SQLException {
    execute("ATTACH " + text(project.resolve(Bench.WAREHOUSE)) + " AS w (READ_ONLY)");
    long differing =
        number(
            "SELECT count(*) FROM ((("
                + accrete
                + ") EXCEPT ALL ("
                + baseline
                + ")) UNION ALL (("
                + baseline
                + ") EXCEPT ALL ("
                + accrete
                + ")))");
    long rows = number("SELECT count(*) FROM (" + baseline + ")");
    execute("DETACH w");
    if (differing > 0 || rows == 0) {
      throw new IllegalStateException(
          differing + " of " + rows + " rows differ from the baseline in " + project);
    }
  }

  static String text(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
