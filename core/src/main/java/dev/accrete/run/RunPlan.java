package dev.accrete.run;

import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Input;
import dev.accrete.input.Readiness;
import dev.accrete.input.Trust;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.ModelState;
import dev.accrete.ledger.Progress;
import dev.accrete.ledger.Provenance;
import dev.accrete.plan.Batches;
import dev.accrete.plan.Change;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.Scope;
import dev.accrete.project.Audit;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.sql.Hashes;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.usersql.Tokenizer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Decides what one model needs, and changes nothing. A run and a plan both begin with it. */
final class RunPlan {

  private final ModelPlanner planner;
  private final Request request;
  private final ModelState state;
  private final Generations generations;
  private final ChangedDays changes;
  private final Workspace workspace;
  private final LostDays history;
  private final LossGuard guard;
  private final ExpiredRows expiries;
  private final DailyRowCounts rowCounts;
  private final Readiness readiness;
  private final LocalDate wanted;
  private final LocalDate through;
  private final List<String> reasons = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private Build build;
  private final boolean fresh;
  private List<Change> seed = List.of();
  // Days that a new build takes over with less than its state would hold of them.
  private DaySet unread = DaySet.NONE;
  // What the build goes on from: nothing, if it reads all that is left.
  private LostDays past;
  private DaySet reopened = DaySet.NONE;
  private DaySet changed = DaySet.NONE;
  private DaySet toRead = DaySet.NONE;
  private DaySet unchanged = DaySet.NONE;
  private long batchRows;

  RunPlan(Workspace workspace, ModelPlanner planner, Request request, ModelState state) {
    this.workspace = workspace;
    this.planner = planner;
    this.request = request;
    this.state = state;
    this.generations = new Generations(workspace, planner, state);
    this.changes = new ChangedDays(workspace, planner);
    this.rowCounts = planner.rows().base().rowCounts();
    this.readiness = planner.rows().readiness();
    this.history = new LostDays(workspace, planner.model(), state.live());
    this.expiries =
        new ExpiredRows(workspace, planner.model(), planner.rows().dependences().keySet());
    this.guard = new LossGuard(workspace, history, state.live());
    this.wanted = planner.goal(request.through().orElse(workspace.context().today().minusDays(1)));
    // Days are never taken back, by an earlier --through or by a new definition.
    this.through =
        state.progress().builds().stream()
            .map(Build::promised)
            .reduce(DayRange.earlier(wanted, readiness.through()), DayRange::later);
    Optional<Build> resumed =
        request.has(Request.Option.FULL)
            ? Optional.empty()
            : state
                .live()
                .filter(generations::usable)
                .or(
                    () ->
                        state
                            .progress()
                            .next()
                            .filter(generations::usable)
                            .filter(this::holdsLostDays));
    this.fresh = resumed.isEmpty();
    this.build = resumed.map(generations::resumed).orElseGet(generations::fresh);
    // A restatement may have read further than the build that it replaces.
    this.past = fresh || isLive() ? history : new LostDays(workspace, planner.model(), resumed);
  }

  /** Whether a restatement had taken in the days that have gone out of reach since it began. */
  private boolean holdsLostDays(Build next) {
    return history
        .irreplaceable()
        .minus(DaySet.through(next.readThrough()).minus(next.dirty()))
        .isEmpty();
  }

