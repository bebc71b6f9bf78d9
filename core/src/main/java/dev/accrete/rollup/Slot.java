package dev.accrete.rollup;

import dev.accrete.metric.DistinctCount;
import dev.accrete.metric.Merger;
import dev.accrete.metric.Partial;
import dev.accrete.time.Window;
import java.util.Optional;

/**
 * One partial over one window: a column of the cells.
 *
 * @param value what a row {@code d} of the days' partials contributes
 * @param notes the distinct count whose notes it is added up from instead
 */
public record Slot(Merger.Item item, Window window, String value, Optional<DistinctCount> notes) {
  public String name() {
    return item.name();
  }

  public Partial partial() {
    return item.partial();
  }
}
