package dev.accrete.spark;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.Row;
import dev.accrete.error.AccreteException;
import dev.accrete.sql.TableName;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The catalog that holds a target's datasets, as the server has set it up. */
final class Catalog {
  private static final String SESSION_CATALOG = "spark_catalog";

  private static final String DELETE_OLD_METADATA =
      "'write.metadata.delete-after-commit.enabled' = 'true'";

  private final Connection connection;
  private final SparkDialect dialect;
  private final String name;
  private final TableFormat format;
  private final boolean dropsFiles;
  private final Set<String> created = new HashSet<>();
  private @Nullable Boolean mayDeleteFiles;

  /** Makes it the session's current catalog, so that users' table names are found in it. */
  Catalog(
      Connection connection, SessionSettings session, SparkDialect dialect, SparkOptions options) {
    this.connection = connection;
    this.dialect = dialect;
    name =
        options.catalog().or(() -> session.get("spark.sql.defaultCatalog")).orElse(SESSION_CATALOG);
    String key = "spark.sql.catalog." + name;
    String implementation = session.get(key).orElse("");
    if (implementation.contains(TableFormat.ICEBERG.provider())
        || options.format().equals(Optional.of(TableFormat.ICEBERG))) {
      // Iceberg would go on showing a table as Spark first loaded it.
      session.require(key + ".cache-enabled", "false");
    }
    try {
      connection.execute("SET CATALOG " + dialect.quote(name));
    } catch (EngineException e) {
      if (Failures.mentions(e, "CATALOG_NOT_FOUND")) {
        throw AccreteException.invalid(
            "the Spark server has no catalog '" + name + "': it has no setting " + key);
      }
      throw e;
    }
    format = options.format().orElseGet(() -> formatOf(name, implementation));
    dropsFiles =
        format == TableFormat.DELTA || session.get(key + ".type").equals(Optional.of("hadoop"));
  }

  private static TableFormat formatOf(String name, String implementation) {
    return Arrays.stream(TableFormat.values())
        .filter(format -> implementation.contains(format.provider()))
        .findFirst()
        .orElseThrow(
            () ->
                AccreteException.invalid(
                    "the Spark catalog '"
                        + name
                        + "' is set up for neither Iceberg nor Delta; give the target a catalog"
                        + " that is, or say which it holds with 'format'"));
  }

  TableFormat format() {
    return format;
  }

  Statements statements() {
    return new Statements(dialect, format);
  }

  /** The format for a table that has properties and no rows; Delta's log takes jobs to read. */
  String lightestProvider() {
    return format == TableFormat.DELTA && name.equals(SESSION_CATALOG)
        ? "parquet"
        : format.provider();
  }

  Set<String> tables(String dataset) {
    Set<String> names = new TreeSet<>();
    try {
      for (Row row : connection.rows("SHOW TABLES IN " + dialect.dataset(dataset))) {
        if (!row.bool(2)) {
          names.add(row.text(1).toLowerCase(Locale.ROOT));
        }
      }
    } catch (EngineException e) {
      if (!Failures.mentions(e, "SCHEMA_NOT_FOUND", "Namespace does not exist")) {
        throw explained(dataset, e);
      }
    }
    return names;
  }

  void createDataset(String dataset) {
    if (!created.contains(dataset)) {
      try {
        connection.change(statements().createDataset(dataset));
      } catch (EngineException e) {
        throw explained(dataset, e);
      }
      created.add(dataset);
    }
  }

  private static EngineException explained(String dataset, EngineException refusal) {
    Failures.requireAnswered(refusal);
    return dataset.startsWith("_")
        ? EngineException.system(
            "cannot use the dataset "
                + dataset
                + ". If the catalog refuses a name that begins with an underscore, as S3 Tables does, give the target a 'dataset_prefix'. "
                + refusal.message(),
            refusal)
        : refusal;
  }

  /**
   * Makes a table, by a statement that is given further properties. The first one shows whether the
   * catalog lets tables delete their old files.
   */
  void create(TableName table, Function<Optional<String>, String> statement) {
    String quoted = dialect.table(table);
    createDataset(table.dataset());
    connection.change(
        statement.apply(
            Optional.of(DELETE_OLD_METADATA).filter(on -> Boolean.TRUE.equals(mayDeleteFiles))));
    if (format == TableFormat.ICEBERG && mayDeleteFiles == null) {
      // Nessie says no, since its other branches may need them.
      mayDeleteFiles =
          connection.rows("SHOW TBLPROPERTIES " + quoted).stream()
              .noneMatch(
                  row -> row.text(0).equals("gc.enabled") && row.text(1).equalsIgnoreCase("false"));
      if (mayDeleteFiles) {
        connection.change(
            "ALTER TABLE " + quoted + " SET TBLPROPERTIES (" + DELETE_OLD_METADATA + ")");
      }
    }
  }

  /** The statement that drops a table with its files. */
  String dropping(TableName table) {
    return statements().drop(table) + (dropsFiles ? "" : " PURGE");
  }

  void drop(TableName table) {
    try {
      connection.change(dropping(table));
    } catch (EngineException e) {
      if (!Failures.mentions(e, "GC is disabled")) {
        throw e;
      }
      // The catalog collects the files itself.
      connection.change(statements().drop(table));
    }
  }
}