  /** Works out the days to read, and refuses what would lose history unasked. */
  RunPlan take() {
    if (guard.foundLoss() && !request.has(Request.Option.ALLOW_LOSS)) {
      throw guard.refusal();
    }
    warnings.addAll(guard.warnings());
    warnings.addAll(history.missedRows());
    if (fresh) {
      state.live().ifPresentOrElse(this::succeed, () -> reasons.add("this is its first build"));
    } else if (!isLive()) {
      reasons.add("a restatement was cut short");
    }
    DaySet frozen = DaySet.upTo(past.frozenThrough());
    DaySet empty = rowCounts.days().intersect(frozen).minus(build.fingerprints().days());
    DaySet reachable =
        DaySet.from(build.readFrom()).minus(frozen.minus(empty).minus(past.reopened()));
    DaySet built = DaySet.upTo(build.readThrough());
    DaySet forced = withinRows(request.forced().intersect(built));
    if (!forced.intersect(history.irreplaceable()).isEmpty()) {
      warnings.add(
          "retention has put "
              + forced.intersect(history.irreplaceable()).span().describe()
              + " out of reach; those days count as they were built");
    }
    DaySet overtaken = build.dirty().minus(reachable);
    if (!overtaken.isEmpty()) {
      warnings.add(
          "a repair of "
              + overtaken.describe()
              + " was not finished before retention put it out of reach; those days count as they stand");
    }
    DaySet again = forced.union(build.dirty()).intersect(reachable);
    Optional<Name> unwatched = planner.unwatched();
    if (unwatched.isPresent() && !built.isEmpty()) {
      reasons.add(
          unwatched.get()
              + " reads a table by a subquery, so every day is computed again; a join would spare that");
      again = again.union(withinRows(built).intersect(reachable));
    }
    boolean recheck = request.has(Request.Option.RECHECK) || guard.foundLoss();
    ChangedDays.Found found =
        changes.find(
            build, built.intersect(reachable).minus(again), recheck ? DaySet.ALL : past.filled());
    DaySet added = DaySet.upTo(through).minus(built);
    changed = found.changed();
    unchanged = found.unchanged();
    toRead = again.union(found.changed()).union(added.intersect(DaySet.from(build.readFrom())));
    reopened = past.reopened().union(empty.intersect(toRead));
    warnings.addAll(expiries.check(build, found, request.has(Request.Option.ALLOW_LOSS)));
    warnings.addAll(found.warnings());
    StrayStart.warning(workspace.context(), planner, toRead).ifPresent(warnings::add);
    reasons.addAll(found.reasons());
    explain(forced.intersect(reachable), added);
    if (unwatched.isPresent()) {
      build = build.outdated(withinTable());
    }
    DaySet rescans = planner.rescans(toWrite()).intersect(rowCounts.days()).minus(toRead);
    if (!rescans.isEmpty() && !fresh) {
      reasons.add(
          "the rows of "
              + rescans.describe()
              + " are scanned, since an aggregate cannot be merged from days ('plan' names it; a shorter window would spare that)");
    }
    return this;
  }

  /** Whether it would read days whose counts were taken on trust, and so may hide a loss. */
  boolean readsUncounted() {
    DaySet read = toRead.union(planner.rescans(toWrite()));
    Trust trust = workspace.context().trust();
    return workspace.upstream(planner.model()).sources().stream()
        .map(trust::assumed)
        .anyMatch(days -> !days.isEmpty() && (fresh || !days.intersect(read).isEmpty()));
  }

  private DaySet withinRows(DaySet days) {
    return days.intersect(build.fingerprints().days().union(rowCounts.days()).span());
  }

  private DaySet withinTable() {
    DaySet withRows = build.fingerprints().days();
    return withRows.isEmpty()
        ? DaySet.NONE
        : DaySet.between(withRows.first(), build.builtThrough());
  }

  private void explain(DaySet forced, DaySet added) {
    if (!forced.isEmpty()) {
      reasons.add("a backfill of " + forced.describe());
    }
    if (!fresh
        && isLive()
        && !build
            .dirty()
            .union(build.stale())
            .intersect(DaySet.through(build.builtThrough()))
            .isEmpty()) {
      reasons.add("an earlier run was cut short");
    }
    if (!fresh
        && isLive()
        && through.isAfter(build.builtThrough())
        && build.builtThrough().isAfter(DayRange.MIN)) {
      reasons.add("new: " + DaySet.between(build.builtThrough().plusDays(1), through).describe());
    }
    if (rowCounts.undated() > 0 && !toRead.isEmpty()) {
      warnings.add(
          rowCounts.undated()
              + (rowCounts.undated() == 1 ? " row of " : " rows of ")
              + planner.rows().base().name()
              + (rowCounts.undated() == 1 ? " has" : " have")
              + " a NULL time, and so no day");
    }
    for (Input base : planner.rows().bases()) {
      Optional<LocalDate> first = base.rowCounts().first();
      if (base.definition() instanceof Source source
          && source.retentionDays().isPresent()
          && !added.isEmpty()
          && build.readThrough().isAfter(DayRange.MIN)
          && first.filter(added.first()::isBefore).isPresent()) {
        warnings.add(
            DaySet.between(added.first(), first.get().minusDays(1)).describe()
                + " count as empty: if they had rows, retention took them before they were built");
      }
    }
  }

  private void succeed(Build old) {
    Takeover takeover = new Takeover(workspace, planner, request, history, old);
    boolean intact = generations.hasState(old);
    String why = takeover.reason(intact, changes.retyped(old));
    reasons.add(why);
    Optional<Takeover.Handed> handed = takeover.to(build, intact, why);
    if (handed.isEmpty()) {
      past = new LostDays(workspace, planner.model(), Optional.empty());
      return;
    }
    build = handed.get().seed().build();
    seed = handed.get().seed().writes();
    unread = handed.get().unread();
    warnings.addAll(handed.get().seed().warnings());
  }

