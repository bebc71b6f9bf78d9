package dev.accrete.spark;

import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.sql.Column;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The SQL of writes. Where a statement needs {@code columns}, they are its table's. */
record Statements(Dialect dialect, TableFormat format) {
  private static final int BUCKETS = 200;

  String createDataset(String dataset) {
    return "CREATE NAMESPACE IF NOT EXISTS " + dialect.dataset(dataset);
  }

  /** {@code properties} are further ones, as SQL. */
  String create(TableSpec table, Optional<String> properties) {
    return "CREATE TABLE IF NOT EXISTS "
        + dialect.table(table.name())
        + definitions(table.columns(), table.comments())
        + format.clauses(table, dialect, properties);
  }

  // A rename takes two steps where the table exists, and some catalogs have none.
  String copy(Write.Swap swap, Optional<String> properties) {
    return "CREATE OR REPLACE TABLE "
        + dialect.table(swap.to().name())
        + format.clauses(swap.to(), dialect, properties)
        + " AS SELECT * FROM "
        + dialect.table(swap.from());
  }

  String drop(TableName table) {
    return "DROP TABLE IF EXISTS " + dialect.table(table);
  }

  String addColumns(Write.AddColumns add) {
    return "ALTER TABLE "
        + dialect.table(add.table())
        + " ADD COLUMNS"
        + definitions(add.columns(), Map.of());
  }

  String commentColumns(TableSpec table, List<Column> columns) {
    return columns.stream()
        .map(Column::name)
        .map(
            name ->
                dialect.quote(name)
                    + " COMMENT "
                    + dialect.string(table.comments().getOrDefault(name, "")))
        .collect(
            Collectors.joining(
                ", ", "ALTER TABLE " + dialect.table(table.name()) + " ALTER COLUMN ", ""));
  }

  String comment(TableSpec table) {
    return "COMMENT ON TABLE "
        + dialect.table(table.name())
        + " IS "
        + dialect.string(table.comment());
  }

  String insert(Write.Append append) {
    return "INSERT INTO " + dialect.table(append.table()) + "\n" + append.query();
  }

  String delete(Write.Delete delete) {
    return "DELETE FROM " + dialect.table(delete.table()) + " WHERE " + delete.condition();
  }

  /** Empty where the format cannot be trusted with the condition. */
  Optional<String> overwrite(Write.Replace replace) {
    return Overwrites.suits(format, replace.condition())
        ? Optional.of(
            "INSERT INTO %s REPLACE WHERE %s\nSELECT * FROM (\n%s\n)"
                .formatted(dialect.table(replace.table()), replace.condition(), replace.query()))
        : Optional.empty();
  }

  private String definitions(List<Column> columns, Map<String, String> comments) {
    StringJoiner list = new StringJoiner(", ", " (", ")");
    for (Column column : columns) {
      String comment = comments.getOrDefault(column.name(), "");
      list.add(
          dialect.quote(column.name())
              + " "
              + column.type().uncollated().sql()
              + (comment.isEmpty() ? "" : " COMMENT " + dialect.string(comment)));
    }
    return list.toString();
  }

  // Each row to remove matches the marker of its bucket, which keeps the join an equi-join that
  // spreads over the cluster. WHEN NOT MATCHED BY SOURCE would rewrite every file of the table.
  String merge(Write.Replace replace, List<Column> columns) {
    List<String> plain = new ArrayList<>(List.of("0"));
    columns.stream()
        .filter(c -> c.type().kind() != TypeKind.ARRAY && c.type().kind() != TypeKind.OTHER)
        .forEach(c -> plain.add(dialect.quote(c.name())));
    String bucket = "pmod(hash(" + String.join(", ", plain) + "), " + BUCKETS + ")";
    return merge(
        replace.table(),
        columns,
        "SELECT CAST(id AS INT)"
            + ", NULL".repeat(columns.size())
            + " FROM range(0, "
            + BUCKETS
            + ", 1, 1)",
        "SELECT -1 - " + bucket + ", *",
        replace.query(),
        "_accrete_mark = " + bucket + " AND (" + replace.condition() + ")");
  }

  String merge(Write.ReplaceKeys replace, List<Column> columns) {
    List<String> values = new ArrayList<>(List.of("0"));
    List<String> conditions = new ArrayList<>(List.of("_accrete_mark >= 0"));
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      boolean key = replace.columns().stream().anyMatch(name::equalsIgnoreCase);
      values.add(key ? dialect.quote(name) : "NULL");
      if (key) {
        conditions.add(dialect.same(dialect.quote(name), incoming(i)));
      }
    }
    return merge(
        replace.table(),
        columns,
        "SELECT " + String.join(", ", values) + " FROM " + replace.keys(),
        "SELECT -1, *",
        replace.query(),
        Conditions.all(conditions));
  }

  /** The rows of the source begin with a mark: negative to be added, else to remove their match. */
  private String merge(
      TableName table,
      List<Column> columns,
      String removals,
      String marked,
      String query,
      String on) {
    String names =
        columns.stream().map(c -> dialect.quote(c.name())).collect(Collectors.joining(", "));
    String incoming =
        IntStream.range(0, columns.size())
            .mapToObj(Statements::incoming)
            .collect(Collectors.joining(", "));
    return String.join(
        "\n",
        "MERGE INTO " + dialect.table(table),
        "USING (SELECT * FROM (",
        removals,
        "UNION ALL",
        marked + " FROM (",
        query,
        ") AS additions(" + names + ")",
        ") AS changes(_accrete_mark, " + incoming + "))",
        "ON " + on,
        "WHEN MATCHED THEN DELETE",
        "WHEN NOT MATCHED AND _accrete_mark < 0 THEN INSERT ("
            + names
            + ") VALUES ("
            + incoming
            + ")");
  }

  private static String incoming(int column) {
    return "_accrete_new_" + column;
  }
}
