package dev.accrete.rollup;

import dev.accrete.metric.Merger;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Select;
import dev.accrete.sql.With;
import dev.accrete.time.Grain;
import dev.accrete.time.Window;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns the state into cells: a group's slots in a period. */
public final class Cells {
  private final Store store;
  private final Dialect dialect;
  private final Slots slots;

  public Cells(Store store, Slots slots) {
    this.store = store;
    this.dialect = store.dialect();
    this.slots = slots;
  }

  /**
   * The slots of each group in the periods in which something changes for it, with the number of
   * the next such period.
   *
   * @param stored the relation of the windows at the end of the period before, if there is one
   */
  public Select totals(With with, Span span, Optional<String> stored) {
    return totals(with, span, new Events(store, slots, span, stored).steps(with));
  }

  /**
   * The totals of one period without distinct counts, from the days' partials alone. Aggregates of
   * the columns that {@code days} has can be added to it.
   */
  public Select totalsOfDays(With with, Span span, Select days) {
    return totals(with, span, new Events(store, slots, span, Optional.empty()).ofDays(with, days));
  }

  /** The totals of one period, of just the groups whose stored windows do not hold for it. */
  public Select changedTotals(With with, Span span, String stored) {
    return totals(with, span, new Events(store, slots, span, Optional.of(stored)).ofChanged(with));
  }

  /**
   * Adds the slots of a group that {@link #changedTotals} leaves out, from its stored {@code s}.
   */
  public Select unchanged(Select stored) {
    return withSlots(stored, slot -> dialect.cast("NULL", slot.partial().type()));
  }

  /**
   * Adds the slots of any group, from its stored windows {@code s}, which hold for the period, and
   * the {@link #changedTotals} for the slots that are not stored.
   */
  public Select upToDate(Select stored, String changed) {
    return withSlots(
        stored.join("LEFT JOIN " + changed + " AS f ON f.gid = s.gid"), slot -> "f." + slot.name());
  }

  private Select withSlots(Select stored, Function<Slot, String> others) {
    for (Slot slot : slots.all()) {
      stored.column(
          slots.carried().contains(slot) ? "s." + slot.name() : others.apply(slot), slot.name());
    }
    return stored;
  }

  private Select totals(With with, Span span, String events) {
    if (areDays(span)) {
      return Select.from(events);
    }
    Select merged =
        Merger.merge(
            dialect,
            with,
            "events",
            events,
            List.of("gid", "period"),
            slots.all().stream().map(Slot::item).toList());
    if (!runs(span)) {
      return merged;
    }
    String order = "PARTITION BY gid ORDER BY period";
    Select totals =
        Select.from(with.step("changes", "Added up by group and period", merged))
            .column("gid, period");
    for (Slot slot : slots.all()) {
      totals.column(
          slots.mode(slot) == Slots.Mode.RUNNING
              ? Merger.running(
                  dialect, slot.item(), order + " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW")
              : slot.name(),
          slot.name());
    }
    return totals.column("LEAD(period) OVER (" + order + ")", "next_period");
  }

  /** Adds the steps from the totals to the cells of groups that have rows in any of the windows. */
  public String cells(With with, String totals, Span span, List<Window> windows) {
    return cells(with, totals, span, windows, List.of());
  }

  /** The same, for totals with further columns, which each of their cells keeps. */
  public String cells(
      With with, String totals, Span span, List<Window> windows, List<String> further) {
    List<String> lasting = lasting(windows);
    Select present = Select.from(totals).where(present(windows));
    if (lasting.isEmpty() || !runs(span)) {
      return with.step("cells", "The groups that have a row", present);
    }
    with.step(
        "lasting",
        "The groups that have a row, and until when nothing changes for them",
        present
            .column("*")
            .column(
                "CASE WHEN "
                    + Conditions.any(lasting)
                    + " THEN COALESCE(next_period - 1, "
                    + span.last()
                    + ") ELSE period END",
                "last_period"));
    with.step(
        "repeated",
        "Once for each of those periods",
        dialect.repeat("lasting", "period", "last_period", "each_period"));
    Select cells =
        Select.from("repeated").column("gid").column("each_period", "period").columns(further);
    for (Slot slot : slots.all()) {
      cells.column(
          slots.mode(slot) == Slots.Mode.RUNNING
              ? slot.name()
              : "CASE WHEN each_period = repeated.period THEN " + slot.name() + " END",
          slot.name());
    }
    return with.step("cells", "Only running values last beyond their period", cells);
  }

  /** The ids of the groups that have any of the {@link #cells}, and perhaps one NULL. */
  public Select groups(String totals, List<Window> windows) {
    // DuckDB expects many groups of an expression. Joined to the totals again, they then stream
    // past them, and what has been added to them is not copied into a hash table.
    return Select.from(totals + " AS t")
        .by("CASE WHEN " + present(windows) + " THEN t.gid END", "gid");
  }

  private String present(List<Window> windows) {
    String active = slots.rows(slots.period()) + " > 0";
    return Conditions.any(Stream.concat(Stream.of(active), lasting(windows).stream()).toList());
  }

  private List<String> lasting(List<Window> windows) {
    return windows.stream()
        .filter(window -> !window.equals(slots.period()))
        .map(window -> slots.rows(window) + " > 0")
        .toList();
  }

  /** Whether each cell is one row of the days' partials, so that there is nothing to merge. */
  private boolean areDays(Span span) {
    return span.periods().grain() == Grain.DAY
        && !store.layout().grouping().rollsUp()
        && slots.all().stream()
            .allMatch(slot -> slots.mode(slot) == Slots.Mode.OWN && slot.notes().isEmpty());
  }

  private boolean runs(Span span) {
    return !span.isSingle() && !slots.carried().isEmpty();
  }
}
