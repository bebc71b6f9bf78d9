package dev.accrete.rollup;

import dev.accrete.metric.Aggregate;
import dev.accrete.metric.DistinctCount;
import dev.accrete.metric.Latest;
import dev.accrete.metric.Merger;
import dev.accrete.metric.Partial;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The columns that a model's cells need, gathered as its output asks for them. */
public final class Slots {
  /** How a slot gets from one period to the next. */
  enum Mode {
    /** From the period's own days. */
    OWN,
    /** As the previous value, plus the days that enter, less those that leave. */
    RUNNING,
    /** Merged afresh from the partials of all days in the window. */
    MERGED
  }

  private final Dialect dialect;
  private final Window period;
  private final Map<String, Slot> slots = new TreeMap<>();

  public Slots(Dialect dialect, Periods periods) {
    this(dialect, new Window.ToDate(periods));
  }

  private Slots(Dialect dialect, Window period) {
    this.dialect = dialect;
    this.period = period;
  }

  /** A copy that lacks some slots. */
  public Slots without(List<Slot> some) {
    Slots rest = new Slots(dialect, period);
    rest.slots.putAll(slots);
    some.forEach(slot -> rest.slots.remove(slot.name()));
    return rest;
  }

  /** The slots of each window of at most so many days that holds exact sums of partials alone. */
  public List<Slot> ofSumsWithin(int days) {
    Set<Window> mixed =
        slots.values().stream()
            .filter(slot -> mode(slot) != Mode.RUNNING || slot.notes().isPresent())
            .map(Slot::window)
            .collect(Collectors.toSet());
    return slots.values().stream()
        .filter(slot -> slot.window().longest() <= days && !mixed.contains(slot.window()))
        .toList();
  }

  /** The window that is the period itself. */
  public Window period() {
    return period;
  }

  /** The column that counts a window's rows. */
  public String rows(Window window) {
    Partial rows = Partial.rows(dialect);
    return add(rows, window, "d." + rows.name());
  }

  /** The column of a partial of an aggregate. */
  public String of(Aggregate.Merged aggregate, Partial partial, Window window) {
    return aggregate instanceof DistinctCount count
        ? put(partial, window, "d.n", Optional.of(count))
        : add(partial, window, "d." + partial.name());
  }

  /** The column of a tracked value, which only the groups that it can belong to have. */
  public String latest(Layout layout, Latest latest) {
    String levels =
        layout.tracked().stream()
            .filter(column -> column.latest().equals(latest))
            .map(column -> Integer.toString(column.level()))
            .distinct()
            .collect(Collectors.joining(", "));
    for (Partial partial : List.of(latest.time(), latest.value())) {
      String value = "d." + partial.name();
      add(
          partial,
          Window.ALL_TIME,
          layout.grouping().rollsUp()
              ? "CASE WHEN g.level IN (" + levels + ") THEN " + value + " END"
              : value);
    }
    return latest.value().name() + suffix(Window.ALL_TIME);
  }

  /**
   * The column of a partial that each row {@code d} of the days' partials gives as {@code value}.
   */
  public String add(Partial partial, Window window, String value) {
    return put(partial, window, value, Optional.empty());
  }

  private String put(Partial partial, Window window, String value, Optional<DistinctCount> notes) {
    Slot slot = new Slot(new Merger.Item(partial, suffix(window)), window, value, notes);
    slots.putIfAbsent(slot.name(), slot);
    return slot.name();
  }

  private String suffix(Window window) {
    return "_" + (window.equals(period) ? "now" : window.label());
  }

  List<Slot> all() {
    return List.copyOf(slots.values());
  }

  Mode mode(Slot slot) {
    return mode(slot.partial(), slot.window());
  }

  Mode mode(Partial partial, Window window) {
    if (window.equals(period)) {
      return Mode.OWN;
    }
    boolean runs =
        window instanceof Window.AllTime
            ? partial.runs()
            : partial.merge() == Partial.Merge.EXACT_SUM;
    return runs ? Mode.RUNNING : Mode.MERGED;
  }

  /** The columns in which the {@link #carried} slots are stored. */
  public List<Column> carriedColumns() {
    return carried().stream().map(slot -> new Column(slot.name(), slot.partial().type())).toList();
  }

  /** The slots that one period hands on to the next. */
  List<Slot> carried() {
    return slots.values().stream()
        .filter(slot -> mode(slot) == Mode.RUNNING || slot.window() instanceof Window.AllTime)
        .toList();
  }
}
