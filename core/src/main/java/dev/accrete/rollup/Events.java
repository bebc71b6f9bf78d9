package dev.accrete.rollup;

import dev.accrete.metric.DistinctCount;
import dev.accrete.metric.Merger;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Select;
import dev.accrete.sql.With;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Window;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What changes the windows of a span's periods: rows of a group, a period and a value for some
 * slots. With a carry, only what happened after it is read; without, whatever the first period's
 * windows hold enters at once.
 */
final class Events {
  private static final String ALL = "What enters and leaves each group's windows";

  private final Store store;
  private final Dialect dialect;
  private final DateSql dates;
  private final Slots slots;
  private final Span span;
  private final Optional<String> stored;
  private final List<String> branches = new ArrayList<>();

  /** {@code stored} is the relation of the windows at the end of the period before, if any. */
  Events(Store store, Slots slots, Span span, Optional<String> stored) {
    this.store = store;
    this.dialect = store.dialect();
    this.dates = new DateSql(dialect);
    this.slots = slots;
    this.span = span;
    this.stored = stored;
  }

  /** Adds the steps, and returns the name of the last. */
  String steps(With with) {
    fromState(with);
    if (stored.isPresent()) {
      fromBefore(stored());
    }
    return union(with, "events", ALL);
  }

  /** The same where all slots come from {@code days}, which keeps the columns that it has. */
  String ofDays(With with, Select days) {
    enter(days, slots.all());
    return union(with, "events", ALL);
  }

  /** The same, without the groups that have nothing but their stored windows. */
  String ofChanged(With with) {
    fromState(with);
    String news = union(with, "news", ALL);
    branches.add(Select.from(news).toString());
    fromBefore(Opening.among(stored.orElseThrow(), news));
    return union(with, "events", "With what just those groups had before");
  }

  private void fromState(With with) {
    List<Slot> fromDays = slots.all().stream().filter(slot -> slot.notes().isEmpty()).toList();
    enter(store.daysByGroup(), fromDays.stream().filter(slot -> !spreads(slot)).toList());
    byWindow(fromDays)
        .forEach(
            (window, ofWindow) -> {
              leave(
                  store.daysByGroup(),
                  store.gid(),
                  window,
                  ofWindow.stream()
                      .filter(slot -> slots.mode(slot) == Slots.Mode.RUNNING)
                      .toList());
              spread(with, window, ofWindow.stream().filter(this::spreads).toList());
            });
    for (DistinctCount count : store.layout().distincts()) {
      notes(
          count,
          slots.all().stream()
              .filter(slot -> slot.notes().filter(of -> of.key().equals(count.key())).isPresent())
              .toList());
    }
  }

  private Select stored() {
    return Select.from(stored.orElseThrow());
  }

  private void fromBefore(Select before) {
    branch(
        "the windows at the end of the period before",
        before,
        "gid",
        dates.integer(Long.toString(span.first())),
        slots.carried().stream().filter(slot -> !spreads(slot)).toList(),
        Slot::name);
  }

  private String union(With with, String name, String comment) {
    String query = String.join("\nUNION ALL\n", branches);
    branches.clear();
    return with.step(name, comment, query);
  }

  /** Whether a day has to be handed to each period whose window holds it. */
  private boolean spreads(Slot slot) {
    return slots.mode(slot) == Slots.Mode.MERGED && !span.isSingle();
  }

  /** The first day that the window holds when the span opens. */
  private LocalDate low(Window window) {
    return window.start(stored.isPresent() ? span.firstDay().minusDays(1) : span.end(span.first()));
  }

  /** The first day that has to be added to a slot. */
  private LocalDate entersFrom(Slot slot) {
    boolean handedOn =
        stored.isPresent()
            && (slots.mode(slot) == Slots.Mode.RUNNING || slot.window() instanceof Window.AllTime);
    return handedOn ? span.firstDay() : slot.window().start(span.end(span.first()));
  }

  private DaySet entering(List<Slot> of) {
    return DaySet.between(
        of.stream().map(this::entersFrom).reduce(DayRange.MAX, DayRange::earlier), span.lastDay());
  }

  private DaySet leaving(Window window) {
    return DaySet.between(low(window), window.start(span.lastDay()).minusDays(1));
  }

  private void enter(Select from, List<Slot> of) {
    DaySet days = entering(of);
    branch(
        "days that enter",
        from.where(on("d.day", days)),
        store.gid(),
        span.periodOf(dates, "d.day"),
        of,
        slot -> Conditions.when(since(slot, days), slot.value()));
  }

