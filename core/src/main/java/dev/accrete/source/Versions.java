package dev.accrete.source;

import dev.accrete.engine.Rows;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Over;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;

/** The queries that tell which of an input's rows count under a unique key. */
final class Versions {
  static final String DAY = "day";
  private static final String MIXED = "mixed";
  private static final String PLACE = "_accrete_place";

  private final Input input;
  private final Keys key;
  private final Keys order;

  Versions(Input delivered, Source.UniqueKey unique) {
    this.input = delivered;
    this.key = new Keys(delivered, unique.columns().stream().map(Name::text).toList());
    this.order = new Keys(delivered, unique.orderBy().stream().map(Name::text).toList(), "o");
  }

  Keys key() {
    return key;
  }

  Keys order() {
    return order;
  }

  /** The columns that tell a version, with its day. */
  List<Column> identity(Dialect dialect) {
    List<Column> columns = new ArrayList<>(key.copiedColumns());
    columns.addAll(order.copiedColumns());
    columns.add(new Column(DAY, dialect.type(TypeKind.DATE)));
    return columns;
  }

  /** The columns of {@link #of}. */
  List<Column> columns(Dialect dialect) {
    List<Column> columns = identity(dialect);
    columns.add(new Column(MIXED, dialect.type(TypeKind.BOOLEAN)));
    return columns;
  }

  /** Of some rows, the greatest of each key, and all that have no key. */
  Relation greatest(Relation rows) {
    List<Expr.Ref> by = rows.refs(order.names().isEmpty() ? key.names() : order.names());
    Over ofKey =
        Over.groups(rows.refs(key.names())).orderBy(by.stream().map(Over::descending).toList());
    Relation placed = rows.extend(ofKey.of(Sql.call("ROW_NUMBER")).as(PLACE));
    return placed
        .where(placed.col(PLACE).eq(1).or(Sql.not(hasKey(placed))))
        .select(placed.cols(Column.names(input.columns())));
  }

  /** A row for each key, order and day among some rows, which says whether those rows differ. */
  Relation of(Relation rows, Expr day) {
    Relation hashed =
        rows.where(hasKey(rows))
            .select(
                key.copied(rows),
                order.copied(rows),
                day.as(DAY),
                Sql.rowHash(rows.refs()).as("row_hash"));
    Expr hash = hashed.col("row_hash");
    return hashed.group(
        Output.of(hashed.cols(key.copies()), hashed.cols(order.copies()), hashed.col(DAY)),
        Sql.min(hash).ne(Sql.max(hash)).as(MIXED));
  }

  /** Two sets of versions, with those that are in both once. */
  Relation together(Relation some, Relation others) {
    Relation both = some.union(others);
    return both.group(
        Output.of(both.cols(key.copies()), both.cols(order.copies()), both.col(DAY)),
        Sql.count(Sql.when(both.col(MIXED), Sql.number(1))).gt(0).as(MIXED));
  }

  /** Some rows without those of some versions. */
  Relation without(Relation rows, Relation versions) {
    Relation lost = versions.extend().as("lost");
    return rows.join(Relation.JoinKind.ANTI, lost, key.same(rows, lost).and(order.same(rows, lost)))
        .select(rows.all());
  }

  /** Those of some versions whose key has several, or rows that differ, each with its rank. */
  Relation ranked(Relation versions) {
    Relation all = versions.named("versions", "The versions of each key");
    Relation contested =
        all.groupHaving(
                all.cols(key.copies()),
                Sql.COUNT.gt(1).or(Sql.count(Sql.when(all.col(MIXED), Sql.number(1))).gt(0)))
            .as("contested");
    Expr rank =
        order.names().isEmpty()
            ? Sql.number(1)
            : Over.groups(all.refs(key.copies()))
                .orderBy(all.refs(order.copies()).stream().map(Over::descending).toList())
                .of(Sql.call("RANK"));
    return all.join(contested, Sql.sameKey(all, contested, key.copies()))
        .select(all.all(), rank.as(PLACE));
  }

  /** The ranked versions that do not count. */
  Relation superseded(Relation ranked) {
    return ranked
        .where(ranked.col(PLACE).gt(1))
        .select(ranked.cols(key.copies()), ranked.cols(order.copies()), ranked.col(DAY));
  }

  /** Stops where the greatest of a key's ranked versions stands for rows that differ. */
  void refuseTies(Relation ranked, Context context) {
    Relation first = ranked.where(ranked.col(PLACE).eq(1));
    Rows ties =
        context.query(
            first
                .groupHaving(
                    Output.of(first.cols(key.copies()), first.cols(order.copies())),
                    Sql.COUNT.gt(1).or(Sql.count(Sql.when(first.col(MIXED), Sql.number(1))).gt(0)))
                .first(1, key.copies()));
    if (!ties.isEmpty()) {
      throw AccreteException.failed(
          input.name()
              + " has rows with "
              + ties.only().describe(key.names(), 0)
              + (order.names().isEmpty()
                  ? ""
                  : " and " + ties.only().describe(order.names(), key.names().size()))
              + " that differ, so 'unique_key' cannot tell which counts. Name a column that tells them apart in 'order_by' ("
              + input.definition().name().at().path()
              + "), or mend the rows.");
    }
  }

  private Expr hasKey(Relation rows) {
    return Sql.any(rows.refs(key.names()).stream().map(Expr::isNotNull).toList());
  }
}
