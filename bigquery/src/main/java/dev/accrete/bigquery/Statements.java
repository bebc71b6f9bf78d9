package dev.accrete.bigquery;

import dev.accrete.engine.Write;
import dev.accrete.sql.Column;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import dev.accrete.sql.Typed;
import java.util.ArrayList;
import java.util.List;

/** The SQL that changes a table's rows. */
record Statements(Dialect dialect) {
  private static final int STAGED_HOURS = 48;

  /** Keeps rows in a table that expires if nothing drops it. */
  static String stage(String table, String query) {
    return "CREATE OR REPLACE TABLE %s OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL %s HOUR)) AS\n%s"
        .formatted(table, STAGED_HOURS, query);
  }

  String insert(TableName table, String query) {
    return "INSERT INTO " + dialect.table(table) + "\n" + query;
  }

  String delete(TableName table, String condition) {
    return "DELETE FROM " + dialect.table(table) + " AS _stored WHERE " + condition;
  }

  // Single statements on one table queue up, where transactions would cancel each other.
  String replace(TableName table, String condition, String query) {
    return String.join(
        "\n",
        "MERGE INTO " + dialect.table(table) + " AS _stored USING (",
        query,
        ") AS _new ON FALSE",
        "WHEN NOT MATCHED BY SOURCE AND (" + condition + ") THEN DELETE",
        "WHEN NOT MATCHED THEN INSERT ROW");
  }

  /** {@code described} has at least the keys that are collated. */
  // A MERGE takes no subquery in such a condition. Only the holder of a lease writes these tables.
  String replaceKeys(Write.ReplaceKeys write, List<Column> described) {
    List<String> same = new ArrayList<>();
    for (String name : write.columns()) {
      String stored = "_stored." + dialect.quote(name);
      String key = "_replaced." + dialect.quote(name);
      same.add(
          Column.find(described, name)
              .map(
                  column ->
                      dialect.same(new Typed(stored, column.type()), new Typed(key, column.type())))
              .orElseGet(() -> dialect.same(stored, key)));
    }
    String replaced =
        "EXISTS (SELECT 1 FROM "
            + write.keys()
            + " AS _replaced WHERE "
            + Conditions.all(same)
            + ")";
    return String.join(
        "\n;\n",
        "BEGIN TRANSACTION",
        delete(write.table(), replaced),
        insert(write.table(), write.query()),
        "COMMIT TRANSACTION");
  }
}
