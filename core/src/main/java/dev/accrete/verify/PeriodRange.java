package dev.accrete.verify;

import static dev.accrete.relation.Sql.call;
import static dev.accrete.relation.Sql.date;
import static dev.accrete.relation.Sql.not;
import static dev.accrete.relation.Sql.number;

import dev.accrete.project.Aggregation;
import dev.accrete.project.Cumulative;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.Column;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.Calendar;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import dev.accrete.time.OverTime;
import dev.accrete.time.PeriodExtent;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Consecutive periods, by their numbers, and the days that each of their windows holds. */
record PeriodRange(Recomputation plain, Periods periods, long first, long last) {
  static final String PERIOD = "_accrete_period";
  static final String WINDOW = "_accrete_window";

  private static final long ALL_DAYS = new DayRange(DayRange.MIN, DayRange.MAX).size();

  /** All that a model's table may have. */
  static PeriodRange of(Recomputation plain, Aggregation model) {
    Periods periods = model.timeScope().periods();
    LocalDate through = plain.through();
    long last =
        periods.index(model.timeScope().partial() ? through : periods.lastFinished(through));
    long first = periods.index(model.timeScope().start().orElse(DayRange.MIN));
    if (model instanceof Cumulative table && table.keepSnapshots().isPresent()) {
      first = Math.max(first, last - table.keepSnapshots().getAsInt() + 1);
    }
    return new PeriodRange(plain, periods, first, last);
  }

  PeriodRange between(long from, long to) {
    return new PeriodRange(plain, periods, from, to);
  }

  /** The period itself, as a window. */
  Window period() {
    return new Window.ToDate(periods);
  }

  /** The days that any of the windows holds in any of the periods. */
  DaySet days(Collection<Window> windows) {
    return DaySet.between(
        windows.stream()
            .map(window -> window.start(end(first)))
            .reduce(end(first), DayRange::earlier),
        end(last));
  }

  Expr index(Expr day) {
    return Dates.index(periods, day);
  }

  Expr contains(Expr period) {
    return period.ge(first).and(period.le(last));
  }

  /** The last day of a period, or of as much of it as is built. */
  LocalDate end(long period) {
    return DayRange.earlier(periods.last(period), plain.through());
  }

  Expr end(Expr period) {
    Expr end = Dates.last(periods, period);
    return periods.last(last).isAfter(plain.through())
        ? call("LEAST", end, date(plain.through()))
        : end;
  }

  /** That the window which ends on a date begins no later than a day. */
  Expr reaches(Window window, Expr end, Expr day) {
    if (window.start(end(last)).equals(DayRange.MIN)) {
      return Sql.TRUE;
    }
    if (window instanceof Window.ToDate toDate) {
      return Dates.index(toDate.periods(), day).ge(Dates.index(toDate.periods(), end));
    }
    Window.Trailing trailing = (Window.Trailing) window;
    if (trailing.months() == 0) {
      return Dates.daysBetween(day, end).lt(trailing.days());
    }
    if (trailing.calendar() instanceof Calendar.OfWeeks) {
      return Dates.exit(window, day).gt(end);
    }
    // Not every engine has days before year 1.
    Expr late = call("GREATEST", end, date(window.reach(DayRange.MIN)));
    return day.ge(Dates.addMonths(Dates.addDays(late, number(1)), number(-trailing.months())));
  }

  /** That the window which ends on a date needs no lost day. */
  Expr inReach(Window window, Expr end) {
    return plain.wholeOr(not(reaches(window, end, date(plain.firstInReach().minusDays(1)))));
  }

  /** That a period's range needs no lost day. */
  Expr inReach(PeriodExtent extent, Expr period) {
    if (!plain.hasLostDays()) {
      return Sql.TRUE;
    }
    long known = last + 1;
    while (known > first && !extent.range(end(known - 1)).first().isBefore(plain.firstInReach())) {
      known--;
    }
    return period.ge(known);
  }

  /** The days that an extent holds in any of the periods. */
  DaySet days(PeriodExtent extent) {
    return DaySet.between(extent.range(end(first)).first(), end(last));
  }

