package dev.accrete.ledger;

import dev.accrete.engine.Engine;
import dev.accrete.engine.Row;
import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.error.AccreteException;
import dev.accrete.project.Project;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the warehouse remembers: one table of texts, each under an owner (a model or a source) and
 * an entry's name. One owner's update is one write, and so is atomic on every engine.
 */
public final class Ledger {
  /** The version of the ledger's entries and of the state tables. */
  public static final int FORMAT = 4;

  /** The first format that was released. */
  public static final int OLDEST_FORMAT = 3;

  private static final String SELF = "accrete";
  private static final String MODEL = "model:";

  private final Engine engine;
  private final TableName table;
  private final TableListing tables;
  private final Map<String, SortedMap<String, String>> owners = new TreeMap<>();

  private final Map<String, ModelState> models = new HashMap<>();
  private Optional<StateKeys> keys = Optional.empty();

  public Ledger(Engine engine, String stateDataset) {
    this.engine = engine;
    this.tables = new TableListing(engine);
    this.table = new TableName(stateDataset, "ledger");
    refresh();
  }

  /** Reads the table again, after a failure or a wait for another run. */
  public void refresh() {
    tables.forget();
    owners.clear();
    models.clear();
    keys = Optional.empty();
    if (!tables.has(table)) {
      return;
    }
    owners.putAll(select(""));
    int format = Integer.parseInt(read(SELF).getOrDefault("format", "0"));
    if (format > FORMAT) {
      throw AccreteException.failed(
          "the warehouse has ledger format "
              + format
              + ", from a newer Accrete; this one knows formats up to "
              + FORMAT
              + ". Upgrade Accrete. Nothing was changed.");
    }
    if (format != 0 && format < OLDEST_FORMAT) {
      throw AccreteException.failed(
          "the warehouse has ledger format "
              + format
              + ", from a build of Accrete that was never released; this one reads formats from "
              + OLDEST_FORMAT
              + " on. Build into another warehouse, or set a 'dataset_prefix'. Nothing was changed.");
    }
  }

  /**
   * Does the same only if another run has changed the entries of some models, or any that are no
   * model's. Each model of a run asks, so it must not read those of all others.
   */
  public void refreshFor(Set<String> keys) {
    Set<String> wanted = keys.stream().map(key -> MODEL + key).collect(Collectors.toSet());
    Map<String, SortedMap<String, String>> known = new TreeMap<>(owners);
    known
        .entrySet()
        .removeIf(
            owner ->
                owner.getValue().isEmpty()
                    || (owner.getKey().startsWith(MODEL) && !wanted.contains(owner.getKey())));
    String names =
        wanted.stream().sorted().map(engine.dialect()::string).collect(Collectors.joining(", "));
    if (!owners.containsKey(SELF)
        || !known.equals(
            select(" WHERE owner IN (" + names + ") OR owner NOT LIKE '" + MODEL + "%'"))) {
      refresh();
    }
  }

  private Map<String, SortedMap<String, String>> select(String where) {
    Map<String, SortedMap<String, String>> found = new TreeMap<>();
    for (Row row :
        engine
            .query("SELECT owner, entry, content FROM " + engine.dialect().table(table) + where)
            .rows()) {
      found.computeIfAbsent(row.text(0), owner -> new TreeMap<>()).put(row.text(1), row.text(2));
    }
    return found;
  }

  public TableListing tables() {
    return tables;
  }

  /** Where the state of the project is. The answer stands until the next {@link #refresh}. */
  public StateKeys keys(Project project) {
    if (keys.isEmpty()) {
      keys = Optional.of(new StateKeys(project, this));
    }
    return keys.get();
  }

  /** The keys of all models that it knows, also those that have left their project. */
  public List<String> modelKeys() {
    return owners(MODEL);
  }

  /** The owners whose names begin with a prefix, by the rest of their names. */
  public List<String> owners(String prefix) {
    return owners.keySet().stream()
        .filter(owner -> owner.startsWith(prefix) && !read(owner).isEmpty())
        .map(owner -> owner.substring(prefix.length()))
        .toList();
  }

  public ModelState model(String key) {
    return models.computeIfAbsent(
        key, unread -> new Entries(read(MODEL + key)).state(key, table.dataset()));
  }

  public boolean hasCaptures(String key) {
    return !read(ModelState.capturesOwner(key)).isEmpty();
  }

  /** Applies the writes, and then stores a model's state. */
  public void commit(List<Write> writes, ModelState state) {
    commit(writes, MODEL + state.key(), Entries.of(state));
    models.put(state.key(), state);
  }

  /** Applies the writes, and then takes a model and its captures out. */
  public void erase(List<Write> writes, String key) {
    commit(writes, ModelState.capturesOwner(key), Map.of());
    commit(List.of(), MODEL + key, Map.of());
    models.remove(key);
  }

  public SortedMap<String, String> read(String owner) {
    return Collections.unmodifiableSortedMap(owners.getOrDefault(owner, new TreeMap<>()));
  }

  /** Applies {@code writes} and then makes {@code entries} all that the owner has. */
  public void commit(List<Write> writes, String owner, Map<String, String> entries) {
    Optional<Write> update = update(owner, entries);
    if (!writes.isEmpty() || update.isPresent()) {
      List<Write> all = new ArrayList<>();
      if (!owners.containsKey(SELF)) {
        all.add(creation());
      }
      // First, so that an older version refuses the warehouse before it can misread any of it.
      Map<String, String> self = Map.of("format", Integer.toString(FORMAT));
      update(SELF, self).ifPresent(all::add);
      all.addAll(writes);
      update.ifPresent(all::add);
      engine.commit(all);
      all.forEach(tables::follow);
      owners.put(SELF, new TreeMap<>(self));
    }
    owners.put(owner, new TreeMap<>(entries));
  }

  private Write creation() {
    ColumnType text = engine.dialect().type(TypeKind.STRING);
    return new Write.Create(
        TableSpec.internal(
            table,
            List.of(
                new Column("owner", text), new Column("entry", text), new Column("content", text)),
            Optional.of(new TableSpec.Partition("owner", Optional.empty()))));
  }

  private Optional<Write> update(String owner, Map<String, String> entries) {
    Dialect dialect = engine.dialect();
    Map<String, String> stored = read(owner);
    Set<String> changed = new TreeSet<>(stored.keySet());
    changed.addAll(entries.keySet());
    changed.removeIf(entry -> Objects.equals(stored.get(entry), entries.get(entry)));
    if (changed.isEmpty()) {
      return Optional.empty();
    }
    String condition =
        "owner = "
            + dialect.string(owner)
            + " AND entry IN ("
            + changed.stream().map(dialect::string).collect(Collectors.joining(", "))
            + ")";
    List<List<String>> rows = new ArrayList<>();
    for (String entry : changed) {
      String content = entries.get(entry);
      if (content != null) {
        rows.add(List.of(dialect.string(owner), dialect.string(entry), dialect.string(content)));
      }
    }
    return Optional.of(
        rows.isEmpty()
            ? new Write.Delete(table, condition)
            : new Write.Replace(
                table, condition, dialect.values(List.of("owner", "entry", "content"), rows)));
  }

  /** Sets up what reading any ledger needs, which takes a new process some 50 ms. */
  public static void preload() {
    Entries.codecs();
    Hashes.number(List.of());
  }
}
