package dev.accrete.rows;

import dev.accrete.engine.Rows;
import dev.accrete.project.Join;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.sql.TypeKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The search for a row that a join turns into several.
 *
 * @param found has a row if there is one
 * @param shown has its values too, and costs more
 */
public record FanOut(Join join, Relation found, Relation shown) {
  /** The column that tells the base table's rows apart. */
  static final String ROW = "_accrete_row";

  /** {@code before} are the columns that the joined rows had before this join. */
  static FanOut of(Join join, Relation rows, List<Column> before) {
    List<Column> plain =
        before.stream()
            .filter(column -> !column.name().startsWith("_accrete"))
            .filter(
                column -> !Set.of(TypeKind.ARRAY, TypeKind.OTHER).contains(column.type().kind()))
            .toList();
    Output values =
        Output.each(plain, column -> Sql.min(Sql.text(rows.col(column.name()))).as(column.name()));
    return new FanOut(join, repeated(rows, Output.none()), repeated(rows, values));
  }

  private static Relation repeated(Relation rows, Output shown) {
    return rows.where(rows.col(ROW).isNotNull())
        .group(List.of(List.of(rows.col(ROW))), Sql.COUNT.gt(1), shown, Sql.COUNT.as("copies"))
        .any();
  }

  public String message(Rows rows) {
    return "the join "
        + join.name()
        + " ("
        + join.sql().at().path()
        + ") turns one row into several, which would count it more than once:"
        + rows.rows().stream().map(row -> "\n  " + rows.describe(row)).collect(Collectors.joining())
        + "\nMake the joined table unique on the columns that the join compares.";
  }
}
