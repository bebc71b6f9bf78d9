package dev.accrete.table;

import dev.accrete.engine.TableSpec;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Inputs;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.ledger.Signature;
import dev.accrete.plan.Audits;
import dev.accrete.plan.Change;
import dev.accrete.plan.Job;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.StateNames;
import dev.accrete.plan.Step;
import dev.accrete.plan.Succession;
import dev.accrete.plan.Update;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.StoredQuery;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.rows.Probe;
import dev.accrete.rows.StoredTable;
import dev.accrete.rows.Suspect;
import dev.accrete.sql.Column;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import dev.accrete.time.Periods;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps a stored query. It has no state but its table, so a day is written as it is read. */
public final class TablePlanner implements ModelPlanner {
  private final Context context;
  private final StoredQuery model;
  private final ModelRows rows;
  private final List<Column> columns;
  private final Optional<Column> time;
  private final Signature signature;

  /** Finds the mistakes in the table's SQL. */
  public TablePlanner(Context context, StoredQuery model, Inputs inputs, Supplier<Input> query) {
    this.context = context;
    this.model = model;
    this.columns = query.get().columns();
    this.time = model.query().time().flatMap(name -> Column.find(columns, name.text()));
    this.rows =
        new ModelRows(
            context,
            model,
            inputs,
            time.isPresent() ? query : () -> new WholeQuery(query.get(), context.dialect()));
    Audits.bind(new Probe(context, columns), model);
    this.signature = signature(columns);
  }

  private Signature signature(List<Column> stored) {
    return Signature.of(
        Stream.concat(
                rows.definition().stream(),
                stored.stream().map(column -> column.name() + " " + column.type().sql()))
            .toList(),
        List.of(),
        List.of(context.project().table(model).toString()));
  }

  @Override
  public Signature signatureBeforeWidening(Build old) {
    return stored(old).map(table -> signature(asStoredIn(table))).orElse(signature);
  }

  /**
   * Its columns as an older table has them. With {@code *}, an input can add some, or move them.
   */
  private List<Column> asStoredIn(StoredTable table) {
    return table.rows().columns().stream()
        .flatMap(stored -> Column.find(columns, stored.name()).stream())
        .map(column -> new Column(column.name(), table.beforeWidening(column)))
        .toList();
  }

  /** A build's table, if that still holds what it wrote. */
  private Optional<StoredTable> stored(Build old) {
    TableName table = old.output();
    return !old.signature().table().isEmpty()
            && context.engine().tables(table.dataset()).contains(Name.key(table.name()))
        ? Optional.of(StoredTable.describe(context, table))
        : Optional.empty();
  }

  @Override
  public Model model() {
    return model;
  }

  @Override
  public ModelRows rows() {
    return rows;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public TableSpec table(TableName name, Grain partitions) {
    return new TableSpec(
        name,
        columns,
        time.filter(column -> column.type().kind() == TypeKind.DATE)
            .map(column -> new TableSpec.Partition(column.name(), Optional.of(partitions))),
        List.of(),
        model.metadata().description(),
        Map.of());
  }

  @Override
  public Optional<Typed> time() {
    return time.map(this::typed);
  }

  @Override
  public Periods periods() {
    return context.project().periods(Grain.DAY);
  }

  @Override
  public LocalDate goal(LocalDate wanted) {
    return time.isPresent() ? wanted : DayRange.later(wanted, WholeQuery.DAY);
  }

  @Override
  public List<Typed> fingerprinted() {
    return columns.stream().map(this::typed).toList();
  }

  @Override
  public List<TableSpec> stateTables(StateNames names, Grain partitions) {
    return List.of();
  }

  // The same rows are to stand elsewhere, in wider types or more columns, or their table has gone.
  @Override
  public Succession.Seed seed(Succession succession) {
    Build next = succession.next();
    Optional<StoredTable> old = stored(succession.old());
    if (old.isPresent()) {
      Relation kept =
          old.get().having(columns).convertedFor(new Relation.Scan(next.output(), "next", columns));
      Change copy =
          new Change.Append(next.output(), kept.where(on(kept, DaySet.upTo(next.readThrough()))));
      return new Succession.Seed(next, List.of(copy), List.of());
    }
    if (!succession.lost().isEmpty() && !succession.allowLoss()) {
      throw AccreteException.failed(
          "its table is missing, and retention has put "
              + succession.lost().span().describe()
              + " out of reach. Restore the table, or pass --allow-loss to build it from what is left.");
    }
    return new Succession.Seed(
        Build.begin(next.generation(), signature, next.placement(), next.readFrom()),
        List.of(),
        List.of());
  }

  @Override
  public List<Step> absorb(Job job, DaySet days) {
    Relation read = rows.on(days);
    Relation.Staged fresh = read.select(read.cols(Column.names(columns))).staged("_accrete_fresh");
    Expr day =
        time.map(column -> Dates.dayOf(fresh.col(column.name()))).orElse(Sql.date(WholeQuery.DAY));
    Relation hashed =
        fresh.select(day.as("_accrete_day"), Sql.rowHash(fresh.refs()).as("_accrete_hash"));
    Relation prints =
        hashed.group(
            hashed.col("_accrete_day"),
            Sql.COUNT.as("row_count"),
            Sql.sum(hashed.col("_accrete_hash")).as("row_hash"));
    List<Step> steps = new ArrayList<>(List.of(new Step.Stage("Compute the rows", fresh)));
    steps.addAll(Audits.of(model, context.dialect(), fresh));
    steps.add(job.fingerprints(days, prints, found -> write(job, days, fresh, found)));
    return steps;
  }

  private List<Step> write(Job job, DaySet days, Relation fresh, Fingerprints prints) {
    Build build = job.build();
    DaySet written =
        days.intersect(build.fingerprints().days().union(prints.days()).union(build.dirty()));
    Change write = new Change.Replace(build.output(), on(fresh, days), fresh);
    Update update =
        new Update(
            List.of(),
            List.of(write),
            build.reading(days),
            build.read(days, prints).seeing(days, job.scope().tokens()));
    return List.of(
        job.publish(days, 0, update).get(0),
        new Step.Wrote(
            time.isPresent() ? written : DaySet.between(job.through(), job.through()), 0));
  }

  private Expr on(Relation table, DaySet days) {
    return time.map(column -> Dates.on(table.col(column.name()), days))
        .orElse(days.contains(WholeQuery.DAY) ? Sql.TRUE : Sql.FALSE);
  }

  @Override
  public List<Step> publish(Job job) {
    return List.of();
  }

  @Override
  public DaySet reach(DaySet changed) {
    return changed;
  }

  @Override
  public DaySet writable(DaySet days, LocalDate through) {
    return days.intersect(
        time.isPresent()
            ? DaySet.through(through)
            : DaySet.between(WholeQuery.DAY, WholeQuery.DAY));
  }

  @Override
  public List<Suspect> suspects(DaySet days) {
    return List.of();
  }

  private Typed typed(Column column) {
    return new Typed(context.dialect().quote(column.name()), column.type());
  }
}
