package dev.accrete.run;

import dev.accrete.input.Input;
import dev.accrete.input.Trust;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.project.Definition;
import dev.accrete.project.Model;
import dev.accrete.project.Rule;
import dev.accrete.project.Source;
import dev.accrete.project.StoredQuery;
import dev.accrete.rows.Dependence;
import dev.accrete.rows.ModelRows;
import dev.accrete.source.JoinedKeys;
import dev.accrete.sql.Hashes;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the built days whose rows have changed: by change tokens first, and then by fingerprints.
 */
final class ChangedDays {

  /** Among the inputs, the tables that no placeholder names. */
  static final String UNNAMED = "*";

  private final Workspace workspace;
  private final ModelPlanner planner;
  private final Map<String, ChangeTokens> tokens = new TreeMap<>();
  private final Set<String> unkeyed = new HashSet<>();
  private final String types;
  private DaySet searched = DaySet.NONE;

  /**
   * What a search found.
   *
   * @param unchanged days that change tokens suspected and fingerprints cleared
   * @param shrunk changed days that have fewer rows than they had
   * @param suspects by input, the days on which it may have changed
   */
  record Found(
      DaySet changed,
      DaySet unchanged,
      DaySet shrunk,
      Map<String, DaySet> suspects,
      List<String> reasons,
      List<String> warnings) {}

  /**
   * Takes the change tokens, which must precede every read, so that a later change shows next time.
   */
  ChangedDays(Workspace workspace, ModelPlanner planner) {
    this.workspace = workspace;
    this.planner = planner;
    ModelRows rows = planner.rows();
    rows.dependences()
        .forEach(
            (key, dependence) -> {
              Optional<ChangeTokens> byKeys =
                  dependence == Dependence.ANY_DAY ? rows.byKeys(key) : Optional.empty();
              tokens.put(key, byKeys.orElseGet(() -> dependence.apply(rows.input(key).tokens())));
              if (dependence == Dependence.ANY_DAY && byKeys.isEmpty()) {
                unkeyed.add(key);
              }
            });
    if (planner.model() instanceof StoredQuery table) {
      // Its query watches them. They are named for whoever asks, once it has gone, what it read.
      table.reads().forEach(name -> tokens.put(name.key(), ChangeTokens.NONE));
    }
    this.types =
        Hashes.text(tokens.keySet().stream().map(key -> rows.input(key).signature()).toList());
    // 'late' is the user's word on a source's own data, and cannot hide a model's rewritten days.
    for (String key : List.copyOf(tokens.keySet())) {
      Definition input = rows.input(key).definition();
      if (Trust.late(input).isPresent()) {
        for (Model model : workspace.upstream(input).models()) {
          String name = model.name().key();
          tokens.merge(name, rows.input(name).tokens().carriedForward(), ChangeTokens::and);
        }
      }
    }
    if (rows.readsUnnamedTables(planner.fingerprinted())) {
      tokens.put(UNNAMED, ChangeTokens.UNKNOWN);
    }
  }

  Map<String, ChangeTokens> tokens() {
    return tokens;
  }

  /**
   * Searches {@code built}; the {@code doubted} days, whatever change tokens and {@code late} say.
   */
  Found find(Build build, DaySet built, DaySet doubted) {
    // Another type for a column can change what any day's rows give.
    String checked = build.provenance().inputTypes();
    DaySet suspected =
        checked.isEmpty() || checked.equals(types) ? built.intersect(doubted) : built;
    Map<String, DaySet> byInput = new TreeMap<>();
    List<String> reasons = new ArrayList<>();
    for (Map.Entry<String, ChangeTokens> input : tokens.entrySet()) {
      DaySet days =
          input
              .getValue()
              .differences(build.seen(input.getKey()))
              .intersect(built)
              .intersect(inReach(input.getKey(), build));
      byInput.put(input.getKey(), days);
      suspected = suspected.union(days);
    }
    DaySet known =
        build.fingerprints().days().union(planner.rows().base().rowCounts().days()).span();
    DaySet scanned = suspected.intersect(known);
    if (scanned.isEmpty()) {
      return new Found(DaySet.NONE, suspected, DaySet.NONE, byInput, reasons, List.of());
    }
    DaySet changed = scanned;
    DaySet shrunk = DaySet.NONE;
    boolean certain = !workspace.awaitsWork(planner.model());
    if (certain) {
      searched = scanned;
      Fingerprints now = planner.fingerprints(scanned.coarse());
      changed = build.fingerprints().differences(now, scanned);
      shrunk = build.fingerprints().exceeding(now, changed);
    }
    List<String> warnings = new ArrayList<>();
    DaySet unexplained = changed;
    for (Map.Entry<String, DaySet> input : byInput.entrySet()) {
      String key = input.getKey();
      DaySet days = input.getValue().intersect(changed);
      DaySet searched = input.getValue().intersect(scanned);
      if (!searched.isEmpty()
          && !workspace.context().trust().doubts()
          && !StoredQuery.isUndated(planner.model())) {
        cause(key, searched.equals(built.intersect(known).intersect(inReach(key, build))))
            .ifPresent(
                cause ->
                    reasons.add(
                        "the rows of " + searched.describe() + " are scanned, since " + cause));
      }
      if (!days.isEmpty()) {
        unexplained = unexplained.minus(days);
        reasons.add(name(key) + (certain ? " changed " : " may change ") + rowsOf(days));
        if (certain && isLookUp(key) && !alone(key, days, byInput).isEmpty()) {
          warnings.add(
              "changed rows of the look-up table "
                  + name(key)
                  + " rewrite the past ("
                  + days.describe()
                  + "); a type 2 dimension would keep it");
        }
      }
    }
    if (!unexplained.isEmpty()) {
      reasons.add(rowsOf(unexplained) + (certain ? " changed" : " may change"));
    }
    return new Found(changed, suspected.minus(changed), shrunk, byInput, reasons, warnings);
  }

