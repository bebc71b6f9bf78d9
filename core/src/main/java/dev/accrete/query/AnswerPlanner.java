package dev.accrete.query;

import dev.accrete.error.AccreteException;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Calendars;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.ValueColumn;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rollup.RollupPlanner;
import dev.accrete.run.Workspace;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.time.Calendar;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Extent;
import dev.accrete.time.Grain;
import dev.accrete.time.Offset;
import dev.accrete.usersql.Tokenizer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts an answer together: its days, its derived and earlier values, its headings and its order.
 */
final class AnswerPlanner {
  private static final String PRIOR = "_prior";

  private final Workspace workspace;
  private final Project project;
  private final Question question;
  private final Aggregation model;
  private final RollupPlanner planner;
  private final AskedColumns asked;
  private final Slicing slicing;

  /** The days that were asked for, and those that they are compared with. */
  private final List<Optional<Offset>> sides = new ArrayList<>(List.of(Optional.empty()));

  AnswerPlanner(Workspace workspace, Question question, Aggregation model) {
    this.workspace = workspace;
    this.project = workspace.context().project();
    this.question = question;
    this.model = model;
    this.planner = (RollupPlanner) workspace.planner(model);
    this.slicing = new Slicing(workspace.context(), planner, question);
    this.asked = new AskedColumns(project, model, question.metrics());
    question.comparison().ifPresent(offset -> sides.add(Optional.of(fitting(offset))));
  }

  Answer answer() {
    DayRange days = days();

    List<MetricCells.Wanted> wanted = new ArrayList<>();
    List<ValueColumn.Derived> derived = new ArrayList<>();
    for (ValueColumn column : asked.needed()) {
      if (column instanceof ValueColumn.OfMetric metric) {
        for (Optional<Offset> side : sides) {
          wanted.add(
              new MetricCells.Wanted(
                  name(column, side),
                  metric.metric(),
                  metric
                      .extent()
                      .inside(
                          new Extent(side.stream().toList(), Optional.empty(), Optional.empty()))));
        }
      } else {
        derived.add((ValueColumn.Derived) column);
      }
    }
    CellRanges own = new CellRanges(days, calendar(), question.grain(), Extent.OWN, DaySet.ALL);
    MetricCells cells = new MetricCells(workspace, planner, slicing, own, wanted);
    Relation rows = cells.rows();
    for (ValueColumn.Derived column : derived) {
      for (Optional<Offset> side : sides) {
        rows = with(rows, column, side);
      }
    }
    List<Router.Route> routes = cells.routes();
    Router.Route telling =
        routes.stream()
            .filter(route -> route.origin() == Answer.Origin.SOURCE)
            .findFirst()
            .orElse(routes.get(0));
    return new Answer(
        model.name().text(),
        days,
        own.periods(),
        slicing.groups().size(),
        workspace.context().sql(sorted(headed(rows))),
        telling.origin(),
        telling.reason(),
        Stream.concat(
                routes.stream().flatMap(route -> route.warnings().stream()).distinct(),
                new AbsentValues(workspace.context(), question, cells.readings())
                    .warnings().stream())
            .toList());
  }

  private Calendar calendar() {
    Calendars calendars = project.calendars();
    return question
        .calendar()
        .map(
            name ->
                calendars
                    .find(name)
                    .orElseThrow(() -> AccreteException.invalid(calendars.unknown(name))))
        .orElse(model.timeScope().periods().calendar());
  }

  private Offset fitting(Offset offset) {
    Grain grain = question.grain().orElse(Grain.DAY);
    if (!offset.fits(grain)) {
      throw AccreteException.invalid(
          "cannot compare %ss with those of %s before, which is not a whole number of them; try %s"
              .formatted(grain.label(), offset.label(), grain == Grain.WEEK ? "1w or 52w" : "1y"));
    }
    return offset;
  }

  private DayRange days() {
    DaySet built = ModelChoice.builtDays(workspace, model);
    if (built.isEmpty() && (question.from().isEmpty() || question.through().isEmpty())) {
      throw AccreteException.invalid(
          model.name() + " has no built days; run it first, or give --from and --through");
    }
    LocalDate from = question.from().orElseGet(built::first);
    LocalDate through = question.through().orElseGet(built::last);
    if (from.isAfter(through)) {
      throw AccreteException.invalid(
          question.from().isPresent() && question.through().isPresent()
              ? "--from " + from + " is after --through " + through
              : model.name()
                  + " is built for "
                  + built.describe()
                  + "; for other days, give both --from and --through");
    }
    return new DayRange(from, through);
  }

