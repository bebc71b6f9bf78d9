package dev.accrete.source;

import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Write;
import dev.accrete.input.Context;
import dev.accrete.project.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A source's entries in the ledger, in sections that are written one at a time. */
final class Memory {
  private static final String OWNER = "source:";

  private final Context context;
  private final String owner;
  private final String section;

  Memory(Source source, Context context, String section) {
    this.context = context;
    this.owner = OWNER + context.keys().ofSource(source.name().key());
    this.section = section + "/";
  }

  /** The keys of the sources, of any project, that have a section. */
  static List<String> having(Context context, String section) {
    return context.ledger().owners(OWNER).stream()
        .filter(
            key ->
                context.ledger().read(OWNER + key).keySet().stream()
                    .anyMatch(entry -> entry.startsWith(section + "/")))
        .toList();
  }

  Map<String, String> read() {
    Map<String, String> entries = new HashMap<>();
    for (Map.Entry<String, String> entry : context.ledger().read(owner).entrySet()) {
      if (entry.getKey().startsWith(section)) {
        entries.put(entry.getKey().substring(section.length()), entry.getValue());
      }
    }
    return entries;
  }

  /** Applies the writes and replaces the section. With READ access it does nothing. */
  void write(List<Write> writes, Map<String, String> entries) {
    if (context.access() == EngineSettings.Access.WRITE) {
      Map<String, String> all = new TreeMap<>(context.ledger().read(owner));
      all.keySet().removeIf(name -> name.startsWith(section));
      entries.forEach((name, text) -> all.put(section + name, text));
      context.ledger().commit(writes, owner, all);
    }
  }
}
