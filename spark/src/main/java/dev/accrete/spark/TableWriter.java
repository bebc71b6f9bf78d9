package dev.accrete.spark;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.Row;
import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** Makes each write one atomic statement. */
final class TableWriter {
  private static final String FIND_FILES_FIRST =
      "spark.sql.optimizer.runtime.rowLevelOperationGroupFilter.enabled";

  private final Connection connection;
  private final SessionSettings session;
  private final Dialect dialect;
  private final Catalog catalog;
  private final Statements sql;

  TableWriter(Connection connection, SessionSettings session, Dialect dialect, Catalog catalog) {
    this.connection = connection;
    this.session = session;
    this.dialect = dialect;
    this.catalog = catalog;
    this.sql = catalog.statements();
  }

  void apply(Write write) {
    if (write instanceof Write.Create create) {
      catalog.create(create.table().name(), properties -> sql.create(create.table(), properties));
    } else if (write instanceof Write.Describe describe) {
      describe(describe.table());
    } else if (write instanceof Write.Drop drop) {
      catalog.drop(drop.table());
    } else if (write instanceof Write.AddColumns add) {
      connection.change(sql.addColumns(add));
    } else if (write instanceof Write.Append append) {
      connection.change(sql.insert(append));
    } else if (write instanceof Write.Delete delete) {
      connection.change(sql.delete(delete));
    } else if (write instanceof Write.Replace replace) {
      if (sql.overwrite(replace).filter(this::succeeds).isEmpty()) {
        session.prefer(FIND_FILES_FIRST, "false");
        connection.change(sql.merge(replace, columns(replace.table())));
      }
    } else if (write instanceof Write.ReplaceKeys replace) {
      session.prefer(FIND_FILES_FIRST, "true");
      connection.change(sql.merge(replace, columns(replace.table())));
    } else {
      Write.Swap swap = (Write.Swap) write;
      catalog.create(swap.to().name(), properties -> sql.copy(swap, properties));
      describe(swap.to());
      catalog.drop(swap.from());
    }
  }

  // Reading the descriptions is cheaper than committing the same ones again.
  private void describe(TableSpec table) {
    String name = dialect.table(table.name());
    List<Row> stored = connection.rows("DESCRIBE TABLE EXTENDED " + name);
    List<Row> columns =
        stored.stream()
            .takeWhile(row -> !row.text(0).isEmpty() && !row.text(0).startsWith("# "))
            .toList();
    List<Column> changes = new ArrayList<>();
    for (Column column : table.columns()) {
      String wanted = table.comments().getOrDefault(column.name(), "");
      if (columns.stream()
          .noneMatch(
              row -> row.text(0).equalsIgnoreCase(column.name()) && row.text(2).equals(wanted))) {
        changes.add(column);
      }
    }
    if (!changes.isEmpty()) {
      connection.change(sql.commentColumns(table, changes));
    }
    String comment =
        stored.stream()
            .dropWhile(row -> !row.text(0).equals("# Detailed Table Information"))
            .filter(row -> row.text(0).equals("Comment"))
            .map(row -> row.text(1))
            .findFirst()
            .orElse("");
    if (!comment.equals(table.comment())) {
      connection.change(sql.comment(table));
    }
  }

  private boolean succeeds(String overwrite) {
    try {
      connection.change(overwrite);
      return true;
    } catch (EngineException e) {
      if (!Failures.mentions(
          e,
          "some, but not all, rows match",
          "annot translate expression",
          "does not support overwrite")) {
        throw e;
      }
      return false;
    }
  }

  List<Column> columns(TableName table) {
    return connection.describe("SELECT * FROM " + dialect.table(table));
  }
}
