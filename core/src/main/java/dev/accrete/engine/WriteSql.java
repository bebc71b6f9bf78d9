package dev.accrete.engine;

import dev.accrete.sql.Column;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes in standard SQL. */
public final class WriteSql implements WriteScript {
  private final Dialect dialect;

  public WriteSql(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public String stage(String name, String query) {
    return "CREATE TEMP TABLE " + name + " AS\n" + query;
  }

  public String insert(TableName table, String query) {
    return "INSERT INTO " + dialect.table(table) + "\n" + query;
  }

  @Override
  public List<String> of(Write write) {
    List<String> statements = new ArrayList<>(beforeInsert(write));
    if (write instanceof Write.Insertion rows) {
      statements.add(insert(rows.table(), rows.query()));
    }
    return statements;
  }

  /** All but the statement that adds its rows. */
  public List<String> beforeInsert(Write write) {
    if (write instanceof Write.Create create) {
      return create(create.table());
    }
    if (write instanceof Write.Describe describe) {
      return comments(describe.table(), describe.table().columns());
    }
    if (write instanceof Write.Drop drop) {
      return List.of(drop(drop.table()));
    }
    if (write instanceof Write.AddColumns add) {
      return add.columns().stream()
          .map(c -> "ALTER TABLE " + dialect.table(add.table()) + " ADD COLUMN " + define(c))
          .toList();
    }
    if (write instanceof Write.Append) {
      return List.of();
    }
    if (write instanceof Write.Delete delete) {
      return List.of(delete(delete.table(), delete.condition()));
    }
    if (write instanceof Write.Replace replace) {
      return List.of(delete(replace.table(), replace.condition()));
    }
    if (write instanceof Write.ReplaceKeys replace) {
      List<String> key = replace.columns().stream().map(dialect::quote).toList();
      return List.of(
          "DELETE FROM "
              + dialect.table(replace.table())
              + " AS stored USING "
              + replace.keys()
              + " AS replaced WHERE "
              + Conditions.sameKey(dialect, "stored", "replaced", key));
    }
    return swap((Write.Swap) write);
  }

  private List<String> create(TableSpec table) {
    List<String> statements = new ArrayList<>();
    statements.add("CREATE SCHEMA IF NOT EXISTS " + dialect.dataset(table.name().dataset()));
    statements.add(
        table.columns().stream()
            .map(this::define)
            .collect(
                Collectors.joining(
                    ", ",
                    "CREATE TABLE IF NOT EXISTS " + dialect.table(table.name()) + " (",
                    ")")));
    statements.addAll(givenComments(table));
    return statements;
  }

  private List<String> swap(Write.Swap swap) {
    TableName to = swap.to().name();
    List<String> statements = new ArrayList<>();
    statements.add(drop(to));
    statements.add(
        "ALTER TABLE " + dialect.table(swap.from()) + " RENAME TO " + dialect.quote(to.name()));
    statements.addAll(givenComments(swap.to()));
    return statements;
  }

  private List<String> givenComments(TableSpec table) {
    List<Column> described =
        table.columns().stream().filter(c -> table.comments().containsKey(c.name())).toList();
    return described.isEmpty() && table.comment().isEmpty()
        ? List.of()
        : comments(table, described);
  }

  private List<String> comments(TableSpec table, List<Column> columns) {
    String name = dialect.table(table.name());
    List<String> statements = new ArrayList<>();
    statements.add("COMMENT ON TABLE " + name + " IS " + comment(table.comment()));
    for (Column column : columns) {
      statements.add(
          "COMMENT ON COLUMN "
              + name
              + "."
              + dialect.quote(column.name())
              + " IS "
              + comment(table.comments().getOrDefault(column.name(), "")));
    }
    return statements;
  }

  // COMMENT takes a bare literal, not an expression.
  private static String comment(String text) {
    return text.isEmpty() ? "NULL" : "'" + text.replace("'", "''").replace("\0", "") + "'";
  }

  private String define(Column column) {
    return dialect.quote(column.name()) + " " + column.type().sql();
  }

  private String drop(TableName table) {
    return "DROP TABLE IF EXISTS " + dialect.table(table);
  }

  private String delete(TableName table, String condition) {
    return "DELETE FROM " + dialect.table(table) + " WHERE " + condition;
  }
}
