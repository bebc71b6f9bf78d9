package dev.accrete.rollup;

import dev.accrete.ledger.Fingerprints;
import dev.accrete.model.Job;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Select;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Cuts the periods to write into spans that one statement can take on. */
record Spans(RollupUpkeep upkeep, Store store, Job job) {
  // An all-time slot that is merged afresh costs the square of a span's length.
  private static final int MOST_QUADRATIC = 732;
  // Rows that only pass through still set how much work a crash undoes.
  private static final int PASSING_ROWS_PER_HELD = 8;

  List<Span> of(DaySet days) {
    Periods periods = upkeep.periods();
    List<DayRange> stretches = stretches(days);
    long size = periods.count(days) > stretches.size() ? size() : 1;
    List<Span> spans = new ArrayList<>();
    for (DayRange range : stretches) {
      long last = periods.index(range.last());
      long first = periods.index(range.first());
      // Of even lengths, since a period can cost more in a longer span.
      for (long left = (last - first) / size + 1; left > 0; left--) {
        long end = first + (last - first) / left;
        spans.add(new Span(periods, first, end, job.through()));
        first = end + 1;
      }
    }
    return spans;
  }

  /** Where only a span of one period leaves the standings, the newest finished one is apart. */
  private List<DayRange> stretches(DaySet days) {
    if (upkeep.standings(store, Past.of(job.build())).isEmpty() || days.isEmpty()) {
      return days.ranges();
    }
    LocalDate finished = upkeep.periods().lastFinished(job.through());
    DaySet newest = DaySet.between(upkeep.periods().firstOf(finished), finished).intersect(days);
    return Stream.concat(days.minus(newest).ranges().stream(), newest.ranges().stream())
        .sorted(Comparator.comparing(DayRange::first))
        .toList();
  }

  private long size() {
    Slots slots = upkeep.slots();
    RollupUpkeep.Weight weight = upkeep.weight();
    // A window that is merged afresh takes each day to each period that holds it.
    long copies =
        slots.all().stream()
            .filter(slot -> slots.mode(slot) == Slots.Mode.MERGED)
            .mapToLong(slot -> Math.min(slot.window().longest() / slots.period().longest(), 366))
            .max()
            .orElse(0);
    double rows = alive();
    // Audits need the rows to be kept before they are written.
    if (weight.streams() && copies == 0 && upkeep.model().audits().isEmpty()) {
      rows = Math.max(rows / PASSING_ROWS_PER_HELD, Math.min(rows, changing()));
    }
    long size =
        (long)
            ((double) job.scope().batchRows()
                / (4 * Math.max(1, rows) * (double) (weight.rows() + copies / 8)));
    boolean quadratic =
        slots.carried().stream().anyMatch(slot -> slots.mode(slot) == Slots.Mode.MERGED);
    long most = Math.min(weight.mostPeriods(), quadratic ? MOST_QUADRATIC : Long.MAX_VALUE);
    return Math.max(1, Math.min(size, most));
  }

  /** At most how many groups have a row in a period. */
  private double alive() {
    double groups = groups();
    long longest =
        upkeep.presence().stream()
            .mapToLong(Window::longest)
            .reduce(upkeep.slots().period().longest(), Math::max);
    Fingerprints prints = job.build().fingerprints();
    return Math.min(groups, inGroupsADay((double) prints.rows(DaySet.ALL)) * (double) longest);
  }

  private double groups() {
    if (store.ownIds().isEmpty()) {
      return store.hasKeys()
          ? count(Select.from(store.sql(store.groups())).where(store.isName("")))
          : 1;
    }
    // Nothing lists them all, but the stored windows have those up to their day.
    Optional<LocalDate> stored = Opening.day(job.build());
    DaySet since = stored.map(day -> DaySet.from(day.plusDays(1))).orElse(DaySet.ALL);
    Select later =
        store
            .daysAlone()
            .by(List.of("d.leaf"))
            .where(Conditions.onDays(store.dialect(), "d.day", since));
    return count(Select.from("(" + later + ") AS entities"))
        + (stored.isEmpty()
            ? 0
            : count(Select.from(store.sql(Opening.stored(job.build()).table(store)))));
  }

  /** About how many times in a period a day enters or leaves a group's windows. */
  private double changing() {
    Slots slots = upkeep.slots();
    long edges =
        slots.all().stream()
            .map(Slot::window)
            .filter(window -> !(window instanceof Window.AllTime))
            .distinct()
            .count();
    return inGroupsADay(count(store.daysAlone())) * (double) (slots.period().longest() * edges);
  }

  private double inGroupsADay(double rows) {
    long days = Math.max(1, job.build().fingerprints().days().span().size());
    return rows / (double) days * store.layout().grouping().levels().size();
  }

  private double count(Select rows) {
    return (double) job.engine().query(rows.column("COUNT(*)").toString()).only().integer(0);
  }
}
