package dev.accrete.rows;

import dev.accrete.engine.EngineException;
import dev.accrete.error.Problem;
import dev.accrete.error.ProjectException;
import dev.accrete.input.Context;
import dev.accrete.input.DoubleQuotes;
import dev.accrete.input.Inputs;
import dev.accrete.project.Join;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.sql.Column;
import dev.accrete.sql.Typed;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks the engine what a model's join gives, and refuses one that loses or repeats a column. */
record JoinCheck(Context context, Model model, Inputs inputs, Typed time) {
  List<Column> columnsAfter(JoinText text, List<Column> before) {
    Join join = text.join();
    String sql =
        text.render(
            "(" + context.dialect().empty(before) + ")",
            time,
            inputs,
            input -> "(" + context.dialect().empty(input.columns()) + ")");
    List<Column> known = new ArrayList<>(before);
    join.reads().forEach(name -> known.addAll(inputs.input(name.text()).columns()));
    new DoubleQuotes(context, "join " + join.name(), join.sql())
        .requireNoColumn(() -> known, Optional.of(sql));
    List<Column> after;
    try {
      after = context.descriptions().of(sql);
    } catch (EngineException e) {
      if (!e.aboutStatement()) {
        throw e;
      }
      throw new ProjectException(
          List.of(
              new Probe(context, known)
                  .problem(new Probe.Piece("join " + join.name(), join.sql()), e)));
    }
    List<Problem> problems = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Column column : after) {
      if (!names.add(Name.key(column.name()))) {
        problems.add(
            new Problem(
                join.sql().at(),
                "join "
                    + join.name()
                    + " adds the column '"
                    + column.name()
                    + "', which the rows of "
                    + model.name()
                    + " already have; give it another name with AS"));
      }
    }
    if (!before.stream().allMatch(column -> names.contains(Name.key(column.name())))) {
      problems.add(
          new Problem(
              join.sql().at(),
              "join "
                  + join.name()
                  + " must select all of the base table's columns with *, as in SELECT base.*, ... FROM {{base_table}} AS base"));
    }
    Attempts.raise(problems);
    return after.stream().map(column -> asKnown(column, known)).toList();
  }

  // An engine may describe a query without the scale that a decimal was declared with.
  private Column asKnown(Column column, List<Column> known) {
    return Column.find(known, column.name())
        .map(Column::type)
        .filter(
            type ->
                context
                    .dialect()
                    .cast("NULL", type)
                    .equals(context.dialect().cast("NULL", column.type())))
        .map(type -> new Column(column.name(), type))
        .orElse(column);
  }
}
