package dev.accrete.source;

import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Lease;
import dev.accrete.engine.Staged;
import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Packed;
import dev.accrete.sql.Column;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The copy of a source's local files in a target whose engine cannot read them. */
final class UploadedFiles {
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final String SECTION = "upload";

  private final FileInput input;
  private final FileIndex index;
  private final Context context;
  private final Memory memory;
  private final TableName table;
  private final String signature;
  private final String relation;

  /** Brings the copy up to date. With READ access, what has changed is staged instead. */
  UploadedFiles(FileInput input, FileIndex index) {
    this.input = input;
    this.index = index;
    context = input.context;
    memory = new Memory(input.source, context, SECTION);
    table = table(context, context.keys().ofSource(input.source.name().key()));
    signature = input.signature() + " " + Hashes.text(Column.names(input.columns()));
    relation = refresh();
  }

  /** The copies that the ledger knows, each with the key of its source. */
  static Map<TableName, String> allTables(Context context) {
    return Memory.having(context, SECTION).stream()
        .collect(Collectors.toMap(key -> table(context, key), key -> key));
  }

  private static TableName table(Context context, String key) {
    String name = key.matches("[a-z0-9_]+") ? key : Hashes.text(List.of(key));
    return new TableName(context.project().target().stateDataset(), "upload_" + name);
  }

  String relation() {
    return relation;
  }

  private String refresh() {
    Optional<DaySet> changed = changedDays();
    if (changed.filter(DaySet::isEmpty).isPresent()) {
      return context.dialect().table(table);
    }
    if (context.access() == EngineSettings.Access.READ) {
      // The engine lets the staged rows go when it closes.
      Optional<DaySet> days = replaceable(changed);
      String fresh = upload(days).relation();
      return days.map(replaced -> patched(fresh, replaced)).orElse(fresh);
    }
    // Runs of different models share the copy, and one of them may just have made it.
    Lease lease =
        context.engine().lock("source:" + input.source.name().key(), PATIENCE, context.reporter());
    try (lease) {
      context.ledger().refresh();
      changed = changedDays();
      if (changed.filter(DaySet::isEmpty).isEmpty()) {
        store(changed);
      }
    }
    return context.dialect().table(table);
  }

  /** The days on which the copy differs from the files; empty if no copy has these columns. */
  private Optional<DaySet> changedDays() {
    Map<String, String> stored = memory.read();
    if (!signature.equals(stored.get("signature"))
        || !context.engine().tables(table.dataset()).contains(table.name())) {
      return Optional.empty();
    }
    return Packed.read(stored, "stamps")
        .map(text -> ChangeTokens.parse(text).differences(input.tokens()).coarse());
  }

  // The last day stands for undated rows too, which no range of days replaces.
  private static Optional<DaySet> replaceable(Optional<DaySet> changed) {
    return changed.filter(days -> !days.contains(DayRange.MAX));
  }

  private Staged upload(Optional<DaySet> days) {
    context
        .reporter()
        .info(input.name() + ": uploading " + days.map(DaySet::describe).orElse("all rows"));
    List<DataFile> files = days.map(index::holding).orElseGet(index::files);
    return context.engine().upload(input.columns(), index.table().upload(files, days));
  }

  private void store(Optional<DaySet> changed) {
    Optional<DaySet> days = replaceable(changed);
    try (Staged fresh = upload(days)) {
      String rows = all(fresh.relation());
      List<Write> writes =
          changed.isPresent()
              ? List.of(new Write.Replace(table, days.map(this::onDays).orElse("TRUE"), rows))
              : List.of(
                  new Write.Drop(table), new Write.Create(spec()), new Write.Append(table, rows));
      if (!context.engine().transactional() && !memory.read().isEmpty()) {
        // If the run is cut short, the copy must not pass for what it was, should the files go
        // back.
        memory.write(
            List.of(),
            days.map(replaced -> entries(input.tokens().with(replaced, ChangeTokens.UNKNOWN)))
                .orElse(Map.of()));
      }
      memory.write(writes, entries(input.tokens()));
    }
  }

  private Map<String, String> entries(ChangeTokens tokens) {
    Map<String, String> entries = new TreeMap<>();
    entries.put("signature", signature);
    Packed.put(entries, "stamps", tokens.toString());
    return entries;
  }

  private TableSpec spec() {
    Optional<Column> time =
        input.source.time().flatMap(name -> Column.find(input.columns(), name.text()));
    Optional<TableSpec.Partition> partition =
        time.filter(column -> column.type().kind() == TypeKind.DATE)
            .map(column -> new TableSpec.Partition(column.name(), Optional.of(Grain.YEAR)));
    List<String> clustering =
        time.filter(column -> partition.isEmpty()).map(Column::name).stream().toList();
    return new TableSpec(table, input.columns(), partition, clustering, "", Map.of());
  }

  private String patched(String fresh, DaySet days) {
    String kept = input.time().orElseThrow().sql() + " IS NULL OR NOT (" + onDays(days) + ")";
    return "("
        + all(context.dialect().table(table))
        + " WHERE "
        + kept
        + " UNION ALL "
        + all(fresh)
        + ")";
  }

  private String onDays(DaySet days) {
    return Conditions.onDays(context.dialect(), input.time().orElseThrow(), days);
  }

  private static String all(String relation) {
    return "SELECT * FROM " + relation + " AS uploaded";
  }
}
