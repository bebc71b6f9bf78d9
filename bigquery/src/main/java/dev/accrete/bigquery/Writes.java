package dev.accrete.bigquery;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteScript;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.util.List;
import java.util.stream.Collectors;

/** Applies writes, each as one statement, one transaction or a call of the API. */
final class Writes implements WriteScript {
  private final Queries queries;
  private final Tables tables;
  private final Collations collations;
  private final Statements sql;

  Writes(Queries queries, Tables tables, Collations collations, Dialect dialect) {
    this.queries = queries;
    this.tables = tables;
    this.collations = collations;
    this.sql = new Statements(dialect);
  }

  void apply(Write write) {
    if (write instanceof Write.Create create) {
      tables.create(create.table());
    } else if (write instanceof Write.Describe describe) {
      tables.describe(describe.table());
    } else if (write instanceof Write.Drop drop) {
      tables.drop(drop.table());
    } else if (write instanceof Write.AddColumns add) {
      tables.addColumns(add.table(), add.columns());
    } else if (write instanceof Write.Swap swap) {
      tables.swap(swap.from(), swap.to());
    } else if (write instanceof Write.Delete delete) {
      change(delete.table(), of(delete).get(0));
    } else if (write instanceof Write.ReplaceKeys keyed && collations.wereMet()) {
      List<Column> keys = collations.describeCollated("SELECT * FROM " + keyed.keys());
      change(keyed.table(), sql.replaceKeys(keyed, keys));
    } else {
      change(((Write.Insertion) write).table(), of(write).get(0));
    }
  }

  @Override
  public String stage(String name, String query) {
    return Statements.stage(name, query);
  }

  /** A call of the API is a comment. */
  @Override
  public List<String> of(Write write) {
    if (write instanceof Write.Append append) {
      return List.of(sql.insert(append.table(), append.query()));
    }
    if (write instanceof Write.Delete delete) {
      return List.of(sql.delete(delete.table(), delete.condition()));
    }
    if (write instanceof Write.Replace replace) {
      return List.of(sql.replace(replace.table(), replace.condition(), replace.query()));
    }
    if (write instanceof Write.ReplaceKeys keyed) {
      return List.of(sql.replaceKeys(keyed, List.of()));
    }
    return List.of(("-- Through the API: " + call(write)).replaceAll("\\R", " "));
  }

  private static String call(Write write) {
    if (write instanceof Write.Create create) {
      return "create " + create.table().name() + listed(create.table().columns());
    }
    if (write instanceof Write.Describe describe) {
      return "set the descriptions of " + describe.table().name();
    }
    if (write instanceof Write.AddColumns add) {
      return "add to " + add.table() + listed(add.columns());
    }
    if (write instanceof Write.Swap swap) {
      return "copy " + swap.from() + " over " + swap.to().name() + ", and drop it";
    }
    return "drop " + ((Write.Drop) write).table();
  }

  private static String listed(List<Column> columns) {
    return columns.stream()
        .map(column -> column.name() + " " + column.type().sql())
        .collect(Collectors.joining(", ", " (", ")"));
  }

  // A job may change 4,000 partitions and a table may have 10,000.
  private void change(TableName table, String statement) {
    try {
      queries.run(statement);
    } catch (EngineException e) {
      if (!Failure.isPartitionLimit(e) || !tables.coarsen(table)) {
        throw e;
      }
      change(table, statement);
    }
  }
}
