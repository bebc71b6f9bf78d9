package dev.accrete.metric;

import dev.accrete.sql.ColumnType;
import dev.accrete.sql.Dialect;
import java.util.List;
import java.util.function.Function;

/** How one aggregate call is kept. Equal calls in different metrics have one key and one state. */
public sealed interface Aggregate permits Aggregate.Merged, Rescan {
  String key();

  /** What the engine gives for the call. */
  ColumnType type();

  /** The values of a row that it depends on. */
  List<RowValue> inputs();

  /** An aggregate whose value follows from merged partials. */
  sealed interface Merged extends Aggregate
      permits Count, Sum, Average, Spread, Fold, DistinctCount {
    List<Partial> partials();

    /** Its value, given the partials' columns, all of which are NULL over no rows. */
    String finish(Dialect dialect, Function<Partial, String> column);

    /** Whether its value is that of a partial, if NULL is taken for 0 in both. */
    default boolean equalsOrZero(Partial partial) {
      return false;
    }

    @Override
    default List<RowValue> inputs() {
      return partials().stream().flatMap(partial -> partial.inputs().stream()).distinct().toList();
    }
  }
}
