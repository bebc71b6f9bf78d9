package dev.accrete.ledger;

import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.sql.Hashes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Finds each model's state in a ledger that several projects may share. A key begins as the model's
 * name, if no other has taken that, and stays when the model or its project is renamed.
 */
public final class StateKeys {
  private final Project project;
  private final Ledger ledger;
  private final Map<String, Claim> claims = new TreeMap<>();
  private final Map<String, List<String>> byName = new HashMap<>();
  private final Map<String, String> keys = new HashMap<>();
  private final String sources;

  StateKeys(Project project, Ledger ledger) {
    this.project = project;
    this.ledger = ledger;
    for (String key : ledger.modelKeys()) {
      Claim claim = ledger.model(key).claim();
      claims.put(key, claim);
      byName.computeIfAbsent(claim.model(), name -> new ArrayList<>()).add(key);
    }
    project.models().forEach((name, model) -> own(model).ifPresent(key -> keys.put(name, key)));
    project.models().forEach(this::takeOver);
    this.sources = sourcesScope();
    project.models().keySet().forEach(name -> keys.computeIfAbsent(name, this::unused));
  }

  /** The key of a model of the project. */
  public String of(Model model) {
    return keys.computeIfAbsent(model.name().key(), this::unused);
  }

  /** What a run of the model writes under that key. */
  public Claim claim(Model model) {
    return new Claim(project.name(), model.name().key(), table(model), sources);
  }

  /** A name for an entry or a table about a source, which no other project has. */
  public String ofSource(String name) {
    return name + sources;
  }

  /** The name that {@link #ofSource} made a key of, if no other project can have made it. */
  public Optional<String> sourceOf(String key) {
    // A copy of a project under a new name goes on with the original's entries on sources.
    boolean shared =
        claims.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getValue().sources().equals(sources)
                        && !keys.containsValue(entry.getKey())
                        && !isOurs(entry.getKey(), entry.getValue()));
    boolean ours = sources.isEmpty() ? !key.matches(".*_[0-9a-f]{8}") : key.endsWith(sources);
    return ours && !shared
        ? Optional.of(key.substring(0, key.length() - sources.length()))
        : Optional.empty();
  }

  /** The keys of the project's models that it no longer has. */
  public List<String> departed() {
    Set<String> used = new HashSet<>(keys.values());
    return claims.entrySet().stream()
        .filter(entry -> !used.contains(entry.getKey()) && isOurs(entry.getKey(), entry.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The key of a model of this name that no project has claimed, and that has another table. */
  public Optional<String> namesake(Model model) {
    return find(model.name().key(), claim -> !claim.namesAProject())
        .filter(key -> !keys.containsValue(key));
  }

  /** The key of the state that a model's {@code renamed_from} names, if that is still there. */
  public Optional<String> predecessor(Model model) {
    return model
        .metadata()
        .renamedFrom()
        .flatMap(
            old ->
                find(old.key(), claim -> claim.isOf(project))
                    .or(() -> find(old.key(), claim -> isIn(claim, dataset(model))))
                    .or(() -> find(old.key(), claim -> !claim.namesAProject())))
        .filter(this::holdsState);
  }

  // A project that has changed only its name still writes the same tables.
  private Optional<String> own(Model model) {
    String name = model.name().key();
    Optional<String> named = find(name, claim -> claim.isOf(project));
    return named
        .filter(this::holdsState)
        .or(() -> find(name, claim -> claim.table().equals(table(model))).filter(this::holdsState))
        .or(() -> named)
        .or(() -> find(name, claim -> !claim.namesAProject() && claim.table().isEmpty()));
  }

  private void takeOver(String name, Model model) {
    String own = keys.get(name);
    if (own == null || !holdsState(own)) {
      predecessor(model).ifPresent(key -> keys.put(name, key));
    }
  }

  private Optional<String> find(String name, Predicate<Claim> wanted) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(key -> wanted.test(claimed(key)))
        .max(Comparator.comparing(this::holdsState));
  }

  /** Whether there is more than the record of runs that failed. */
  private boolean holdsState(String key) {
    return ledger.model(key).live().isPresent() || ledger.hasCaptures(key);
  }

  // Where format 3 named no project, a model's dataset and inputs are all that tell.
  private boolean isOurs(String key, Claim claim) {
    if (claim.namesAProject()) {
      return claim.isOf(project);
    }
    return project.models().values().stream().anyMatch(model -> isIn(claim, dataset(model)))
        && ledger.model(key).live().stream()
            .flatMap(build -> build.observed().tokens().keySet().stream())
            .anyMatch(input -> project.find(input).isPresent());
  }

  private String sourcesScope() {
    List<Claim> found = keys.values().stream().sorted().map(this::claimed).toList();
    Optional<Claim> own = found.stream().filter(claim -> claim.isOf(project)).findFirst();
    Optional<Claim> former =
        own.or(() -> found.stream().filter(Claim::namesAProject).findFirst())
            .or(() -> claims.values().stream().filter(claim -> claim.isOf(project)).findFirst());
    if (former.isPresent()) {
      return former.get().sources();
    }
    boolean shared =
        claims.values().stream()
            .anyMatch(
                claim -> claim.sources().isEmpty() && (claim.namesAProject() || found.isEmpty()));
    return shared ? "_" + hash(0) : "";
  }

  private String unused(String name) {
    String key = name;
    for (int attempt = 0; claims.containsKey(key) || keys.containsValue(key); attempt++) {
      key = name + "_" + hash(attempt);
    }
    return key;
  }

  private String hash(int attempt) {
    return Hashes.text(List.of(Name.key(project.name()), Integer.toString(attempt)))
        .substring(0, 8);
  }

  private Claim claimed(String key) {
    return Objects.requireNonNull(claims.get(key));
  }

  private static boolean isIn(Claim claim, String dataset) {
    return claim.table().startsWith(dataset + ".");
  }

  private String dataset(Model model) {
    return Name.key(project.table(model).dataset());
  }

  private String table(Model model) {
    return dataset(model) + "." + Name.key(project.table(model).name());
  }
}
