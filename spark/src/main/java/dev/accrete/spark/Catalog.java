package dev.accrete.spark;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.Row;
import dev.accrete.error.AccreteException;
import dev.accrete.sql.TableName;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The catalog that holds a target's datasets, as the server has set it up. */
final class Catalog {
  private static final String SESSION_CATALOG = "spark_catalog";

  private final Connection connection;
  private final SparkDialect dialect;
  private final String name;
  private final TableFormat format;
  private final boolean dropsFiles;
  private final Set<String> created = new HashSet<>();

  /** Makes it the session's current catalog, so that users' table names are found in it. */
  Catalog(Connection connection, SparkDialect dialect, SparkOptions options) {
    this.connection = connection;
    this.dialect = dialect;
    name =
        options
            .catalog()
            .or(() -> connection.setting("spark.sql.defaultCatalog"))
            .orElse(SESSION_CATALOG);
    String key = "spark.sql.catalog." + name;
    // Iceberg would go on showing a table as Spark first loaded it.
    connection.set(Map.of(key + ".cache-enabled", "false"));
    try {
      connection.execute("SET CATALOG " + dialect.quote(name));
    } catch (EngineException e) {
      if (Failures.mentions(e, "CATALOG_NOT_FOUND")) {
        throw AccreteException.invalid(
            "the Spark server has no catalog '" + name + "': it has no setting " + key);
      }
      throw e;
    }
    format = options.format().orElseGet(() -> formatOf(name, connection.setting(key).orElse("")));
    dropsFiles =
        format == TableFormat.DELTA
            || connection.setting(key + ".type").equals(Optional.of("hadoop"));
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
        throw e;
      }
    }
    return names;
  }

  void createDataset(String dataset) {
    if (!created.contains(dataset)) {
      connection.change("CREATE NAMESPACE IF NOT EXISTS " + dialect.dataset(dataset));
      created.add(dataset);
    }
  }

  void drop(TableName table) {
    connection.change(
        "DROP TABLE IF EXISTS " + dialect.table(table) + (dropsFiles ? "" : " PURGE"));
  }
}
