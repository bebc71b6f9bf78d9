package dev.accrete.project;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a definition reads itself or through sources, but not through models. */
public record Upstream(List<Model> models, List<Source> sources) {
  static Upstream of(Project project, Definition definition) {
    Upstream found = new Upstream(new ArrayList<>(), new ArrayList<>());
    Set<String> met = new HashSet<>();
    Deque<Name> open = new ArrayDeque<>(definition.reads());
    while (!open.isEmpty()) {
      Definition next = project.find(open.pop().text()).orElseThrow();
      if (!met.add(next.name().key())) {
        continue;
      }
      if (next instanceof Source source) {
        found.sources.add(source);
        open.addAll(source.reads());
      } else {
        found.models.add((Model) next);
      }
    }
    return found;
  }
}
