package dev.accrete.ledger;

import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What a build was made from, as its last run found it.
 *
 * @param baseTable empty if ledger format 3 wrote it
 * @param inputTypes a hash of its inputs' columns, under which every day has been checked
 * @param columnTypes those of its inputs, by input and column
 * @param firstMeanings what names in its definition first stood for, where their text does not say
 * @param oldest the first day of each source whose expired rows can belong to later days
 * @param definition a hash for each part of its definition; none if ledger format 3 wrote it
 * @param audits the conditions that the table's rows have been checked against
 */
public record Provenance(
    String baseTable,
    String inputTypes,
    Map<String, String> columnTypes,
    Map<String, String> firstMeanings,
    Retention retention,
    Map<String, Dated> dated,
    Map<String, Undated> undated,
    Map<String, LocalDate> oldest,
    Map<String, String> definition,
    List<String> audits) {
  public Provenance {
    definition = Objects.requireNonNullElse(definition, Map.of());
    audits = Objects.requireNonNullElse(audits, List.of());
  }

  public static final Provenance NONE =
      new Provenance(
          "",
          "",
          Map.of(),
          Map.of(),
          Retention.NONE,
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          List.of());

  /**
   * A source with a time.
   *
   * @param definition the hash under which its rows were counted; empty if they were not
   * @param first the earliest day on which it has ever had rows
   */
  public record Dated(String definition, LocalDate first) {}

  /** A source without one; {@code version} changes whenever its rows may have. */
  public record Undated(String definition, String version, long rows) {}

  /**
   * What retention has put out of reach.
   *
   * @param terms the retentions that drew the line
   * @param floor the last day that the build has taken over unread, and so can never compare
   * @param reopened days that were first read behind the line, and have lost no row since
   */
  public record Retention(LocalDate line, String terms, LocalDate floor, DaySet reopened) {
    public static final Retention NONE = new Retention(DayRange.MIN, "", DayRange.MIN, DaySet.NONE);
  }
}
