package dev.accrete.verify;

import dev.accrete.time.DayRange;
import java.util.List;

/** A command that mends differences. */
public sealed interface Remedy {
  /**
   * For inputs that have changed since they were read.
   *
   * @param byDay the queries whose {@code by_day}, if it is wrong, looks the same
   */
  record Recheck(List<String> byDay) implements Remedy {}

  /** For periods that differ although their inputs are as they were read. */
  record Backfill(DayRange days) implements Remedy {}

  /** For rows outside the days that have input, which no backfill reaches. */
  record Rebuild() implements Remedy {}
}
