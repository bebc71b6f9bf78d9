package dev.accrete.ledger;

import dev.accrete.project.Name;
import dev.accrete.sql.TableName;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads a model as ledger format 3 wrote it, with a text under a name for each fact. Its next
 * commit writes it anew. The stored windows of that format are dropped, and made again from the
 * days.
 */
record FormatThree(String stateDataset) {
  ModelState state(String key, Entries entries) {
    Optional<Build> live = build(entries.under("live."));
    NavigableMap<Long, RunRecord> log = new TreeMap<>();
    entries.each("run.", FormatThree::run).values().forEach(run -> log.put(log.size() + 1L, run));
    String table = live.map(build -> Name.key(build.output().toString())).orElse("");
    return new ModelState(
        key,
        new Claim("", key, table, ""),
        new Progress(live, build(entries.under("next."))),
        entries.text("changes").isEmpty()
            ? ChangeTokens.NONE
            : ChangeTokens.parse(entries.text("changes")),
        log);
  }

  private static RunRecord run(String entry) {
    String[] fields = entry.split("\\|", 7);
    return new RunRecord(
        Instant.parse(fields[0]),
        Duration.ofMillis(Long.parseLong(fields[1])),
        Long.parseLong(fields[2]),
        Long.parseLong(fields[3]),
        DaySet.parse(fields[4]),
        DaySet.parse(fields[5]),
        fields[6]);
  }

  private Optional<Build> build(Entries entries) {
    if (entries.all().isEmpty()) {
      return Optional.empty();
    }
    Entries marks = entries.under("mark.");
    String[] hashes = entries.text("signature").split(" ", -1);
    // It counted no source rows, but a source had at least one on each of its first days.
    Map<String, Fingerprints> least = new TreeMap<>();
    marks
        .each("first.", LocalDate::parse)
        .forEach(
            (source, first) -> {
              Map<LocalDate, Long> rows = new TreeMap<>(Map.of(first, 1L));
              rows.put(DayRange.later(first, day(marks, "first_proper." + source)), 1L);
              least.put(source, Fingerprints.counting(rows));
            });
    return Optional.of(
        new Build(
            Integer.parseInt(entries.text("generation")),
            new Signature(hashes[0], hashes[1], hashes[2]),
            placement(new TableName(entries.text("dataset"), entries.text("table")), marks),
            new Build.Intake(
                day(marks, "reads_from"), day(entries, "read_through"), days(entries, "dirty")),
            new Build.Publication(
                day(entries, "built_through"),
                day(entries, "promised"),
                days(entries, "stale"),
                DayRange.MAX),
            entries.observed(least),
            provenance(marks),
            aggregates(marks)));
  }

  private Placement placement(TableName output, Entries marks) {
    List<String> tables = new ArrayList<>();
    List<TableName> spent = new ArrayList<>();
    for (String name : words(marks, "created")) {
      if (name.matches(".*__\\d+_(carry|standings)")) {
        spent.add(new TableName(stateDataset, name));
      } else {
        tables.add(name);
      }
    }
    words(marks, "hidden").forEach(name -> spent.add(new TableName(output.dataset(), name)));
    return new Placement(
        output,
        marks.text("columns"),
        Grain.valueOf(marks.text("partitions")),
        marks.all().containsKey("created"),
        tables,
        marks.text("comments"),
        List.copyOf(marks.under("replaced_by.").all().keySet()),
        false,
        spent);
  }

  private static Provenance provenance(Entries marks) {
    Map<String, String> types = new TreeMap<>();
    List<String> pairs = Packed.split(marks.text("input_columns"));
    for (int i = 0; i < pairs.size(); i += 2) {
      types.put(pairs.get(i), pairs.get(i + 1));
    }
    return new Provenance(
        "",
        marks.text("input_types"),
        types,
        Map.of(),
        Provenance.Retention.NONE,
        marks.each("first.", day -> new Provenance.Dated("", LocalDate.parse(day))),
        Map.of(),
        marks.each("oldest.", LocalDate::parse),
        Map.of(),
        List.of());
  }

  private static Aggregates aggregates(Entries marks) {
    Map<String, String> rescans = new TreeMap<>();
    for (String entry : words(marks, "rescans")) {
      int slash = entry.indexOf('/');
      rescans.put(entry.substring(slash + 1), entry.substring(0, slash));
    }
    return new Aggregates(
        new Aggregates.Contents(words(marks, "aggregates"), rescans, Map.of()),
        marks.each("unknown.", day -> DaySet.through(LocalDate.parse(day))),
        List.of(),
        new Aggregates.Notes(day(marks, "noted_through"), day(marks, "seen_through")),
        new Aggregates.Results(
            day(marks, "rescanned_through"),
            day(marks, "rescans_inherited"),
            marks.each("rescanned_from.", LocalDate::parse),
            days(marks, "rescans_pending")),
        Aggregates.NONE.windows(),
        Map.of());
  }

  private static LocalDate day(Entries entries, String name) {
    return entries.text(name).isEmpty() ? DayRange.MIN : LocalDate.parse(entries.text(name));
  }

  private static DaySet days(Entries entries, String name) {
    return DaySet.parse(entries.text(name));
  }

  private static List<String> words(Entries entries, String name) {
    return entries.text(name).isEmpty() ? List.of() : List.of(entries.text(name).split(" ", -1));
  }
}
