package dev.accrete.run;

import dev.accrete.error.AccreteException;
import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Input;
import dev.accrete.ledger.Build;
import dev.accrete.project.Definition;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.project.StoredQuery;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Watches the sources with a retention whose days are not the model's own, or that a query reads
 * across days. Their expired rows can belong to days that are still in reach, where they would look
 * like deleted ones.
 */
final class ExpiredRows {

  /** A source with a retention, and the model's input that is or reads it. */
  private record Fleeting(Source source, Source input, boolean acrossDays, LocalDate oldest) {}

  private final boolean stored;
  private final List<String> bases;
  private final List<Fleeting> all = new ArrayList<>();

  ExpiredRows(Workspace workspace, Model model, Iterable<String> inputs) {
    this.bases = model.baseTables().stream().map(Name::key).toList();
    this.stored = model instanceof StoredQuery;
    for (String key : inputs) {
      Definition read = workspace.definition(key);
      if (bases.contains(key)
          && model instanceof StoredQuery table
          && !StoredQuery.isUndated(table)) {
        read = table.query();
      }
      if (read instanceof Source input) {
        Input rows =
            model instanceof StoredQuery
                ? workspace.planner(model).rows().input(key)
                : workspace.input(key);
        watch(workspace, input, input, rows);
        workspace
            .upstream(input)
            .sources()
            .forEach(source -> watch(workspace, source, input, rows));
      }
    }
  }

  private void watch(Workspace workspace, Source source, Source input, Input rows) {
    if (source.retentionDays().isEmpty() || source.time().isEmpty()) {
      return;
    }
    boolean acrossDays = rows.readsAcrossDays(source);
    if (acrossDays || !sharesDays(source, input)) {
      DailyRowCounts rowCounts = workspace.input(source.name().text()).rowCounts();
      all.add(new Fleeting(source, input, acrossDays, rowCounts.first().orElse(DayRange.MAX)));
    }
  }

  private boolean sharesDays(Source source, Source input) {
    return bases.contains(input.name().key())
        && (input.retentionDays().isPresent()
            || input.byDay()
            || input.time().map(Name::key).equals(source.time().map(Name::key)));
  }

  /** Refuses to drop rows that may just have expired, and returns warnings of other changes. */
  List<String> check(Build build, ChangedDays.Found found, boolean allowLoss) {
    List<String> warnings = new ArrayList<>();
    DaySet ofBases =
        bases.stream()
            .map(base -> found.suspects().getOrDefault(base, DaySet.NONE))
            .reduce(DaySet.NONE, DaySet::union);
    for (Fleeting one : all) {
      LocalDate before = build.provenance().oldest().get(one.source().name().key());
      if (before == null || !one.oldest().isAfter(before)) {
        continue;
      }
      String key = one.input().name().key();
      boolean joined = !bases.contains(key);
      DaySet days =
          found
              .changed()
              .intersect(found.suspects().getOrDefault(key, DaySet.NONE))
              .minus(joined ? ofBases : DaySet.NONE);
      String cause = "retention has taken the oldest rows of " + one.source().name() + ", and ";
      String remedy =
          joined
              ? "To keep such days as they were built, set 'late' on " + one.input().name()
              : stored
                  ? "To keep such days as they were built, set 'by_day' if that holds, or move the SQL to a source with a 'retention'"
                  : "To keep such days as they were built, give "
                      + one.input().name()
                      + " a 'retention' of the days that it has in full";
      DaySet shrunk = days.intersect(found.shrunk());
      if (!shrunk.isEmpty() && !allowLoss && !sharesDays(one.source(), one.input())) {
        throw AccreteException.failed(
            cause
                + shrunk.describe()
                + " would lose rows. "
                + remedy
                + ". To go on with what is left, pass --allow-loss.");
      }
      if ((joined || one.acrossDays()) && !days.isEmpty() && !allowLoss) {
        warnings.add(
            cause
                + days.describe()
                + " changed, perhaps for lack of them. "
                + (joined
                    ? remedy
                    : "The query of "
                        + one.input().name()
                        + " reads all days: set 'by_day' if it need not, or have it read a table that stores the rows of "
                        + one.source().name()));
      }
    }
    return warnings;
  }

  /** The first day of each of these sources. */
  Map<String, LocalDate> oldest() {
    Map<String, LocalDate> days = new TreeMap<>();
    all.forEach(one -> days.put(one.source().name().key(), one.oldest()));
    return days;
  }
}
