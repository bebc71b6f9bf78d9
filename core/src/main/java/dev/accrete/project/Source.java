package dev.accrete.project;

import dev.accrete.error.Position;
import dev.accrete.sql.DeclaredType;
import dev.accrete.time.DayRange;
import dev.accrete.usersql.Lexicon;
import dev.accrete.usersql.Templates;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Where rows come from, with the chosen target's overrides applied.
 *
 * @param zone the zone of timestamps that carry none, where the source sets one
 * @param ready empty where the source does not say
 * @param lateDays empty for {@code all}
 * @param mayShrink whether it is normal for it to lose most rows of a day, or of the table
 * @param changedAt a column in which a new or changed row has a greater value than any before
 * @param byDay whether a day's rows depend only on that day of each dated input
 */
public record Source(
    Name name,
    String description,
    Origin origin,
    Optional<Name> time,
    Optional<ZoneId> zone,
    List<TypedColumn> types,
    CsvOptions csv,
    Optional<Validity> valid,
    Optional<Ready> ready,
    OptionalInt lateDays,
    OptionalInt retentionDays,
    boolean mayShrink,
    List<SourceAudit> audits,
    Optional<UniqueKey> uniqueKey,
    Optional<Name> changedAt,
    boolean byDay,
    List<Name> reads)
    implements Definition {

  /** One that says only where its rows are, and which of their columns are times or have a type. */
  public static Source of(
      Name name,
      Origin origin,
      Optional<Name> time,
      Optional<Validity> valid,
      List<TypedColumn> types) {
    return new Source(
        name,
        "",
        origin,
        time,
        Optional.empty(),
        types,
        CsvOptions.NONE,
        valid,
        Optional.empty(),
        OptionalInt.empty(),
        OptionalInt.empty(),
        false,
        List.of(),
        Optional.empty(),
        Optional.empty(),
        false,
        List.of());
  }

  /** The oldest day that its retention keeps, perhaps in part, once it has rows through a day. */
  public Optional<LocalDate> oldestKept(LocalDate newest) {
    return retentionDays.stream()
        .mapToObj(days -> DayRange.clamp(newest.minusDays(days - 1L)))
        .findFirst();
  }

  /** What its rows come from, which is {@link #reads} without what only {@code ready} reads. */
  public List<Name> queried(Lexicon lexicon) {
    if (!(origin instanceof QueryOrigin query)) {
      return List.of();
    }
    List<String> named =
        Templates.placeholders(query.sql().text(), lexicon).stream()
            .map(token -> TableReference.of(token, this::reads).key())
            .toList();
    return reads.stream().filter(read -> named.contains(read.key())).toList();
  }

  private boolean reads(String name) {
    return reads.stream().anyMatch(read -> read.key().equals(Name.key(name)));
  }

  /** Where the rows are. */
  public sealed interface Origin {}

  /** Files that match a glob, relative to the project, or a path with a scheme. */
  public record FileOrigin(String glob, Optional<String> sheet, Position at) implements Origin {
    public FileOrigin(String glob, Position at) {
      this(glob, Optional.empty(), at);
    }
  }

  /**
   * A table of the target, as the user's SQL names it.
   *
   * @param partition a column other than the time by which the engine can skip rows
   */
  public record TableOrigin(SqlText table, Optional<Name> partition) implements Origin {}

  /** A query over other sources and models. */
  public record QueryOrigin(SqlText sql) implements Origin {}

  /** A column whose type the user gives. */
  public record TypedColumn(Name column, DeclaredType type) {}

  /**
   * Of rows that agree on {@code columns}, only the greatest counts.
   *
   * @param orderBy empty where there is neither an order nor a time
   */
  public record UniqueKey(List<Name> columns, List<Name> orderBy) {}

  /** The columns that bound a version in an existing history table. */
  public record Validity(Name from, Name to) {}

  /** How to tell through which day the source is complete. */
  public sealed interface Ready {}

  /** The ways that need no argument. */
  public enum ReadyMode implements Ready {
    ROWS,
    NEXT,
    ALWAYS
  }

  /** The date that a query returns. */
  public record ReadyQuery(SqlText sql) implements Ready {}

  /** The day before the first whose marker file is missing. */
  public record ReadyMarker(String pattern, Position at) implements Ready {}
}
