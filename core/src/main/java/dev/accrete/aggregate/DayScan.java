package dev.accrete.aggregate;

import static dev.accrete.relation.Sql.COUNT;
import static dev.accrete.relation.Sql.cast;
import static dev.accrete.relation.Sql.max;
import static dev.accrete.relation.Sql.min;
import static dev.accrete.relation.Sql.sum;

import dev.accrete.engine.Row;
import dev.accrete.engine.Rows;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.metric.Merger;
import dev.accrete.metric.Partial;
import dev.accrete.plan.Job;
import dev.accrete.plan.Step;
import dev.accrete.project.Computed;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.Column;
import dev.accrete.sql.Rewrite;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The one pass over some days of the source.
 *
 * @param values its rows by day, keys, and the values that are counted distinctly
 * @param leaves its rows by day and keys alone
 */
public record DayScan(Store store, DaySet days, Relation.Staged values, Relation.Staged leaves) {
  private static final String HASH = "row_hash";
  private static final int PARTS_OF_BATCH = 32;

  public static DayScan of(Job job, Store store, DaySet days) {
    StateLayout layout = store.layout();
    List<DaySet> parts =
        job.uses(Rewrite.SCAN_IN_PARTS) && job.scope().shared().isEmpty()
            ? layout.rows().parts(days, job.scope().batchRows() / PARTS_OF_BATCH)
            : List.of(days);
    Relation.Staged scan =
        Relation.union(parts.stream().map(part -> query(job, layout, part)).toList())
            .staged("scan");
    List<Merger.Item> items = partials(layout).stream().map(Merger.Item::new).toList();
    return new DayScan(
        store,
        days,
        scan,
        layout.distincts().isEmpty()
            ? scan
            : Merger.merge(scan, dayAnd(layout.grouping().columns()), items, HASH)
                .staged("leaves"));
  }

  private static List<Partial> partials(StateLayout layout) {
    Map<String, Partial> all = new LinkedHashMap<>();
    Stream.concat(
            layout.partials().stream(),
            layout.tracked().stream().flatMap(column -> column.latest().extremes().stream()))
        .forEach(partial -> all.putIfAbsent(partial.name(), partial));
    return List.copyOf(all.values());
  }

  private static List<String> dayAnd(List<String> columns) {
    return Stream.concat(Stream.of("day"), columns.stream()).toList();
  }

  private static Relation query(Job job, StateLayout layout, DaySet days) {
    Relation source = job.rows(layout.rows(), days);
    List<Grouping.Key> keys = layout.grouping().keys();
    Output taken =
        Output.of(
            Output.each(keys.size(), i -> Sql.opaque(keys.get(i).value()).as(Grouping.column(i))),
            Output.each(layout.inputs(), input -> Sql.opaque(input.inModel()).as(input.column())));
    Relation rows =
        source
            .select(source.col(ModelRows.DAY).as("day"), taken)
            .named("inputs", "What the keys and the aggregates take from each row");
    List<Expr.Ref> hashed = rows.refs(Column.names(taken.columns()));
    List<Expr.Ref> by = new ArrayList<>(rows.refs(layout.grouping().columns()));
    layout.distincts().forEach(count -> by.add(rows.col(count.value().column())));

    // A constant costs less than a key. Without any key, a day with no rows would give one.
    boolean oneDay = days.size() == 1 && !by.isEmpty();
    Output grouped = Output.of(oneDay ? Output.none() : rows.col("day"), Output.of(by));
    return rows.group(
        List.of(grouped.values()),
        Sql.TRUE,
        oneDay ? Sql.date(days.first()).as("day") : Output.none(),
        grouped,
        Output.each(partials(layout), one -> cast(one.daily(rows), one.type()).as(one.name())),
        hash(hashed, by).as(HASH));
  }

