package dev.accrete.source;

import dev.accrete.engine.Rows;
import dev.accrete.engine.TablePart;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Packed;
import dev.accrete.project.Source;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Renderer;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Keeps every version of a dated input's keys, and apart from them those that are superseded, so
 * that a day's rows can be judged without the other days'. A version that {@code retention} has put
 * out of reach stays, since tables go on counting it.
 */
final class VersionIndex {
  /**
   * The versions that do not count.
   *
   * @param tokens which change on the days where they do
   */
  record Superseded(Relation versions, ChangeTokens tokens) {}

  private final Context context;
  private final Versions versions;
  private final DayRows rows;
  private final Cache cache;
  private final Relation.Scan all;
  private final Relation.Scan lost;
  private final List<String> key;

  VersionIndex(Context context, Input delivered, Versions versions) {
    this.context = context;
    this.versions = versions;
    this.rows = new DayRows(delivered, context);
    this.cache =
        new Cache(
            context,
            "unique",
            List.of(context.keyOf(delivered)),
            delivered.signature() + Packed.join(versions.key().names()));
    this.all = cache.table("versions", versions.columns(context.dialect()));
    this.lost = cache.table("superseded", versions.identity(context.dialect()));
    this.key = versions.key().copies();
  }

  /** Brings the tables up to date. With READ access, what has changed is staged instead. */
  Superseded superseded() {
    return stored()
        .filter(texts -> changed(texts).isEmpty())
        .map(texts -> new Superseded(lost, ChangeTokens.parse(texts.get(1))))
        .orElseGet(() -> cache.exclusively(this::refresh));
  }

  /** Judges all rows anew, beside the stored versions that are out of reach; none without those. */
  Optional<Relation> supersededBesideExpired(Relation delivered) {
    return expired(DaySet.ALL)
        .map(
            past ->
                versions.superseded(
                    versions.ranked(versions.together(versions.of(delivered, rows.day()), past))));
  }

  /** The stored versions of those days that are out of reach, if there can be any. */
  private Optional<Relation> expired(DaySet days) {
    return Optional.of(days.intersect(outOfReach()))
        .filter(past -> !past.isEmpty() && cache.read().isPresent())
        .map(past -> all.where(Dates.on(all.col(Versions.DAY), past)).extend());
  }

  private DaySet outOfReach() {
    if (!(rows.input().definition() instanceof Source source) || source.retentionDays().isEmpty()) {
      return DaySet.NONE;
    }
    DaySet days = rows.input().rowCounts().days().intersect(DaySet.through(context.today()));
    return days.isEmpty() ? days : DaySet.through(source.oldestKept(days.last()).orElseThrow());
  }

  private Optional<List<String>> stored() {
    return cache.read().filter(texts -> !context.trust().doubts());
  }

  private DaySet changed(List<String> stored) {
    return DayRows.widened(ChangeTokens.parse(stored.get(0)).differences(rows.tokens()).coarse());
  }

  private Superseded refresh() {
    if (!cache.isWritable()) {
      // The engine lets the staged rows go when it closes.
      return refresh(new Staging(context.engine()));
    }
    try (Staging staging = new Staging(context.engine())) {
      return new Superseded(lost, refresh(staging).tokens());
    }
  }

  private Superseded refresh(Staging staging) {
    Optional<DaySet> changed = stored().map(this::changed);
    DaySet days = changed.orElse(DaySet.ALL);
    Relation present = versions.of(rows.on(days), rows.day());
    Relation fresh =
        stage(
            staging,
            "versions",
            expired(days).map(past -> versions.together(present, past)).orElse(present));
    List<Write> writes = new ArrayList<>();
    Relation superseded;
    if (changed.isEmpty()) {
      superseded = judged(staging, fresh);
      writes.addAll(Cache.anew(all, Optional.of(Versions.DAY)));
      writes.addAll(Cache.anew(lost, Optional.of(Versions.DAY)));
      writes.add(new Write.Append(all.table(), context.sql(fresh)));
      writes.add(new Write.Append(lost.table(), context.sql(superseded)));
    } else {
      // A key that has left these days may bring an older version back.
      Expr onDays = Dates.on(all.col(Versions.DAY), changed.get());
      Relation both = fresh.select(fresh.cols(key)).union(all.where(onDays).select(all.cols(key)));
      String staged = staging.stage("touched", context.sql(both.group(both.cols(key))));
      Relation touched = Relation.from(staged, versions.key().copiedColumns()).as("touched");
      Relation others =
          all.join(touched, sameKey(all, touched)).where(Sql.not(onDays)).select(all.all());
      Relation renewed = judged(staging, fresh.union(others));
      warnOfKeysThatCountTwice(renewed);
      superseded =
          lost.join(Relation.JoinKind.ANTI, touched, sameKey(lost, touched))
              .select(lost.all())
              .union(renewed);
      writes.add(
          new Write.Replace(
              all.table(), Renderer.expression(context.dialect(), onDays), context.sql(fresh)));
      writes.add(new Write.ReplaceKeys(lost.table(), key, staged, context.sql(renewed)));
    }
    ChangeTokens tokens = tokens(superseded);
    cache.write(writes, Optional.empty(), List.of(rows.tokens().toString(), tokens.toString()));
    return new Superseded(superseded, tokens);
  }

  private void warnOfKeysThatCountTwice(Relation renewed) {
    List<String> identity = Column.names(lost.columns());
    Relation now = renewed.as("renewed");
    expired(DaySet.ALL)
        .map(past -> past.as("past"))
        .map(
            past ->
                past.join(now, Sql.sameKey(past, now, identity))
                    .join(Relation.JoinKind.ANTI, lost, Sql.sameKey(past, lost, identity))
                    .select(past.col(Versions.DAY), past.cols(key))
                    .first(1, key))
        .map(context::query)
        .filter(found -> !found.isEmpty())
        .map(Rows::only)
        .ifPresent(
            row ->
                context
                    .reporter()
                    .warning(
                        "%s has a newer version of a row of %s (%s), but 'retention' has put that day out of reach. Tables that have built it count both versions"
                            .formatted(
                                rows.input().name(),
                                row.date(0),
                                row.describe(versions.key().names(), 1))));
  }

  // A key of one column is never NULL here, and engines skip more of a table for a plain equality.
  private Expr sameKey(Relation left, Relation right) {
    return key.size() == 1
        ? left.col(key.get(0)).eq(right.col(key.get(0)))
        : Sql.sameKey(left, right, key);
  }

  private Relation judged(Staging staging, Relation candidates) {
    Relation ranked = stage(staging, "ranked", versions.ranked(candidates));
    versions.refuseTies(ranked, context);
    return versions.superseded(ranked);
  }

  private ChangeTokens tokens(Relation superseded) {
    Relation prints =
        superseded.group(
            superseded.col(Versions.DAY), Sql.sum(Sql.rowHash(superseded.refs())).as("row_hash"));
    return ChangeTokens.of(
        context.query(prints).rows().stream()
            .map(
                day -> new TablePart(DayRows.widened(DaySet.of(List.of(day.date(0)))), day.text(1)))
            .toList());
  }

  private Relation stage(Staging staging, String purpose, Relation query) {
    return Relation.from(staging.stage(purpose, context.sql(query)), query.columns());
  }
}
