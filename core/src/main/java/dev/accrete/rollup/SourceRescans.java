package dev.accrete.rollup;

import dev.accrete.aggregate.RescannedWindow;
import dev.accrete.error.Problem;
import dev.accrete.project.Metric;
import dev.accrete.rows.Attempts;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** What the aggregates that keep no state of their days need from the source. */
record SourceRescans(RollupPlanner planner) {
  /** Refuses those that reach further back than a source keeps its rows. */
  void requireRetention(String source, int days) {
    List<Problem> problems = new ArrayList<>();
    for (RescannedWindow rescanned : planner.rescanned()) {
      if (rescanned.digest().isEmpty() && rescanned.extent().longest() > Math.max(1, days - 1)) {
        Metric metric = rescanned.aggregate().call().metric();
        String window =
            !rescanned.extent().extent().offsets().isEmpty()
                ? "earlier periods"
                : rescanned.window().equals(planner.windowColumns().period())
                    ? "a " + planner.periods().grain().label()
                    : rescanned.window().label();
        problems.add(
            new Problem(
                planner.aggregation().name().at(),
                "the metric "
                    + metric.name()
                    + " has to rescan the rows of "
                    + window
                    + ", but the retention of "
                    + source
                    + " keeps only "
                    + days
                    + " days, of which the oldest may be incomplete; use a shorter window, or an aggregate that adds up"));
      }
    }
    Attempts.raise(problems);
  }

  /** The days that are scanned to write the periods of some days. */
  DaySet days(DaySet written) {
    List<DayRange> read = new ArrayList<>();
    for (RescannedWindow one :
        planner.rescanned().stream().filter(any -> any.digest().isEmpty()).toList()) {
      for (DayRange days : written.ranges()) {
        LocalDate end = DayRange.earlier(days.last(), planner.periods().lastOf(days.first()));
        read.add(
            new DayRange(one.extent().range(end).first(), one.extent().range(days.last()).last()));
      }
    }
    return DaySet.ofRanges(read);
  }
}
