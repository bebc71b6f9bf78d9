package dev.accrete.rows;

import static dev.accrete.relation.Sql.cast;

import dev.accrete.engine.EngineException;
import dev.accrete.input.Context;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import java.util.List;
import java.util.Optional;

/** A state table of an earlier build, whose columns may have other types than a new one needs. */
public record StoredTable(Context context, Relation rows) {
  public static StoredTable describe(Context context, TableName name) {
    List<Column> columns =
        context.engine().describe("SELECT * FROM " + context.dialect().table(name));
    return new StoredTable(context, new Relation.Scan(name, "stored", columns));
  }

  public Optional<ColumnType> type(String column) {
    return Column.find(rows.columns(), column).map(Column::type);
  }

  /** Whether it has the column as a number, with no value that the new type would change. */
  public boolean keepsNumbers(Column wanted) {
    Optional<ColumnType> was = type(wanted.name()).filter(type -> type.kind().isNumber());
    if (was.isEmpty() || !wanted.type().kind().isNumber()) {
      return false;
    }
    Expr value = rows.col(wanted.name());
    Relation changed = rows.where(cast(cast(value, wanted.type()), was.get()).ne(value));
    try {
      return context.query(changed.keep(wanted.name()).any()).isEmpty();
    } catch (EngineException e) {
      if (e.aboutStatement()) {
        // A value is too large for the new type.
        return false;
      }
      throw e;
    }
  }

  /** The type that a column had, if its numbers have only become wider since; else its new one. */
  public ColumnType beforeWidening(Column now) {
    return type(now.name())
        .filter(was -> !was.equals(now.type()))
        .filter(was -> was.kind() == TypeKind.INTEGER || now.type().kind() != TypeKind.INTEGER)
        .filter(was -> keepsNumbers(now))
        .orElse(now.type());
  }

  /** The same with NULL for those of some columns that it lacks. */
  public StoredTable having(List<Column> wanted) {
    List<Column> lacking = wanted.stream().filter(column -> type(column.name()).isEmpty()).toList();
    return lacking.isEmpty()
        ? this
        : new StoredTable(
            context,
            rows.extend(Output.each(lacking, column -> Sql.nullOf(column.type()).as(column.name())))
                .as("padded"));
  }

  /** Its rows as those of a new table, with numbers in that table's types. */
  public Relation convertedFor(Relation.Scan table) {
    return rows.select(
        Output.each(
            table.columns(),
            column -> {
              Expr.Ref value = rows.col(column.name());
              return column.type().kind().isNumber()
                  ? cast(value, column.type()).as(column.name())
                  : value;
            }));
  }
}
