package dev.accrete.project;

import dev.accrete.error.ProjectException;
import dev.accrete.error.Suggestions;
import dev.accrete.project.yaml.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names of one kind of thing, whether or not the things are sound. */
final class Names {
  private final String kind;
  private final Map<String, Name> names = new LinkedHashMap<>();

  Names(String kind) {
    this.kind = kind;
  }

  static Name read(Value value) {
    if (value.text().isBlank()) {
      throw value.mistake("expected a name, but found nothing");
    }
    return new Name(value.text().strip(), value.at());
  }

  /** Returns the name, unless it is taken. */
  Name declare(Name name) {
    Name first = names.putIfAbsent(name.key(), name);
    if (first != null) {
      throw new ProjectException(
          name.at(), "there is already a " + kind + " named '" + first + "', at " + first.at());
    }
    return name;
  }

  boolean has(String name) {
    return names.containsKey(Name.key(name));
  }

  /** The reference, spelt as the thing's own name is. */
  Name resolve(Name reference) {
    Name declared = names.get(reference.key());
    if (declared == null) {
      List<String> known = names.values().stream().map(Name::text).toList();
      String bare = reference.text().replaceFirst("(?i)^.*/|\\.(ya?ml|sql)$", "");
      throw new ProjectException(
          reference.at(),
          "unknown " + kind + " '" + reference + "'" + Suggestions.didYouMean(bare, known));
    }
    return new Name(declared.text(), reference.at());
  }

  Name resolve(Value reference) {
    return resolve(read(reference));
  }

  /** The first reference to each thing. */
  static List<Name> distinct(List<Name> references) {
    Set<String> seen = new HashSet<>();
    return references.stream().filter(name -> seen.add(name.key())).toList();
  }

  int size() {
    return names.size();
  }
}
