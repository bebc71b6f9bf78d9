package dev.accrete.rollup;

import dev.accrete.aggregate.Grouping;
import dev.accrete.aggregate.StateLayout;
import dev.accrete.engine.TableSpec;
import dev.accrete.ledger.Signature;
import dev.accrete.project.TimeScope;
import dev.accrete.sql.TableName;
import dev.accrete.time.Grain;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the table of a view or a cumulative model looks like, and what decides its rows. */
record RollupTable(RollupPlanner planner) {
  /** {@code meaning} is that of a day's state. */
  Signature signature(List<String> meaning) {
    TimeScope scope = planner.aggregation().timeScope();
    List<String> table =
        new ArrayList<>(
            List.of(
                planner.aggregation().kind(),
                planner.context().project().table(planner.model()).toString(),
                scope.grain().label(),
                scope.start().map(LocalDate::toString).orElse(""),
                Boolean.toString(scope.partial())));
    planner.windowColumns().windows().stream()
        .map(window -> window.label() + " " + window.start(LocalDate.EPOCH))
        .sorted()
        .forEach(table::add);
    planner.metricColumns().forEach(measure -> table.add(planner.measures().definition(measure)));
    planner
        .layout()
        .tracked()
        .forEach(column -> table.add(column.latest().value().name() + " " + column.level()));
    table.addAll(planner.derived().definition());
    table.addAll(planner.options());
    table.addAll(planner.periods().calendar().departure());
    return Signature.of(meaning, planner.layout().contents(), table);
  }

  TableSpec spec(TableName name, Grain partitions) {
    Map<String, String> comments = new TreeMap<>();
    Stream.of(
            planner.layout().grouping().keys().stream().map(Grouping.Key::source),
            planner.layout().tracked().stream().map(StateLayout.Tracked::source),
            planner.aggregation().derived().stream())
        .flatMap(Function.identity())
        .forEach(column -> comments.put(column.name().text(), column.description()));
    planner
        .metricColumns()
        .forEach(measure -> comments.put(measure.name(), measure.metric().description()));
    comments.values().removeIf(String::isEmpty);
    Grain grain =
        planner.periods().grain().compareTo(partitions) > 0
                && planner.periods().grain() != Grain.WEEK
            ? planner.periods().grain()
            : partitions;
    return new TableSpec(
        name,
        planner.columns(),
        Optional.of(new TableSpec.Partition(planner.periodColumn(), Optional.of(grain))),
        planner.layout().grouping().keys().stream().map(key -> key.source().name().text()).toList(),
        planner.aggregation().metadata().description(),
        comments);
  }
}
