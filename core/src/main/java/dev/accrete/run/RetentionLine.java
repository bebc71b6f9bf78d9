package dev.accrete.run;

import dev.accrete.input.DailyRowCounts;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Provenance;
import dev.accrete.project.Source;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The last day that the retention of a model's sources puts out of reach. It does not move back
 * when a source's newest days are away, for the days behind it may be half purged by then.
 */
final class RetentionLine {
  private final String terms;
  private final LocalDate drawn;
  private final LocalDate firstKept;
  private final String keeper;

  /**
   * Where the sources draw it today.
   *
   * @param built the days on which a build found rows of a source
   */
  RetentionLine(Workspace workspace, List<Source> fleeting, Function<Source, DaySet> built) {
    LocalDate line = DayRange.MIN;
    LocalDate first = DayRange.MIN;
    String name = fleeting.isEmpty() ? "its source" : fleeting.get(0).name().text();
    for (Source source : fleeting) {
      DailyRowCounts rowCounts = workspace.input(source.name().text()).rowCounts();
      DaySet days =
          rowCounts
              .days()
              .intersect(DaySet.through(workspace.context().today()))
              .union(built.apply(source));
      LocalDate oldest =
          days.isEmpty() ? DayRange.MIN : source.oldestKept(days.last()).orElseThrow();
      if (oldest.isAfter(line)) {
        line = oldest;
        first = rowCounts.first().orElse(DayRange.MAX);
        name = source.name().text();
      }
    }
    this.drawn = line;
    this.firstKept = first;
    this.keeper = name;
    this.terms =
        fleeting.stream()
            .map(source -> source.retentionDays().orElseThrow() + "d")
            .sorted()
            .collect(Collectors.joining(" "));
  }

  /**
   * Where it stands for a build. With a longer retention, or none, the days that the sources still
   * have whole come back in reach.
   *
   * @param diminished the days that have fewer rows than the build read
   */
  LocalDate of(Build build, Supplier<DaySet> diminished) {
    Provenance.Retention known = build.provenance().retention();
    LocalDate before = known.line();
    if (before.isAfter(drawn) && !known.terms().equals(terms)) {
      DaySet purged = diminished.get().intersect(DaySet.through(before));
      before = DayRange.later(purged.isEmpty() ? DayRange.MIN : purged.last(), known.floor());
    }
    return DayRange.later(before, drawn);
  }

  /** Where it stands for a build that has read nothing. */
  LocalDate drawn() {
    return drawn;
  }

  /** The first day with rows of the source that draws it. */
  LocalDate firstKept() {
    return firstKept;
  }

  /** The name of that source. */
  String keeper() {
    return keeper;
  }

  /** The retentions that draw it. */
  String terms() {
    return terms;
  }
}
