package dev.accrete.input;

import dev.accrete.ledger.ChangeTokens;
import dev.accrete.project.Definition;
import dev.accrete.project.Source;
import dev.accrete.sql.Column;
import dev.accrete.sql.Typed;
import dev.accrete.time.DaySet;
import java.util.List;
import java.util.Optional;

/** A source or a model as its readers see it. Each answer is worked out once, when first asked. */
public interface Input {
  Definition definition();

  default String name() {
    return definition().name().text();
  }

  /** Its columns. Every TIMESTAMP among them is in the project's zone. */
  List<Column> columns();

  /** The expression over its columns that puts a row in a day; empty for a look-up table. */
  Optional<Typed> time();

  /** What stands for it in a FROM clause: a table's name or a bracketed query. */
  String relation();

  /** The same for at least the rows of these days, and those without a time. */
  default String relation(DaySet days) {
    return relation();
  }

  /** A query for the rows, as a base table has them, of just these days. It has a time. */
  String select(DaySet days);

  /** Whether a plan has yet to change rows that it rests on, so that its own cannot be judged. */
  default boolean awaitsChange() {
    return false;
  }

  /** Why a change can have all its days read again, and what would spare that. */
  default Optional<String> whyWhole() {
    return Optional.empty();
  }

  /** Whether the rows of a day may rest on rows of any day of this dated source. */
  default boolean readsAcrossDays(Source dated) {
    return false;
  }

  /**
   * Cuts days into parts that cost no more to read one by one than together. All but the last have
   * at least so many rows.
   */
  default List<DaySet> parts(DaySet days, long rows) {
    return List.of(days);
  }

  /** Changes whenever the meaning of its rows or the type of a column does. */
  String signature();

  /** The signature without the columns' names and types, which new data can change. */
  default String definitionHash() {
    return signature();
  }

  /** Which days may have changed, from metadata alone. */
  ChangeTokens tokens();

  /** How many rows each day has. It has a time. */
  DailyRowCounts rowCounts();

  Readiness readiness();
}
