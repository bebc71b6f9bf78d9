package dev.accrete.run;

import static java.util.stream.Collectors.joining;

import dev.accrete.error.Position;
import dev.accrete.ledger.Build;
import dev.accrete.project.Join;
import dev.accrete.project.MeasureCalls;
import dev.accrete.project.Metric;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.Source;
import dev.accrete.project.SqlText;
import dev.accrete.sql.Hashes;
import dev.accrete.usersql.Tokenizer;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A hash for each part of a model's definition, under the words by which a message names it. The
 * signature decides whether a model is restated; these only say why. They are read off the records,
 * so a new key of the format needs nothing here.
 */
public final class DefinitionParts {
  private static final Set<String> WITHOUT_EFFECT =
      Set.of("description", "group", "metadata", "audits", "allow", "reads");
  private static final int HASH_LENGTH = 8;

  private final Project project;
  private final Map<String, String> parts = new TreeMap<>();

  private DefinitionParts(Project project) {
    this.project = project;
  }

  static Map<String, String> of(Workspace workspace, Model model) {
    Project project = workspace.context().project();
    DefinitionParts found = new DefinitionParts(project);
    for (RecordComponent key : model.getClass().getRecordComponents()) {
      if (!WITHOUT_EFFECT.contains(key.getName()) && !key.getName().equals("name")) {
        String words = key.getName().replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT);
        found.put("its " + words, found.text(value(model, key)));
      }
    }
    for (Metric metric : MeasureCalls.metricsOf(project, model)) {
      found.put("the metric " + metric.name().key(), found.fields(metric));
    }
    for (Source source : workspace.upstream(model).sources()) {
      String key = source.name().key();
      found.put("the source " + key, workspace.input(key).definitionHash());
    }
    found.put("its table's name", project.table(model).toString());
    found.put("the time zone", project.zone().getId());
    return found.parts;
  }

  /** What differs from a build, such as "the metric revenue"; nothing if the build does not say. */
  public static List<String> changedSince(Build build, Workspace workspace, Model model) {
    Map<String, String> before = build.provenance().definition();
    if (before.isEmpty()) {
      return List.of();
    }
    Map<String, String> now = of(workspace, model);
    Set<String> names = new TreeSet<>(before.keySet());
    names.addAll(now.keySet());
    List<String> changed = new ArrayList<>();
    for (String name : names) {
      if (before.containsKey(name) && now.containsKey(name)) {
        if (!before.get(name).equals(now.get(name))) {
          changed.add(name);
        }
      } else if (name.startsWith("the ")) {
        changed.add(name + (now.containsKey(name) ? " (added)" : " (removed)"));
      }
    }
    // A list has changed by the entry that is named already.
    for (String kind : List.of("metric", "join")) {
      if (changed.stream().anyMatch(name -> name.startsWith("the " + kind) && name.endsWith(")"))) {
        changed.remove("its " + kind + "s");
      }
    }
    // The model's windows are written out in its list of metrics.
    if (changed.contains("its windows")) {
      changed.remove("its metrics");
    }
    return changed;
  }

  public static String describe(List<String> changed) {
    return "its definition has changed"
        + (changed.isEmpty() ? "" : ": " + String.join(", ", changed));
  }

  private void put(String part, String text) {
    parts.put(part, Hashes.text(List.of(text)).substring(0, HASH_LENGTH));
  }

  private String text(Object value) {
    if (value instanceof Metric metric) {
      return metric.name().key();
    }
    if (value instanceof Join join) {
      put("the join " + join.name().key(), text(join.sql()));
      return join.name().key();
    }
    if (value instanceof SqlText sql) {
      return Tokenizer.canonical(sql.text(), project.lexicon());
    }
    if (value instanceof Name name) {
      return name.key();
    }
    if (value instanceof Optional<?> optional) {
      return optional.map(this::text).orElse("");
    }
    if (value instanceof Map<?, ?> map) {
      return text(map.entrySet().stream().map(e -> List.of(e.getKey(), e.getValue())).toList());
    }
    if (value instanceof Collection<?> items) {
      Stream<String> texts = items.stream().map(this::text);
      return (value instanceof List ? texts : texts.sorted()).collect(joining(",", "[", "]"));
    }
    if (value instanceof Position) {
      return "";
    }
    return value instanceof Record record ? fields(record) : value.toString();
  }

  private String fields(Record record) {
    return Stream.of(record.getClass().getRecordComponents())
        .filter(key -> !WITHOUT_EFFECT.contains(key.getName()))
        .map(key -> text(value(record, key)))
        .collect(joining(",", "(", ")"));
  }

  private static Object value(Object record, RecordComponent key) {
    try {
      return key.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a definition is a public record", e);
    }
  }
}
