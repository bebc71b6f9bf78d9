package dev.accrete.metric;

import dev.accrete.sql.ColumnType;
import dev.accrete.sql.Dialect;
import java.util.List;
import java.util.function.Function;

/** A sum. Once its last value has left a window it is NULL again, which only a count can tell. */
record Sum(Partial sum, Partial count) implements Aggregate.Merged {
  static Sum of(Dialect dialect, String function, RowValue input, ColumnType type) {
    Partial.Merge merge =
        type.kind().isExactNumber() ? Partial.Merge.EXACT_SUM : Partial.Merge.FLOAT_SUM;
    return new Sum(Partial.of(function, input, type, merge), Count.ofValues(dialect, input));
  }

  @Override
  public String key() {
    return sum.name();
  }

  @Override
  public ColumnType type() {
    return sum.type();
  }

  @Override
  public List<Partial> partials() {
    return List.of(sum, count);
  }

  @Override
  public boolean equalsOrZero(Partial partial) {
    return partial.name().equals(sum.name());
  }

  @Override
  public String finish(Dialect dialect, Function<Partial, String> column) {
    return "(CASE WHEN " + column.apply(count) + " > 0 THEN " + column.apply(sum) + " END)";
  }
}
