package dev.accrete.source;

import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Lease;
import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.ledger.Packed;
import dev.accrete.relation.Relation;
import dev.accrete.sql.Column;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.TableName;
import dev.accrete.time.Grain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Something that has been worked out about inputs and can be worked out again: texts in the ledger,
 * and perhaps tables beside it. It counts only under its signature, and with all its tables.
 */
final class Cache {
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final String ENTRY = "cache";
  private static final String INPUT = "input";

  private final Context context;
  private final String owner;
  private final String input;
  private final String signature;
  private final List<TableName> tables = new ArrayList<>();

  /**
   * {@code kind} is a lower-case word, and {@code subject} tells it from others of that kind. It
   * begins with the {@link Context#keyOf key} of the input that it is about.
   */
  Cache(Context context, String kind, List<String> subject, String signature) {
    this.context = context;
    this.owner = kind + "_" + Hashes.text(subject);
    this.input = subject.get(0);
    this.signature = signature;
  }

  /** The tables of all caches in the warehouse, each with the key of its input. */
  static Map<TableName, String> allTables(Context context) {
    String dataset = context.project().target().stateDataset();
    Set<String> names = context.engine().tables(dataset);
    Map<TableName, String> found = new HashMap<>();
    for (String owner : context.ledger().owners("")) {
      String input = context.ledger().read(owner).get(INPUT);
      if (input != null) {
        names.stream()
            .filter(name -> name.startsWith(owner + "_"))
            .forEach(name -> found.put(new TableName(dataset, name), input));
      }
    }
    return found;
  }

  /** Names one of its tables, before it is first read. */
  Relation.Scan table(String part, List<Column> columns) {
    TableName name = new TableName(context.project().target().stateDataset(), owner + "_" + part);
    tables.add(name);
    return new Relation.Scan(name, part, columns);
  }

  /** What {@link #write} stored. */
  Optional<List<String>> read() {
    List<String> texts = Packed.split(Packed.read(context.ledger().read(owner), ENTRY).orElse(""));
    return !texts.isEmpty() && texts.get(0).equals(signature) && hasTables()
        ? Optional.of(texts.subList(1, texts.size()))
        : Optional.empty();
  }

  private boolean hasTables() {
    return tables.stream().allMatch(context.ledger().tables()::has);
  }

  boolean isWritable() {
    return context.access() == EngineSettings.Access.WRITE;
  }

  /** Does work that reads and then writes it, while no run of another model does. */
  <T> T exclusively(Supplier<T> work) {
    if (!isWritable()) {
      return work.get();
    }
    Lease lease = context.engine().lock("source:" + owner, PATIENCE, context.reporter());
    try (lease) {
      if (!context.engine().isSoleWriter()) {
        context.ledger().refresh();
      }
      return work.get();
    }
  }

  /** Stores texts alone. With READ access it does nothing. */
  void write(List<String> texts) {
    write(List.of(), Optional.empty(), texts);
  }

  /**
   * Applies writes and stores the texts. With READ access it does nothing.
   *
   * @param meanwhile texts that are true whichever of the writes have taken place, if any are
   */
  void write(List<Write> writes, Optional<List<String>> meanwhile, List<String> texts) {
    if (isWritable()) {
      if (!writes.isEmpty() && !context.engine().transactional()) {
        context.ledger().commit(List.of(), owner, meanwhile.map(this::entries).orElse(Map.of()));
      }
      context.ledger().commit(writes, owner, entries(texts));
    }
  }

  /** The writes that leave one of its tables empty, with a DATE to split it by if one is named. */
  static List<Write> anew(Relation.Scan table, Optional<String> day) {
    return List.of(
        new Write.Drop(table.table()),
        new Write.Create(
            TableSpec.internal(
                table.table(),
                table.columns(),
                day.map(column -> new TableSpec.Partition(column, Optional.of(Grain.MONTH))))));
  }

  private Map<String, String> entries(List<String> texts) {
    Map<String, String> entries = new TreeMap<>();
    Packed.put(
        entries, ENTRY, Packed.join(Stream.concat(Stream.of(signature), texts.stream()).toList()));
    if (!tables.isEmpty()) {
      entries.put(INPUT, input);
    }
    return entries;
  }
}