  private List<String> since(Slot slot, DaySet read) {
    return read.isEmpty() || entersFrom(slot).equals(read.first())
        ? List.of()
        : List.of("d.day >= " + dialect.date(entersFrom(slot)));
  }

  private void leave(Select from, String gid, Window window, List<Slot> of) {
    if (!leaving(window).isEmpty()) {
      branch(
          "days that leave " + window.label(),
          from.where(on("d.day", leaving(window))),
          gid,
          exitPeriod(window, "d.day"),
          of,
          slot -> "-" + slot.value());
    }
  }

  private void notes(DistinctCount count, List<Slot> of) {
    DaySet days = entering(of);
    branch(
        "values that are new to a window",
        store.notesOf(count).where(on("d.day", days)),
        "d.gid",
        span.periodOf(dates, "d.day"),
        of,
        slot -> {
          List<String> conditions = new ArrayList<>(since(slot, days));
          Window window = slot.window();
          conditions.add(
              window instanceof Window.AllTime
                  ? "d.previous IS NULL"
                  : "(d.previous IS NULL OR d.previous < "
                      + dialect.date(low(window))
                      + " OR "
                      + dates.exit(window, "d.previous")
                      + " <= d.day)");
          return Conditions.when(conditions, slot.value());
        });
    for (Slot slot : of) {
      Window window = slot.window();
      if (slots.mode(slot) == Slots.Mode.RUNNING && !leaving(window).isEmpty()) {
        leave(store.notesOf(count), "d.gid", window, List.of(slot));
        Select stays =
            store
                .notesOf(count)
                .where(on("d.day", DaySet.between(low(window), span.lastDay())))
                .where(on("d.previous", leaving(window)))
                .where(dates.exit(window, "d.previous") + " > d.day");
        branch(
            "values that stay in " + window.label() + " by a later day",
            stays,
            "d.gid",
            exitPeriod(window, "d.previous"),
            List.of(slot),
            Slot::value);
      }
    }
  }

  private void spread(With with, Window window, List<Slot> of) {
    if (of.isEmpty()) {
      return;
    }
    String name = "held_" + window.label();
    Select days =
        store
            .daysByGroup()
            .column(store.gid(), "gid")
            .column(span.periodOf(dates, "d.day"), "first_period")
            .column(span.lastHolding(dates, window, "d.day"), "last_period")
            .where(on("d.day", entering(of)));
    of.forEach(slot -> days.column(slot.value(), slot.name()));
    String parts = days.toString();
    if (stored.isPresent() && window instanceof Window.AllTime) {
      parts +=
          "\nUNION ALL\n"
              + stored()
                  .column("gid, " + span.first() + ", " + span.last())
                  .columns(of.stream().map(Slot::name).toList());
    }
    with.step(name + "_days", "The periods whose " + window.label() + " holds each day", parts);
    Select merged =
        Merger.merge(
            dialect,
            with,
            name,
            name + "_days",
            List.of("gid", "first_period", "last_period"),
            of.stream().map(Slot::item).toList());
    with.step(
        name,
        "Days that go to the same periods, merged",
        merged.where("first_period <= last_period"));
    with.step(
        name + "_each",
        "Once for each of those periods",
        dialect.repeat(name, "first_period", "last_period", "period"));
    branch(
        "what " + window.label() + " merges afresh",
        Select.from(name + "_each"),
        "gid",
        "period",
        of,
        Slot::name);
  }

  private String exitPeriod(Window window, String day) {
    return span.periodOf(dates, dates.exit(window, day));
  }

  private void branch(
      String comment,
      Select from,
      String gid,
      String period,
      List<Slot> of,
      Function<Slot, String> value) {
    if (of.isEmpty()) {
      return;
    }
    Set<String> names = of.stream().map(Slot::name).collect(Collectors.toSet());
    from.column(gid, "gid").column(period, "period");
    for (Slot slot : slots.all()) {
      from.column(
          names.contains(slot.name())
              ? value.apply(slot)
              : dialect.cast("NULL", slot.partial().type()),
          slot.name());
    }
    branches.add("-- " + comment + "\n" + from);
  }

  private static Map<Window, List<Slot>> byWindow(List<Slot> of) {
    return of.stream()
        .collect(Collectors.groupingBy(Slot::window, LinkedHashMap::new, Collectors.toList()));
  }

  private String on(String column, DaySet days) {
    return Conditions.onDays(dialect, column, days);
  }
}