  DaySet searched() {
    return searched;
  }

  private String rowsOf(DaySet days) {
    return StoredQuery.isUndated(planner.model()) ? "its rows" : "the rows of " + days.describe();
  }

  /** Why an input has days searched that it may not have changed, and what would spare that. */
  private Optional<String> cause(String key, boolean everyDay) {
    if (key.equals(UNNAMED)) {
      return Optional.of(
          "metadata cannot tell what changed in "
              + name(key)
              + " (a source for it would spare that)");
    }
    Input input = planner.rows().input(key);
    if (!tokens.getOrDefault(key, ChangeTokens.NONE).isKnown()) {
      return input
          .whyWhole()
          .or(
              () ->
                  Optional.of(
                      "metadata cannot tell what changed in "
                          + name(key)
                          + " ('late' limits this)"));
    }
    if (!everyDay || input.awaitsChange()) {
      return Optional.empty();
    }
    if (!unkeyed.contains(key)) {
      return input.whyWhole();
    }
    return Optional.of(
        planner.model().allow().contains(Rule.CROSS_ROW)
            ? "a join looks across rows (a table with 'by_day' may spare that)"
            : "the keys by which it reads "
                + name(key)
                + " cannot be told ("
                + JoinedKeys.REMEDY
                + ")");
  }

  /** A hash of the inputs' columns. */
  String types() {
    return types;
  }

  /** Says which columns of its inputs have other types than a build saw. */
  List<String> retyped(Build old) {
    List<String> found = new ArrayList<>();
    columnTypes()
        .forEach(
            (column, type) -> {
              String before = old.provenance().columnTypes().getOrDefault(column, type);
              if (!before.equals(type)) {
                found.add(column + " was " + before + " and is " + type);
              }
            });
    return found;
  }

  Map<String, String> columnTypes() {
    Map<String, String> found = new TreeMap<>();
    for (String key : planner.rows().dependences().keySet()) {
      Input input = planner.rows().input(key);
      input
          .columns()
          .forEach(column -> found.put(input.name() + "." + column.name(), column.type().sql()));
    }
    return found;
  }

  /** Those of the days that no other input is known to have touched. */
  private DaySet alone(String key, DaySet days, Map<String, DaySet> byInput) {
    DaySet rest = days;
    for (Map.Entry<String, DaySet> other : byInput.entrySet()) {
      if (!other.getKey().equals(key)
          && !isLookUp(other.getKey())
          && tokens.getOrDefault(other.getKey(), ChangeTokens.NONE).isKnown()
          && !tokens.getOrDefault(key, ChangeTokens.NONE).isKnown()) {
        rest = rest.minus(other.getValue());
      }
    }
    return rest;
  }

  private boolean isLookUp(String key) {
    return !key.equals(UNNAMED)
        && planner.rows().input(key).definition() instanceof Source source
        && source.time().isEmpty()
        && source.valid().isEmpty()
        && !key.equals(planner.model().baseTable().key());
  }

  private String name(String key) {
    if (planner.model() instanceof StoredQuery table && key.equals(table.name().key())) {
      return table.reads().size() == 1 ? table.reads().get(0).text() : "its inputs";
    }
    return key.equals(UNNAMED)
        ? "a table that no {{placeholder}} names"
        : planner.rows().input(key).name();
  }

  private DaySet inReach(String key, Build build) {
    OptionalInt late =
        key.equals(UNNAMED)
            ? OptionalInt.empty()
            : Trust.late(planner.rows().input(key).definition());
    return late.isEmpty()
        ? DaySet.ALL
        : DaySet.from(
            DayRange.later(build.builtThrough(), DayRange.MIN).minusDays(late.getAsInt() - 1L));
  }
}