  /** The sum of a group's row hashes. Where its rows are all alike, one is hashed for all. */
  private static Expr hash(List<Expr.Ref> hashed, List<Expr.Ref> by) {
    // Equal values of other types can differ, as collated texts or 0.0 and -0.0 do.
    boolean alike =
        !hashed.isEmpty()
            && by.containsAll(hashed)
            && hashed.stream()
                .map(value -> value.type().kind())
                .allMatch(kind -> kind == TypeKind.INTEGER || kind.isTime());
    return alike ? Sql.hashTimes(Sql.rowHash(hashed), COUNT) : sum(Sql.rowHash(hashed));
  }

  /** Runs it, gives new groups their ids, and goes on with the days' fingerprints. */
  public List<Step> then(Job job, Function<Fingerprints, List<Step>> next) {
    List<Step> steps = new ArrayList<>(List.of(new Step.Stage("Read " + days.describe(), values)));
    if (!store.layout().distincts().isEmpty()) {
      steps.add(new Step.Stage("Merge the rows of each day and finest group", leaves));
    }
    Expr rows = leaves.col(Partial.rows(store.layout().dialect()).name());
    Relation prints =
        leaves.group(leaves.col("day"), sum(rows).as("n"), sum(leaves.col(HASH)).as("h"));
    steps.addAll(new Groups(store).admit(job, leaves));
    steps.add(job.fingerprints(days, prints, next));
    return steps;
  }

  /** The rows that the {@link Store#days} are to have. */
  Relation partials() {
    Store.Identified found = store.leaves(leaves);
    List<String> names = store.layout().partials().stream().map(Partial::name).toList();
    return found.rows().select(leaves.col("day"), found.id().as("leaf"), leaves.cols(names));
  }

  /**
   * Has a row unless the same leaves have rows, with the same tracked values, as the state says.
   */
  public Relation otherOutline() {
    List<String> outline =
        Stream.concat(
                Stream.of("day", "leaf"),
                store.layout().tracked().stream().map(column -> column.latest().value().name()))
            .distinct()
            .toList();
    Relation fresh = partials();
    Relation stored = store.days();
    Relation both =
        fresh
            .select(fresh.cols(outline))
            .union(stored.where(Dates.on(stored.col("day"), days)).select(stored.cols(outline)));
    return both.groupHaving(both.cols(outline), COUNT.eq(1)).any();
  }

  /**
   * Warns of tracked columns with two values for a group on a day, and says whether there are any.
   */
  public List<Step> warnOfTwoValues(Function<Boolean, List<Step>> next) {
    return warn(store.layout().tracked(), false, next);
  }

  private List<Step> warn(
      List<StateLayout.Tracked> left, boolean found, Function<Boolean, List<Step>> next) {
    if (left.isEmpty()) {
      return next.apply(found);
    }
    StateLayout.Tracked column = left.get(0);
    Expr low = min(leaves.col(column.latest().extremes().get(0).name()));
    Expr high = max(leaves.col(column.latest().extremes().get(1).name()));
    Output by = leaves.cols(dayAnd(store.layout().grouping().columns(column.level())));
    return List.of(
        new Step.Ask(
            "Look for two values of " + column.source().name() + " on one day",
            leaves
                .groupHaving(by, low.ne(high), low.as("low"), high.as("high"))
                .first(1, List.of("day")),
            new Rows(),
            rows ->
                Stream.concat(
                        rows.rows().stream().map(row -> new Step.Warn(twoValues(column, row))),
                        warn(left.subList(1, left.size()), found || !rows.isEmpty(), next).stream())
                    .toList()));
  }

  private String twoValues(StateLayout.Tracked column, Row row) {
    Grouping grouping = store.layout().grouping();
    List<Computed> keys =
        grouping.levels().get(column.level()).stream()
            .sorted()
            .map(key -> grouping.keys().get(key).source())
            .toList();
    return "%s has more than one value for %s on %s, such as '%s' and '%s'; the latest is shown"
        .formatted(
            column.source().name(),
            row.describe(keys.stream().map(key -> key.name().text()).toList(), 1),
            row.text(0),
            row.text(1 + keys.size()),
            row.text(2 + keys.size()));
  }
}
