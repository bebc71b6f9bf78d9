package dev.accrete.verify;

import dev.accrete.sql.Conditions;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Select;
import dev.accrete.sql.With;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Consecutive periods, by their numbers, and the days that each of their windows holds. */
record Frames(Subject subject, Periods periods, long first, long last) {
  static final String PERIOD = "_accrete_p";
  static final String WINDOW = "_accrete_w";

  LocalDate end(long period) {
    return DayRange.earlier(periods.last(period), subject.through());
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

  String index(String date) {
    return dates().index(periods, date);
  }

  String start(String period) {
    return dates().first(periods, period);
  }

  /** The last day of a period, or of as much of it as is built. */
  String end(String period) {
    return "LEAST("
        + dates().last(periods, period)
        + ", "
        + subject.dialect().date(subject.through())
        + ")";
  }

  /** The first day of the window that ends on a date. */
  String start(Window window, String end) {
    Dialect dialect = subject.dialect();
    if (window.start(end(last)).equals(DayRange.MIN)) {
      return dialect.date(DayRange.MIN);
    }
    // Not every engine has days before year 1.
    return window.start(end(first)).equals(DayRange.MIN)
        ? "CASE WHEN %s <= %s THEN %s ELSE %s END"
            .formatted(
                end,
                dialect.date(window.reach(DayRange.MIN)),
                dialect.date(DayRange.MIN),
                countedBack(window, end))
        : countedBack(window, end);
  }

  private String countedBack(Window window, String end) {
    Dialect dialect = subject.dialect();
    if (window instanceof Window.Trailing trailing) {
      String start = dialect.addDays(end, Integer.toString(1 - trailing.days()));
      return trailing.months() == 0
          ? start
          : dialect.addMonths(start, Integer.toString(-trailing.months()));
    }
    return dates().firstOf(((Window.ToDate) window).periods(), end);
  }

  /** That the window that ends on a date needs no lost day. */
  String inReach(Window window, String end) {
    return subject.hasLostDays()
        ? start(window, end) + " >= " + subject.dialect().date(subject.firstInReach())
        : "TRUE";
  }

  /** Adds the steps that pair each day with input with the periods and windows that hold it. */
  String holders(With with, Facts facts, List<Window> windows) {
    Dialect dialect = subject.dialect();
    String numbers =
        with.step(
            "_accrete_windows",
            "The windows",
            dialect.values(
                List.of(WINDOW),
                IntStream.range(0, windows.size())
                    .mapToObj(i -> List.of(Integer.toString(i)))
                    .toList()));
    String all =
        with.step(
            "_accrete_periods",
            "Each in every period",
            dialect.repeat(numbers, Long.toString(first), Long.toString(last), PERIOD));
    String ends =
        with.step(
            "_accrete_ends",
            "Where they end",
            Select.from(all).column("*").column(end(PERIOD), "last_day"));
    String starts =
        IntStream.range(0, windows.size())
            .mapToObj(i -> " WHEN " + i + " THEN " + start(windows.get(i), "last_day"))
            .collect(Collectors.joining("", "CASE " + WINDOW, " END"));
    String frames =
        with.step(
            "_accrete_frames",
            "Where they begin",
            Select.from(ends).column("*").column(starts, "first_day"));
    String days =
        with.step(
            "_accrete_input_days",
            "The days with input",
            Select.from(facts.activeDays())
                .by(List.of(Facts.DAY))
                .where(Conditions.onDays(dialect, Facts.DAY, days(windows))));
    return with.step(
        "_accrete_holders",
        "The windows that hold each day",
        Select.from(days)
            .join("CROSS JOIN " + frames)
            .columns(List.of(Facts.DAY, PERIOD, WINDOW))
            .where(Facts.DAY + " BETWEEN first_day AND last_day"));
  }

  private DateSql dates() {
    return new DateSql(subject.dialect());
  }
}
