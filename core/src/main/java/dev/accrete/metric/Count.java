package dev.accrete.metric;

import dev.accrete.sql.ColumnType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import java.util.List;
import java.util.function.Function;

/** An aggregate that adds up and is 0 over no rows. */
record Count(Partial count, ColumnType type) implements Aggregate.Merged {
  static Partial ofValues(Dialect dialect, RowValue input) {
    return Partial.of("count", input, dialect.type(TypeKind.INTEGER), Partial.Merge.EXACT_SUM);
  }

  @Override
  public String key() {
    return count.name();
  }

  @Override
  public List<Partial> partials() {
    return List.of(count);
  }

  @Override
  public boolean equalsOrZero(Partial partial) {
    return partial.name().equals(count.name());
  }

  @Override
  public String finish(Dialect dialect, Function<Partial, String> column) {
    return dialect.cast("COALESCE(" + column.apply(count) + ", 0)", type);
  }
}