  /** The build with what this plan has established. */
  Build surveyed() {
    Build known = build.seeing(unchanged, changes.tokens());
    DaySet overtaken = known.dirty().minus(toRead);
    if (!overtaken.isEmpty()) {
      known = known.read(overtaken, known.fingerprints());
    }
    // The days are due from here on, whatever the next run's change tokens and flags say.
    return known
        .reading(
            toRead
                .intersect(DaySet.upTo(known.readThrough()))
                .intersect(known.fingerprints().days().union(rowCounts.days())))
        .with(known.aggregates().shelfOutdated(changed))
        .with(
            new Build.Observed(known.fingerprints(), known.observed().tokens(), past.sourceRows()))
        .with(
            new Provenance(
                planner.model().baseTable().key(),
                changes.types(),
                changes.columnTypes(),
                planner.rows().meanings().first(),
                past.retention(unread, reopened),
                past.sources(),
                guard.sizes(),
                expiries.oldest(),
                DefinitionParts.of(workspace, planner.model()),
                planner.model().audits().stream().map(this::hash).toList()));
  }

  /** The audits that were added or changed after rows of the table were written. */
  List<Audit> newAudits() {
    return planner.model().audits().stream()
        .filter(audit -> !fresh && !build.provenance().audits().contains(hash(audit)))
        .toList();
  }

  private String hash(Audit audit) {
    return Hashes.text(
        List.of(
            Tokenizer.canonical(
                audit.condition().text(), workspace.context().dialect().lexicon())));
  }

  /** Whether the log ends with a failure, which a run that finds nothing to do has to follow. */
  boolean lastRunFailed() {
    return state.runs().stream().limit(1).anyMatch(run -> !run.failure().isEmpty());
  }

  long batchRows() {
    if (batchRows == 0) {
      batchRows =
          BatchSize.of(
              workspace.context(), planner, () -> toRead.union(toWrite()), request.batchRows());
    }
    return batchRows;
  }

  /** The days that a run which has taken in {@code read} is at: its next batch, or else all. */
  DaySet underWay(DaySet read) {
    return Batches.byRows(toRead, rowCounts.rows(), batchRows()).stream()
        .filter(batch -> !batch.intersect(rowCounts.days()).minus(read).isEmpty())
        .findFirst()
        .orElseGet(() -> toRead.union(toWrite()));
  }

  /** The days whose rows were, or are being, searched for changes. */
  DaySet searched() {
    return changes.searched();
  }

  Scope scope() {
    return new Scope(
        through,
        DaySet.upTo(DayRange.earlier(past.frozenThrough(), history.lostThrough())).minus(reopened),
        request.has(Request.Option.ALLOW_LOSS),
        changes.tokens(),
        rowCounts.rows(),
        batchRows(),
        workspace.context().dialect().rewrites().stream()
            .filter(request.rewrites()::contains)
            .collect(Collectors.toSet()),
        Optional.empty());
  }

  /** The days whose periods would be written. */
  DaySet toWrite() {
    DaySet withRows =
        build
            .fingerprints()
            .days()
            .union(rowCounts.days().intersect(DaySet.from(build.readFrom())));
    if (withRows.isEmpty()) {
      return DaySet.NONE;
    }
    DaySet added =
        through.isAfter(build.builtThrough())
            ? DaySet.between(
                DayRange.later(withRows.first(), build.builtThrough().plusDays(1)), through)
            : DaySet.NONE;
    return planner.writable(
        planner.reach(toRead.intersect(withRows)).union(build.stale()).union(added), through);
  }

  boolean hasWork() {
    return fresh
        || !isLive()
        || !toRead.isEmpty()
        || through.isAfter(build.builtThrough())
        || !build.stale().intersect(DaySet.through(through)).isEmpty();
  }

  boolean isLive() {
    return state.progress().isLive(build.generation());
  }

  Optional<Readiness> heldBy() {
    return Optional.of(readiness).filter(ready -> through.isBefore(wanted));
  }

  boolean isFresh() {
    return fresh;
  }

  Progress progress() {
    return state.progress();
  }

  /** The writes that give a fresh build what it takes over. */
  List<Change> seed() {
    return seed;
  }

  Generations generations() {
    return generations;
  }

  DailyRowCounts rowCounts() {
    return rowCounts;
  }

  DaySet toRead() {
    return toRead;
  }

  LocalDate through() {
    return through;
  }

  List<String> reasons() {
    return reasons;
  }

  List<String> warnings() {
    return warnings;
  }
}