  /** A value's name in the steps of the answer. */
  private String name(ValueColumn column, Optional<Offset> side) {
    return "_accrete_value_" + asked.needed().indexOf(column) + (side.isPresent() ? PRIOR : "");
  }

  /** Computes a derived column from values under the names that they have in the model's table. */
  private Relation with(Relation rows, ValueColumn.Derived derived, Optional<Offset> side) {
    String sql = derived.column().sql().orElseThrow().text();
    List<Output> inputs = new ArrayList<>();
    for (ValueColumn input : AskedColumns.inputs(model, derived, project.lexicon())) {
      inputs.add(rows.col(name(input, side)).as(input.name()));
    }
    Set<String> named = AskedColumns.names(sql, project.lexicon());
    for (Column column : planner.columns()) {
      boolean value =
          ValueColumn.ofTable(model).stream().anyMatch(one -> one.name().equals(column.name()));
      if (!value && named.contains(Name.key(column.name()))) {
        inputs.add(group(rows, derived, column).as(column.name()));
      }
    }
    ColumnType type = Column.find(planner.columns(), derived.name()).orElseThrow().type();
    Expr value =
        Sql.opaque(new Typed("(" + Tokenizer.embeddable(sql, project.lexicon()) + ")", type));
    Relation before =
        rows.extend(Output.of(inputs))
            .named("_accrete_before", "The columns before " + derived.name());
    return before.select(before.cols(Column.names(rows.columns())), value.as(name(derived, side)));
  }

  /** A breakdown that a derived column uses, as the table has it. */
  private Expr group(Relation rows, ValueColumn.Derived derived, Column column) {
    for (int key : slicing.by()) {
      if (slicing.column(key).name().equals(column.name())) {
        Expr value = rows.col(Slicing.group(key));
        return slicing.key(key).wildcard() && value.type().kind() != TypeKind.STRING
            ? Sql.text(value)
            : value;
      }
    }
    boolean breakdown =
        model.groupedBy().stream().anyMatch(key -> key.name().text().equals(column.name()));
    throw AccreteException.invalid(
        "the derived column %s uses %s, %s"
            .formatted(
                derived.name(),
                column.name(),
                breakdown
                    ? "so it needs --by " + column.name()
                    : "which only the table of "
                        + model.name()
                        + " has; read that with 'accrete sql'"));
  }

  private Relation headed(Relation rows) {
    List<Output> columns = new ArrayList<>();
    for (int i = 0; i < slicing.groups().size(); i++) {
      columns.add(rows.col(slicing.groups().get(i)).as(slicing.headings().get(i).name()));
    }
    asked
        .byHeading()
        .forEach(
            (heading, column) ->
                sides.forEach(
                    side ->
                        columns.add(
                            rows.col(name(column, side))
                                .as(heading + (side.isPresent() ? PRIOR : "")))));
    Set<String> seen = new HashSet<>();
    for (Column column : Output.of(columns).columns()) {
      if (!seen.add(Name.key(column.name()))) {
        throw AccreteException.invalid(
            "the answer would have two columns named " + column.name() + "; ask for them apart");
      }
    }
    return rows.select(Output.of(columns));
  }

  /** Rows that tie are in the order of their groups, so a limit always keeps the same ones. */
  private Relation sorted(Relation rows) {
    Set<String> by = new LinkedHashSet<>();
    Set<String> descending = new HashSet<>();
    for (Question.Order order : question.order()) {
      String heading = heading(rows.columns(), order.column());
      if (by.add(heading) && order.descending()) {
        descending.add(heading);
      }
    }
    by.addAll(Column.names(slicing.headings()));
    return new Relation.Sorted(rows, List.copyOf(by), descending, question.limit());
  }

  /** A metric that is headed by its abbreviation is known by its name too. */
  private String heading(List<Column> columns, String name) {
    Map<String, String> headings = new LinkedHashMap<>();
    columns.forEach(column -> headings.put(Name.key(column.name()), column.name()));
    asked
        .byHeading()
        .forEach(
            (heading, column) -> {
              headings.putIfAbsent(Name.key(column.name()), heading);
              if (question.comparison().isPresent()) {
                headings.putIfAbsent(Name.key(column.name()) + PRIOR, heading + PRIOR);
              }
            });
    String heading = headings.get(Name.key(name));
    if (heading == null) {
      throw AccreteException.invalid(
          "cannot order by '"
              + name
              + "'; the answer has "
              + String.join(", ", Column.names(columns)));
    }
    return heading;
  }
}
