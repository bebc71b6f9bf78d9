package dev.accrete.source;

import dev.accrete.input.Context;
import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Input;
import dev.accrete.input.Readiness;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.project.Definition;
import dev.accrete.project.Source;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.sql.Typed;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.util.List;
import java.util.Optional;

/**
 * An input of whose rows only one counts for each key. Its counts and its readiness are those of
 * the rows as they are delivered, since a row that is superseded is not lost.
 */
final class UniqueInput implements Input {
  private final Input delivered;
  private final Context context;
  private final Versions versions;
  private final Memo<Optional<VersionIndex.Superseded>> superseded;

  UniqueInput(Input delivered, Source.UniqueKey key, Context context) {
    this.delivered = delivered;
    this.context = context;
    this.versions = new Versions(delivered, key);
    this.superseded = new Memo<>(() -> context.trust().level() + delivered.tokens(), this::judge);
  }

  @Override
  public Definition definition() {
    return delivered.definition();
  }

  @Override
  public List<Column> columns() {
    return delivered.columns();
  }

  @Override
  public Optional<Typed> time() {
    return delivered.time();
  }

  @Override
  public String relation() {
    return "(" + context.sql(versions.greatest(all())) + ")";
  }

  @Override
  public String select(DaySet days) {
    Optional<VersionIndex.Superseded> known =
        context.trust().doubts() || days.isEmpty() ? Optional.empty() : superseded.get();
    if (known.isEmpty()) {
      context.scans().add(name(), days.isEmpty() ? days : DaySet.ALL);
      Relation rows =
          versions.greatest(
              days.isEmpty() ? Relation.opaque(delivered.select(days), columns()) : all());
      return context.sql(rows.where(Dates.on(Sql.opaque(time().orElseThrow()), days)));
    }
    Relation rows = Relation.opaque(delivered.select(days), columns()).as("delivered");
    Relation every = known.get().versions();
    Relation lost = every.where(Dates.on(every.col(Versions.DAY), DayRows.widened(days)));
    return context.sql(versions.greatest(versions.without(rows, lost)));
  }

  @Override
  public List<DaySet> parts(DaySet days, long rows) {
    return !context.trust().doubts() && superseded.get().isPresent()
        ? delivered.parts(days, rows)
        : List.of(days);
  }

  @Override
  public String signature() {
    return delivered.signature();
  }

  @Override
  public String definitionHash() {
    return delivered.definitionHash();
  }

  /** Also refuses rows that tie and differ. */
  @Override
  public ChangeTokens tokens() {
    return superseded
        .get()
        .map(known -> delivered.tokens().and(known.tokens()))
        .orElseGet(() -> delivered.tokens().spread());
  }

  @Override
  public DailyRowCounts rowCounts() {
    return delivered.rowCounts();
  }

  @Override
  public Readiness readiness() {
    return delivered.readiness();
  }

  @Override
  public Optional<String> whyWhole() {
    return delivered
        .whyWhole()
        .or(
            () ->
                time().isEmpty() || canBeIndexed()
                    ? Optional.empty()
                    : Optional.of(
                        "the 'unique_key' or 'order_by' of "
                            + name()
                            + " is nested or may have a collation (plain values would spare that)"));
  }

  @Override
  public boolean awaitsChange() {
    return delivered.awaitsChange();
  }

  @Override
  public boolean readsAcrossDays(Source dated) {
    return delivered.readsAcrossDays(dated);
  }

  private boolean canBeIndexed() {
    return versions.key().canBeCopied(context) && versions.order().canBeCopied(context);
  }

  private Optional<VersionIndex.Superseded> judge() {
    ChangeTokens tokens = delivered.tokens();
    Cache checked = new Cache(context, "ties", List.of(context.keyOf(this)), signature());
    boolean doubted = context.trust().doubts();
    if (time().isPresent()
        && tokens.isKnown()
        && canBeIndexed()
        && (checked.isWritable() || !doubted)) {
      return Optional.of(new VersionIndex(context, delivered, versions).superseded());
    }
    List<String> version = List.of(tokens.spread().toString());
    if (!tokens.isKnown() || doubted || !checked.read().equals(Optional.of(version))) {
      context.scans().add(name(), DaySet.ALL);
      versions.refuseTies(versions.ranked(versions.of(all(), Sql.date(DayRange.MAX))), context);
      checked.write(version);
    }
    return Optional.empty();
  }

  /** The delivered rows, without those that an expired version supersedes. */
  private Relation all() {
    Relation rows = Relation.from(delivered.relation(), columns());
    if (time().isEmpty() || !canBeIndexed()) {
      return rows;
    }
    return new VersionIndex(context, delivered, versions)
        .supersededBesideExpired(rows)
        .map(lost -> versions.without(rows.as("delivered"), lost))
        .orElse(rows);
  }
}
