package dev.accrete.source;

import dev.accrete.engine.Row;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Packed;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The days on which a dated input holds each value of the columns that a join compares, or once
 * did. A day can come back as a model last saw it, as when a missing file is restored.
 */
final class KeyDays {
  private static final String DAY = "day";
  private static final long BATCH_ROWS = 4_000_000;

  private final Context context;
  private final Keys keys;
  private final Input input;
  private final Cache cache;
  private final Relation.Scan table;
  // The days on which the table cannot be relied on.
  private final DaySet unknown;

  /** Brings its table up to date, given WRITE access. */
  KeyDays(Context context, Keys keys) {
    this.context = context;
    this.keys = keys;
    this.input = keys.input();
    this.cache =
        new Cache(
            context,
            "keys",
            List.of(context.keyOf(input), Packed.join(keys.names())),
            input.signature());
    List<Column> columns = new ArrayList<>(keys.copiedColumns());
    columns.add(new Column(DAY, context.dialect().type(TypeKind.DATE)));
    this.table = cache.table("days", columns);
    DaySet stale = stale(stored());
    this.unknown =
        stale.isEmpty() || !cache.isWritable() ? stale : cache.exclusively(this::refresh);
  }

  /** The days that may hold any of the rows of {@code wanted}, which has the keys' copies. */
  DaySet holding(Relation wanted) {
    if (unknown.equals(DayRows.INNER)) {
      return DaySet.ALL;
    }
    Relation found =
        table.join(
            wanted,
            Sql.all(
                keys.copies().stream()
                    .map(key -> equal(table.col(key), wanted.col(key)))
                    .toList()));
    List<Row> days = context.query(found.group(table.col(DAY))).rows();
    return DaySet.of(days.stream().map(row -> row.date(0)).toList())
        .union(unknown)
        .union(DayRows.EDGE);
  }

  private static Expr equal(Expr held, Expr wanted) {
    return comparable(held, wanted.type()).eq(comparable(wanted, held.type()));
  }

  // These are also keys that the join never meets, such as the label of a view's totals.
  private static Expr comparable(Expr key, ColumnType other) {
    return key.type().kind() == TypeKind.STRING && other.kind() != TypeKind.STRING
        ? Sql.form(other, (dialect, sql) -> dialect.comparable(sql.get(0), other), key)
        : key;
  }

  /** The change tokens under which it was written, and the days that had rows then. */
  private record Stored(ChangeTokens tokens, DaySet withRows) {
    List<String> texts() {
      return List.of(tokens.toString(), withRows.toString());
    }
  }

  private Optional<Stored> stored() {
    return cache
        .read()
        .filter(texts -> !context.trust().doubts())
        .map(texts -> new Stored(ChangeTokens.parse(texts.get(0)), DaySet.parse(texts.get(1))));
  }

  private DaySet stale(Optional<Stored> stored) {
    return stored
        .map(
            known ->
                known
                    .tokens()
                    .differences(input.tokens())
                    .minus(known.withRows().intersect(context.trust().settled(input, context))))
        .orElse(DaySet.ALL)
        .intersect(DayRows.INNER);
  }

  private DaySet refresh() {
    try (Staging staging = new Staging(context.engine())) {
      refresh(staging);
    }
    return DaySet.NONE;
  }

  private void refresh(Staging staging) {
    Optional<Stored> stored = stored();
    DaySet stale = stale(stored);
    DaySet withRows = input.rowCounts().days();
    boolean first = cache.read().isEmpty();
    List<Write> writes = new ArrayList<>(first ? Cache.anew(table, Optional.of(DAY)) : List.of());
    for (DaySet part : input.parts(stale, BATCH_ROWS)) {
      String pairs = context.sql(first ? pairs(part) : newPairs(part));
      writes.add(
          new Write.Append(
              table.table(),
              first
                  ? pairs
                  : context.sql(Relation.from(staging.stage("keydays", pairs), table.columns()))));
    }
    ChangeTokens before = stored.map(Stored::tokens).orElse(ChangeTokens.UNKNOWN);
    cache.write(
        writes,
        stored.map(
            known ->
                new Stored(before.with(stale, ChangeTokens.UNKNOWN), known.withRows().minus(stale))
                    .texts()),
        new Stored(before.with(stale, input.tokens()), withRows).texts());
  }

  private Relation pairs(DaySet days) {
    Relation rows = new DayRows(input, context).on(days);
    Relation pairs =
        rows.select(keys.copied(rows), Dates.dayOf(Sql.opaque(input.time().orElseThrow())).as(DAY));
    return pairs.group(pairs.cols(Column.names(table.columns())));
  }

  private Relation newPairs(DaySet days) {
    Relation now = pairs(days).as("fresh");
    Relation known = table.where(Dates.on(table.col(DAY), days)).extend().as("known");
    return now.join(
            Relation.JoinKind.ANTI, known, Sql.sameKey(now, known, Column.names(table.columns())))
        .select(now.all());
  }
}