  /** Each day of some rows with every {@link #PERIOD} in whose range it counts. */
  Relation holders(Relation rows, PeriodExtent extent) {
    long since = plain.rows().base().rowCounts().first().map(periods::index).orElse(last + 1);
    List<List<Expr>> listed = new ArrayList<>();
    for (long period = Math.max(first, since); period <= last; period++) {
      DayRange range = extent.range(end(period));
      if (range.size() > 0) {
        listed.add(List.of(number(period), date(range.first()), date(range.last())));
      }
    }
    Column day = new Column(ModelRows.DAY, plain.dialect().type(TypeKind.DATE));
    if (listed.isEmpty()) {
      return Relation.empty(
              List.of(new Column(PERIOD, plain.dialect().type(TypeKind.INTEGER)), day))
          .as("_accrete_holders");
    }
    Relation ranges =
        Relation.values(List.of(PERIOD, "since", "upto"), listed)
            .named("ranges", "The days with " + extent.extent().label());
    Relation days = rows.group(rows.cols(day.name())).named("input_days", "The days with input");
    Expr.Ref own = days.col(day.name());
    Relation pairs = days.join(ranges, own.ge(ranges.col("since")).and(own.le(ranges.col("upto"))));
    return extent
        .extent()
        .edge()
        .map(
            edge ->
                pairs.group(
                    ranges.col(PERIOD),
                    (edge == OverTime.FIRST ? Sql.min(own) : Sql.max(own)).as(day.name())))
        .orElseGet(() -> pairs.select(ranges.col(PERIOD), own))
        .named("_accrete_holders", "The periods in which each day counts");
  }

  /**
   * Rows that hold from their day until their {@code next}, each with every {@link #PERIOD} whose
   * range ends in between.
   */
  Relation latest(Relation rows, String next, PeriodExtent extent) {
    long since = plain.rows().base().rowCounts().first().map(periods::index).orElse(last);
    NavigableMap<Long, Long> lastDays = new TreeMap<>();
    for (long period = Math.min(Math.max(first, since), last); period <= last; period++) {
      lastDays.put(period, extent.range(end(period)).last().toEpochDay());
    }
    Relation ends =
        Relation.values(
                List.of(PERIOD, "_accrete_end"),
                lastDays.entrySet().stream()
                    .map(end -> List.of(number(end.getKey()), number(end.getValue())))
                    .toList())
            .named("ends", "The last days with " + extent.extent().label());
    PeriodRange days =
        new PeriodRange(
            plain,
            periods.of(Grain.DAY),
            Collections.min(lastDays.values()),
            Collections.max(lastDays.values()));
    Relation each =
        days.repeat(rows, Sql.coalesce(days.index(rows.col(next)).minus(1), number(days.last())))
            .named("_accrete_each_day", "Each day's row until its group's next");
    return each.join(ends, ends.col("_accrete_end").eq(each.col(PERIOD)))
        .select(ends.col(PERIOD), each.cols(Column.names(rows.columns())))
        .named("_accrete_latest", "On the day on which each period's range ends");
  }

  /** At most how many periods after a day's own a window still holds it. */
  long lasting(Window window) {
    Grain grain = periods.grain();
    int shortest = grain == Grain.DAY ? 1 : Math.max(7, 28 * grain.months());
    return window.equals(period()) ? 0 : Math.min(window.longest(), ALL_DAYS) / shortest + 1;
  }

  /**
   * Each row once for each {@link #PERIOD} of these, from that of its day through {@code until}.
   */
  Relation repeat(Relation rows, Expr until) {
    Expr own = index(rows.col(ModelRows.DAY));
    Expr since = first > periods.index(DayRange.MIN) ? call("GREATEST", own, number(first)) : own;
    Relation spans =
        rows.extend(since.as("since"), call("LEAST", until, number(last)).as("upto"))
            .named(
                "spans", "With the numbers of the first and the last period that it may count in");
    return spans
        .where(spans.col("since").le(spans.col("upto")))
        .repeat(spans.col("since"), spans.col("upto"), PERIOD);
  }

  /** Each day of some rows with every {@link #PERIOD} and {@link #WINDOW} that holds it. */
  Relation holders(Relation rows, List<Window> windows) {
    Relation days =
        rows.where(Dates.on(rows.col(ModelRows.DAY), days(windows)))
            .group(rows.cols(ModelRows.DAY))
            .named("input_days", "The days with input");
    List<List<Expr>> listed = new ArrayList<>();
    windows.forEach(window -> listed.add(List.of(number(listed.size()), number(lasting(window)))));
    Relation numbers =
        Relation.values(List.of(WINDOW, "lasting"), listed)
            .named(
                "frames",
                windows.stream()
                    .map(one -> windows.indexOf(one) + " is " + label(one))
                    .collect(Collectors.joining(", ", "The windows: ", "")));
    Relation pairs =
        repeat(days.crossJoin(numbers), index(days.col(ModelRows.DAY)).plus(numbers.col("lasting")))
            .named("candidates", "Each day and window in each of those periods");
    List<Expr> held = new ArrayList<>();
    for (Window window : windows) {
      held.add(
          pairs
              .col(WINDOW)
              .eq(held.size())
              .and(
                  window.equals(period())
                      ? Sql.TRUE
                      : reaches(window, end(pairs.col(PERIOD)), pairs.col(ModelRows.DAY))));
    }
    return pairs
        .where(Sql.any(held))
        .keep(ModelRows.DAY, PERIOD, WINDOW)
        .named("_accrete_holders", "The periods and windows that hold each day");
  }

  private String label(Window window) {
    return window.equals(period()) ? "the period" : window.label();
  }
}
