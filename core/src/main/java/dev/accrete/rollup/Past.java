package dev.accrete.rollup;

import dev.accrete.ledger.Build;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.Optional;

/** What the ledger knows of a build's past that shapes its cells. */
public final class Past {
  /** For SQL that is only shown, and for a build that has no past yet. */
  static final Past NONE = new Past(Optional.empty());

  private static final String UNKNOWN = "unknown.";

  private final Optional<Build> build;

  private Past(Optional<Build> build) {
    this.build = build;
  }

  public static Past of(Build build) {
    return new Past(Optional.of(build));
  }

  /** The first day with rows. */
  public Optional<LocalDate> firstDay() {
    return build
        .map(known -> known.fingerprints().days())
        .filter(days -> !days.isEmpty())
        .map(DaySet::first);
  }

  /**
   * The last day with rows that was lost before an aggregate was added; {@link DayRange#MIN} if it
   * has seen them all.
   */
  public LocalDate unknownThrough(String aggregate) {
    return build.flatMap(known -> known.day(UNKNOWN + aggregate)).orElse(DayRange.MIN);
  }

  static void markUnknown(Build build, String aggregate, LocalDate through) {
    if (through.isAfter(DayRange.MIN)) {
      build.mark(UNKNOWN + aggregate, through);
    }
  }
}
