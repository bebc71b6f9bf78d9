package dev.accrete.spark;

import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteScript;
import dev.accrete.sql.Column;
import dev.accrete.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The statements that {@link TableWriter} sends first for each write. */
final class SparkScript implements WriteScript {
  private final Catalog catalog;
  private final Statements sql;
  private final Function<TableName, List<Column>> stored;
  // The tables that earlier writes of the script would make or change.
  private final Map<TableName, List<Column>> planned = new HashMap<>();

  SparkScript(Catalog catalog, Function<TableName, List<Column>> stored) {
    this.catalog = catalog;
    this.sql = catalog.statements();
    this.stored = stored;
  }

  // SQL has no word for the checkpoint that the view is made over.
  @Override
  public String stage(String name, String query) {
    return "CREATE TEMP VIEW " + name + " AS\n" + query;
  }

  @Override
  public List<String> of(Write write) {
    if (write instanceof Write.Create create) {
      TableSpec table = create.table();
      planned.put(table.name(), table.columns());
      return List.of(
          sql.createDataset(table.name().dataset()), sql.create(table, Optional.empty()));
    }
    if (write instanceof Write.Describe describe) {
      TableSpec table = describe.table();
      return List.of(sql.commentColumns(table, table.columns()), sql.comment(table));
    }
    if (write instanceof Write.Drop drop) {
      return List.of(catalog.dropping(drop.table()));
    }
    if (write instanceof Write.AddColumns add) {
      planned.put(
          add.table(),
          Stream.concat(columns(add.table()).stream(), add.columns().stream()).toList());
      return List.of(sql.addColumns(add));
    }
    if (write instanceof Write.Append append) {
      return List.of(sql.insert(append));
    }
    if (write instanceof Write.Delete delete) {
      return List.of(sql.delete(delete));
    }
    if (write instanceof Write.Replace replace) {
      return List.of(
          sql.overwrite(replace).orElseGet(() -> sql.merge(replace, columns(replace.table()))));
    }
    if (write instanceof Write.ReplaceKeys replace) {
      return List.of(sql.merge(replace, columns(replace.table())));
    }
    Write.Swap swap = (Write.Swap) write;
    return List.of(sql.copy(swap, Optional.empty()), catalog.dropping(swap.from()));
  }

  private List<Column> columns(TableName table) {
    return planned.computeIfAbsent(table, stored);
  }
}
