package dev.accrete.source;

import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Trust;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Packed;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.usersql.KeyedJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tells on which days of a dated input a joined look-up table has changed. It keeps a hash of each
 * of that table's rows, and gives new change tokens to the days that hold a key whose rows differ.
 */
public final class JoinedKeys {
  /** What lets a look-up table go by its keys. */
  public static final String REMEDY =
      "a JOIN from the dated table straight to it ON equal columns, without a subquery, WITH, expressions or collations, would spare that";

  private static final String HASH = "row_hash";
  private static final String UNKNOWN = "?";

  private final Context context;
  private final Keys columns;
  private final Keys keys;
  private final Input lookUp;

  private JoinedKeys(Context context, Keys columns, Keys keys) {
    this.context = context;
    this.columns = columns;
    this.keys = keys;
    this.lookUp = keys.input();
  }

  /** Empty where keys would spare no scan, or cannot be compared outside the join. */
  public static Optional<JoinedKeys> of(
      Context context, Input dated, Input lookUp, KeyedJoin join) {
    Keys columns = new Keys(dated, join.columns());
    Keys keys = new Keys(lookUp, join.keys());
    return (dated.tokens().isKnown() || Trust.late(dated.definition()).isPresent())
            && !lookUp.awaitsChange()
            && columns.canBeCopied(context)
            && keys.canBeCopied(context)
        ? Optional.of(new JoinedKeys(context, columns, keys))
        : Optional.empty();
  }

  /** The look-up table's change tokens, by the days of the dated input. */
  public ChangeTokens tokens() {
    KeyDays days = new KeyDays(context, columns);
    ChangeTokens whole = lookUp.tokens().spread();
    String version = whole.isKnown() ? whole.toString() : UNKNOWN;
    Cache cache =
        new Cache(
            context,
            "lookup",
            List.of(
                context.keyOf(lookUp),
                Packed.join(keys.names()),
                context.keyOf(columns.input()),
                Packed.join(columns.names())),
            // Under another signature, the days hold other keys than a model may have seen.
            columns.input().signature()
                + lookUp.signature()
                + Packed.join(Column.names(lookUp.columns())));
    Relation.Scan kept =
        cache.table(
            "hashes",
            context.descriptions().of(context.sql(hashes(Relation.empty(lookUp.columns())))));
    return cache
        .read()
        .filter(
            texts -> whole.isKnown() && texts.get(0).equals(version) && !context.trust().doubts())
        .map(texts -> ChangeTokens.parse(texts.get(1)))
        .orElseGet(() -> cache.exclusively(() -> compare(cache, kept, days, version)));
  }

  private ChangeTokens compare(Cache cache, Relation.Scan kept, KeyDays days, String version) {
    Relation rows = hashes(Relation.from(lookUp.relation(), lookUp.columns()));
    Optional<ChangeTokens> before = cache.read().map(texts -> ChangeTokens.parse(texts.get(1)));
    if (before.isEmpty()) {
      // These are what a model has seen that did not go by keys.
      ChangeTokens first =
          version.equals(UNKNOWN) ? ChangeTokens.fresh() : ChangeTokens.parse(version);
      List<Write> writes = new ArrayList<>(Cache.anew(kept, Optional.empty()));
      writes.add(new Write.Append(kept.table(), context.sql(rows)));
      cache.write(writes, Optional.empty(), List.of(version, first.toString()));
      return first;
    }
    try (Staging staging = new Staging(context.engine())) {
      Relation now =
          Relation.from(staging.stage("hashes", context.sql(rows)), kept.columns()).as("fresh");
      Relation both =
          now.union(kept.select(kept.cols(keys.copies()), kept.col(HASH).negated().as(HASH)));
      String staged =
          staging.stage(
              "changed",
              context.sql(
                  both.groupHaving(both.cols(keys.copies()), Sql.sum(both.col(HASH)).ne(0))));
      Relation changed = Relation.from(staged, keys.copiedColumns()).as("changed");
      if (context.query(changed.any()).isEmpty()) {
        cache.write(List.of(version, before.get().toString()));
        return before.get();
      }
      ChangeTokens after = before.get().with(days.holding(changed), ChangeTokens.fresh());
      Relation replacements =
          now.join(changed, Sql.sameKey(now, changed, keys.copies())).select(now.all());
      cache.write(
          List.of(
              new Write.ReplaceKeys(
                  kept.table(), keys.copies(), staged, context.sql(replacements))),
          Optional.empty(),
          List.of(version, after.toString()));
      return after;
    }
  }

  // A key that is NULL equals none.
  private Relation hashes(Relation rows) {
    return rows.where(Sql.all(rows.refs(keys.names()).stream().map(Expr::isNotNull).toList()))
        .select(keys.copied(rows), Sql.rowHash(rows.refs()).as(HASH));
  }
}
