package dev.accrete.query;

import dev.accrete.aggregate.Grouping;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Suggestions;
import dev.accrete.input.Context;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Computed;
import dev.accrete.project.Frame;
import dev.accrete.project.Name;
import dev.accrete.rollup.RollupPlanner;
import dev.accrete.sql.Column;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What an answer is grouped and filtered by. Its keys are the model's own, and after them the other
 * columns of its rows that the question groups by.
 */
final class Slicing {
  static final String PERIOD = "_accrete_period";

  private final Context context;
  private final RollupPlanner planner;
  private final List<Grouping.Key> keys;
  private final List<Integer> by;
  private final Optional<Condition> where;
  private final boolean periods;

  Slicing(Context context, RollupPlanner planner, Question question) {
    this.context = context;
    this.planner = planner;
    this.keys = new ArrayList<>(planner.layout().grouping().keys());
    this.periods = question.grain().isPresent();
    List<Column> own = IntStream.range(0, keys.size()).mapToObj(this::column).toList();
    this.by = question.breakdowns().stream().map(this::position).distinct().toList();
    question.filters().forEach(this::refuseWildcard);
    List<String> filters =
        question.filters().stream()
            .map(filter -> ValueFilter.sql(context.dialect(), find(filter.column()), filter))
            .toList();
    this.where =
        filters.isEmpty() && question.condition().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Condition(
                    context, question.condition(), filters, own, planner.rows().columns()));
  }

  private Slicing(Slicing whole, Set<Integer> totals) {
    this.context = whole.context;
    this.planner = whole.planner;
    this.keys = whole.keys;
    this.periods = whole.periods;
    this.by = whole.by.stream().filter(key -> !totals.contains(key)).toList();
    this.where = whole.where.flatMap(condition -> condition.without(totals));
  }

  /** The keys that it uses and that a frame takes as {@code all}. */
  Set<Integer> totalled(Frame frame) {
    Set<Integer> own = ((Aggregation) planner.model()).totalled(frame);
    Set<Integer> used = usedKeys();
    used.removeIf(key -> !own.contains(key) && !frame.totals(key(key).source().name()));
    return used;
  }

  /** That of a total, which is neither grouped nor filtered by some keys. */
  Slicing without(Set<Integer> totals) {
    return totals.isEmpty() ? this : new Slicing(this, totals);
  }

  // No row has it as a value, so the answer would be that of no rows.
  private void refuseWildcard(Question.Filter filter) {
    String all = planner.layout().grouping().allLabel();
    if (filter.values().contains(all)
        && keys.stream()
            .anyMatch(
                key ->
                    key.wildcard()
                        && key.source().name().key().equals(Name.key(filter.column())))) {
      throw AccreteException.invalid(
          "'%s' labels the total over %s, and is none of its values; for that total, do not filter by it"
              .formatted(all, filter.column()));
    }
  }

  private int position(String name) {
    Column column = find(name);
    for (int i = 0; i < keys.size(); i++) {
      if (column(i).name().equals(column.name())) {
        return i;
      }
    }
    Computed source =
        new Computed(new Name(column.name(), planner.model().name().at()), Optional.empty(), "");
    keys.add(
        new Grouping.Key(
            source, planner.rows().probe().keys("column", List.of(source)).get(0), false));
    return keys.size() - 1;
  }

  private Column find(String name) {
    List<Column> known =
        Stream.concat(
                IntStream.range(0, keys.size()).mapToObj(this::column),
                planner.rows().columns().stream()
                    .filter(column -> !column.name().startsWith("_accrete")))
            .toList();
    return Column.find(known, name)
        .orElseThrow(
            () ->
                AccreteException.invalid(
                    planner.model().name()
                        + " has no breakdown or column '"
                        + name
                        + "'"
                        + Suggestions.didYouMean(name, Column.names(known))));
  }

  Grouping.Key key(int position) {
    return keys.get(position);
  }

  Column column(int position) {
    return new Column(key(position).source().name().text(), key(position).value().type());
  }

  /** The positions of the keys that it is grouped by. */
  List<Integer> by() {
    return by;
  }

  /** A column that it is grouped by and that the model keeps no state for. */
  Optional<String> foreignColumn() {
    int own = planner.layout().grouping().keys().size();
    return by.stream().filter(key -> key >= own).findFirst().map(key -> column(key).name());
  }

  Optional<Condition> where() {
    return where;
  }

  /** The keys that it is grouped or filtered by. */
  Set<Integer> usedKeys() {
    Set<Integer> used = new TreeSet<>(by);
    where.ifPresent(condition -> used.addAll(condition.usedKeys()));
    return used;
  }

  /** The names, in the steps of an answer, of what it is grouped by. */
  List<String> groups() {
    return Stream.concat(
            periods ? Stream.of(PERIOD) : Stream.empty(), by.stream().map(Slicing::group))
        .toList();
  }

  /** The columns that the answer has for the {@link #groups}. */
  List<Column> headings() {
    Column period = new Column("period_start", context.dialect().type(TypeKind.DATE));
    return Stream.concat(
            periods ? Stream.of(period) : Stream.empty(), by.stream().map(this::column))
        .toList();
  }

  static String group(int key) {
    return "_accrete_" + Grouping.column(key);
  }
}
