package dev.accrete.input;

import dev.accrete.ledger.Build;
import dev.accrete.project.Definition;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.Source;
import dev.accrete.time.DaySet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/** How far a command relies on the user's word about inputs, and on what is remembered of them. */
public final class Trust {
  private final Map<String, DaySet> settled = new HashMap<>();
  private final Map<String, DaySet> assumed = new HashMap<>();
  private final Set<String> recounted = new HashSet<>();
  private boolean doubting;

  /** Does work for which inputs are read the plain way. */
  public <T> T doubting(Supplier<T> work) {
    boolean before = doubting;
    doubting = true;
    try {
      return work.get();
    } finally {
      doubting = before;
    }
  }

  public boolean doubts() {
    return doubting;
  }

  /** A text that changes when answers that rest on this trust no longer hold. */
  public String level() {
    return doubting ? "doubting" : "trusting all but " + recounted.size();
  }

  /** For how many built days it can still change, if it says. */
  public static OptionalInt late(Definition input) {
    // A new version takes an older one out of its day, however long ago that was.
    return input instanceof Source source && source.uniqueKey().isEmpty()
        ? source.lateDays()
        : OptionalInt.empty();
  }

  /** The days of an input that {@code late} has closed for every built model that reads it. */
  public DaySet settled(Input input, Context context) {
    if (doubting
        || !(input.definition() instanceof Source source)
        || recounted.contains(source.name().key())
        || late(source).isEmpty()
        // The line of a retention is drawn from what the oldest days still hold.
        || source.retentionDays().isPresent()) {
      return DaySet.NONE;
    }
    return settled.computeIfAbsent(
        source.name().key(),
        key ->
            context.project().models().values().stream()
                .filter(model -> reads(model, key, context.project()))
                .flatMap(model -> context.state(model).live().stream())
                .map(Build::builtThrough)
                .min(Comparator.naturalOrder())
                .map(day -> DaySet.through(day.minusDays(late(source).orElseThrow())))
                .orElse(DaySet.NONE));
  }

  private static boolean reads(Definition reader, String source, Project project) {
    return reader.reads().stream()
        .anyMatch(
            name ->
                name.key().equals(source)
                    || Optional.ofNullable(project.sources().get(name.key()))
                        .filter(query -> reads(query, source, project))
                        .isPresent());
  }

  /** Notes that the counts of some settled days were taken from memory. */
  void assume(Input source, DaySet days) {
    assumed.put(Name.key(source.name()), days);
  }

  /** The days of a source whose counts were taken from memory. */
  public DaySet assumed(Source source) {
    return assumed.getOrDefault(source.name().key(), DaySet.NONE);
  }

  /** Has the settled days of these sources counted too, from here on. */
  public void recount(List<Source> sources) {
    sources.forEach(source -> recounted.add(source.name().key()));
    assumed.keySet().removeAll(recounted);
  }
}
