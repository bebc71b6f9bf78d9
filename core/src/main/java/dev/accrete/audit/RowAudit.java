package dev.accrete.audit;

import dev.accrete.engine.Row;
import dev.accrete.engine.Rows;
import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.plan.Audits;
import dev.accrete.plan.StateNames;
import dev.accrete.project.Computed;
import dev.accrete.project.Name;
import dev.accrete.project.SourceAudit;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Renderer;
import dev.accrete.relation.Sql;
import dev.accrete.rows.Probe;
import dev.accrete.sql.Column;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A condition or a {@code unique} of a source, bound to its columns. */
final class RowAudit {
  private static final int SHOWN = 5;
  private static final String DAY = "_accrete_day";

  /** {@code days} are enough to look at to find the fault again, while it lasts. */
  record Fault(String message, DaySet days) {}

  private final Context context;
  private final Input source;
  private final boolean unique;
  // The condition, or the columns of the key.
  private final List<String> terms;
  private final List<Typed> key;

  RowAudit(Context context, Input source, SourceAudit.Check check) {
    this.context = context;
    this.source = source;
    Probe probe = new Probe(context, source.columns());
    this.unique = check instanceof SourceAudit.Unique;
    if (check instanceof SourceAudit.Unique columns) {
      this.terms = columns.columns().stream().map(Name::text).toList();
      this.key =
          probe.computed(
              "audit",
              columns.columns().stream().map(n -> new Computed(n, Optional.empty(), "")).toList());
    } else {
      this.terms =
          probe.conditions(
              List.of(new Probe.Piece("audit", ((SourceAudit.Condition) check).sql())));
      this.key = List.of();
    }
  }

  /** Changes with the audit, and with the meaning of the source's rows. */
  String id() {
    return Hashes.text(List.of(label(), source.signature()));
  }

  String label() {
    return unique ? "unique (" + String.join(", ", terms) + ")" : terms.get(0);
  }

  /** The table in which the audit with an id keeps each day's keys, if it keeps any. */
  static TableName keyTable(Context context, Input source, String id) {
    return keyTable(context, context.keys().ofSource(source.definition().name().key()), id);
  }

  static TableName keyTable(Context context, String sourceKey, String id) {
    String owner = StateNames.stem(sourceKey);
    return new TableName(
        context.project().target().stateDataset(), "_audit_" + Hashes.text(List.of(owner, id)));
  }

  /** Whether what it has kept of earlier days is gone. */
  boolean hasForgotten() {
    TableName table = keyTable(context, source, id());
    return keepsKeys() && !context.engine().tables(table.dataset()).contains(table.name());
  }

  /** Keeps the keys of some days, so that the others need not be read to find a repeat. */
  List<Write> remember(DaySet days) {
    if (!keepsKeys()) {
      return List.of();
    }
    Relation keys = keys(days);
    TableName table = keyTable(context, source, id());
    TableSpec.Partition months = new TableSpec.Partition(DAY, Optional.of(Grain.MONTH));
    return List.of(
        new Write.Create(TableSpec.internal(table, keys.columns(), Optional.of(months))),
        new Write.Replace(
            table,
            Renderer.expression(context.dialect(), Dates.on(keys.col(DAY), days)),
            context.sql(keys)));
  }

  /** Looks at some days, which {@link #remember} has been given, or at all of a look-up table. */
  Optional<Fault> find(DaySet days) {
    if (source.time().isEmpty()) {
      return unique ? repeats(keys(days), Sql.TRUE) : failing(rows(days));
    }
    if (unique) {
      Relation kept =
          new Relation.Scan(keyTable(context, source, id()), "kept", keys(days).columns());
      return repeats(kept, Dates.on(kept.col(DAY), days));
    }
    Optional<Fault> fault = failing(rows(days));
    return fault.isPresent() || source.rowCounts().undated() == 0
        ? fault
        : failing(
            Relation.from(source.relation(), source.columns())
                .where(Sql.opaque(source.time().orElseThrow()).isNull()));
  }

  private Optional<Fault> failing(Relation rows) {
    Relation failing = rows.where(Sql.not(Sql.condition(terms.get(0))));
    Rows byDay = countByDay(failing.select(day().as(DAY)));
    if (byDay.isEmpty()) {
      return Optional.empty();
    }
    Rows shown =
        context.query(
            Audits.telling(failing, terms.get(0), context.dialect()).first(SHOWN, List.of()));
    return fault(
        byDay.rows().stream().mapToLong(row -> row.integer(1)).sum(),
        "row",
        shown.rows().stream().map(shown::describe).toList(),
        byDay);
  }

  private Optional<Fault> repeats(Relation keys, Expr isNew) {
    List<String> names = IntStream.range(0, key.size()).mapToObj(i -> "k" + i).toList();
    Relation recent =
        keys.where(isNew).group(keys.cols(names)).named("recent", "The keys to look for");
    Relation candidates =
        isNew.equals(Sql.TRUE)
            ? keys
            : keys.join(
                recent, Sql.all(names.stream().map(n -> keys.col(n).eq(recent.col(n))).toList()));
    Relation repeated =
        candidates
            .groupHaving(keys.cols(names), Sql.COUNT.gt(1), Sql.COUNT.as("n"))
            .named("repeated", "The keys that are on several rows");
    long count = context.query(repeated.count()).only().integer(0);
    if (count == 0) {
      return Optional.empty();
    }
    // Any of a key's rows may be the one that gets mended.
    Relation rows =
        keys.join(
            repeated, Sql.all(names.stream().map(n -> keys.col(n).eq(repeated.col(n))).toList()));
    return fault(
        count,
        "key",
        context.query(repeated.first(SHOWN, names)).rows().stream()
            .map(row -> row.describe(terms, 0) + " is on " + row.text(names.size()) + " rows")
            .toList(),
        countByDay(rows.select(keys.col(DAY))));
  }

  private Rows countByDay(Relation faults) {
    return context.query(faults.group(faults.col(DAY), Sql.COUNT.as("n")));
  }

  private static Optional<Fault> fault(long count, String noun, List<String> examples, Rows byDay) {
    List<Row> dated = byDay.rows().stream().filter(row -> !row.isNull(0)).toList();
    return Optional.of(
        new Fault(
            "fails on %s %s%s:%s"
                .formatted(
                    count,
                    noun,
                    count == 1 ? "" : "s",
                    examples.stream().map(row -> "\n  " + row).collect(Collectors.joining())),
            DaySet.of(dated.stream().map(row -> row.date(0)).toList())));
  }

  private boolean keepsKeys() {
    return unique && source.time().isPresent();
  }

  // As in SQL, NULL repeats nothing.
  private Relation keys(DaySet days) {
    return rows(days)
        .where(Sql.all(key.stream().map(column -> Sql.opaque(column).isNotNull()).toList()))
        .select(day().as(DAY), Output.each(key.size(), i -> Sql.opaque(key.get(i)).as("k" + i)));
  }

  private Relation rows(DaySet days) {
    List<Column> columns = source.columns();
    if (source.time().isEmpty()) {
      return Relation.from(source.relation(), columns);
    }
    DaySet withRows = days.intersect(source.rowCounts().days().span());
    return withRows.isEmpty()
        ? Relation.empty(columns)
        : Relation.opaque(source.select(withRows), columns);
  }

  private Expr day() {
    return Sql.cast(
        source.time().map(time -> Dates.dayOf(Sql.opaque(time))).orElse(Sql.NULL),
        context.dialect().type(TypeKind.DATE));
  }
}
