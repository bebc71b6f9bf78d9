package dev.accrete.query;

import dev.accrete.engine.Row;
import dev.accrete.input.Context;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the values of a question's filters that no row has. A misspelt one would pass for a count
 * of zero, or be missing from a sum unnoticed.
 */
record AbsentValues(Context context, Question question, List<MetricCells.Reading> readings) {
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (Question.Filter filter : question.filters()) {
      List<String> absent = filter.values().stream().distinct().toList();
      DaySet days = DaySet.NONE;
      for (MetricCells.Reading reading : readings) {
        // A total is not narrowed by the filter.
        if (!absent.isEmpty()
            && reading.question().where().filter(one -> one.names(filter.column())).isPresent()) {
          absent = lacking(reading, filter.column(), absent);
          days = days.union(reading.route().ranges().days());
        }
      }
      if (!days.isEmpty()) {
        for (String value : absent) {
          warnings.add(
              "no row of %s has '%s' as its %s"
                  .formatted(days.span().describe(), value, filter.column()));
        }
      }
    }
    return warnings;
  }

  /** Asks where the answer comes from, so one from the state still needs no source. */
  private List<String> lacking(MetricCells.Reading reading, String name, List<String> values) {
    BoundQuestion asked = reading.question();
    Question narrowed = Question.of(List.of()).by(List.of(name)).per(question.grain().orElse(null));
    for (String value : values) {
      narrowed = narrowed.only(name, value);
    }
    Slicing slicing = new Slicing(context, asked.planner(), narrowed);
    Relation cells =
        reading
            .route()
            .reader()
            .apply(
                new BoundQuestion(
                    asked.planner(),
                    asked.metrics(),
                    asked.fact(),
                    List.of(),
                    slicing,
                    reading.route().ranges()));
    int key = slicing.by().get(0);
    Column column = slicing.column(key);
    Expr shown = cells.col(Slicing.group(key));
    Relation found =
        cells.select(
            (column.type().isCollated() ? Sql.cast(shown, column.type()) : shown)
                .as(column.name()));
    Row counts =
        context
            .query(
                found.group(
                    Output.none(),
                    Output.each(values.size(), i -> count(column, values.get(i)).as("n" + i))))
            .only();
    return IntStream.range(0, values.size()).filter(counts::isNull).mapToObj(values::get).toList();
  }

  /** NULL where no row has the value. */
  private Expr count(Column column, String value) {
    Question.Filter one = new Question.Filter(column.name(), List.of(value), false);
    return Sql.sum(
        Sql.when(Sql.condition(ValueFilter.sql(context.dialect(), column, one)), Sql.number(1)));
  }
}
