package dev.accrete.query;

import dev.accrete.aggregate.InputDays;
import dev.accrete.aggregate.Store;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Readiness;
import dev.accrete.ledger.Build;
import dev.accrete.metric.Aggregate;
import dev.accrete.metric.Call;
import dev.accrete.metric.Digest;
import dev.accrete.metric.DistinctCount;
import dev.accrete.metric.Rescan;
import dev.accrete.plan.StateNames;
import dev.accrete.project.Metric;
import dev.accrete.project.Model;
import dev.accrete.relation.Relation;
import dev.accrete.rollup.RollupPlanner;
import dev.accrete.rows.FanOut;
import dev.accrete.rows.ModelRows;
import dev.accrete.run.LostDays;
import dev.accrete.run.Workspace;
import dev.accrete.time.DaySet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Chooses between the stored state and the source. */
final class Router {
  /**
   * The query that gives a question's cells, and why it reads what it reads.
   *
   * @param reader gives the cells of another question from the same place
   * @param unknown by aggregate, the days that were lost while the model did not have it
   */
  record Route(
      Relation cells,
      Function<BoundQuestion, Relation> reader,
      CellRanges ranges,
      Map<String, DaySet> unknown,
      Answer.Origin origin,
      String reason,
      List<String> warnings) {}

  private final Workspace workspace;
  private final BoundQuestion question;
  private final RollupPlanner planner;
  private final Model model;
  private final DaySet days;
  private final List<String> warnings = new ArrayList<>();

  Router(Workspace workspace, BoundQuestion question) {
    this.workspace = workspace;
    this.question = question;
    this.planner = question.planner();
    this.model = planner.model();
    this.days = question.ranges().with(question.ranges().extent().whole()).days();
  }

  Route route() {
    Optional<Build> build = workspace.current(model);
    DaySet withRows = build.map(live -> live.fingerprints().days()).orElse(DaySet.NONE);
    if (!withRows.isEmpty()
        && !days.isEmpty()
        && days.last().isBefore(withRows.first())
        && !days.last().isBefore(build.orElseThrow().readFrom())) {
      warnings.add(
          model.name()
              + " has no rows before "
              + withRows.first()
              + ", so the values of earlier days are those of no rows");
    }
    DaySet built =
        build
            .map(live -> DaySet.between(live.readFrom(), live.settledThrough()))
            .orElse(DaySet.NONE);
    if (!days.minus(built).isEmpty()) {
      boolean changed = build.isEmpty() && workspace.state(model).live().isPresent();
      String reason =
          model.name()
              + " is not built"
              + (changed ? " as it is now defined" : " for " + days.minus(built).describe());
      warnings.add(reason + ", so the answer is computed from the source");
      return fromSource(reason);
    }
    Store store =
        new Store(
            planner.layout(),
            StateNames.of(workspace.context(), model, build.orElseThrow().generation()));
    Optional<String> obstacle = obstacle(build.get());
    StateQuery query =
        new StateQuery(
            choosesDays() ? question.among(withRows(build.get(), store)) : question, store);
    if (obstacle.isEmpty()
        && question.aggregates().stream().anyMatch(DistinctCount.class::isInstance)
        && query
            .splitGroups()
            .filter(split -> !workspace.context().query(split).isEmpty())
            .isPresent()) {
      obstacle =
          Optional.of(
              "a distinct count would span several values of a breakdown, and such counts do not add up");
    }
    return obstacle
        .map(this::fromSource)
        .orElseGet(
            () ->
                new Route(
                    query.answer(),
                    other -> new StateQuery(other, store).answer(),
                    query.question().ranges(),
                    build.get().aggregates().unknown(),
                    Answer.Origin.STATE,
                    "every aggregate is kept by day for these breakdowns",
                    warnings));
  }

  private boolean choosesDays() {
    return question.ranges().extent().edge().isPresent();
  }

  private DaySet withRows(Build build, Store store) {
    return planner.layout().isStacked()
        ? InputDays.read(workspace.context(), store).of(build, question.fact())
        : build.fingerprints().days();
  }

  private boolean isDigested(Build build, Rescan aggregate) {
    String key = aggregate.statistic().orElseThrow().digest().key();
    return build.aggregates().digests().containsKey(key)
        && planner.layout().digests().stream().map(Digest::key).anyMatch(key::equals)
        && days.intersect(build.fingerprints().days())
            .minus(build.aggregates().digested(key).days())
            .isEmpty();
  }

  private Optional<String> obstacle(Build build) {
    Optional<String> foreign = question.slicing().foreignColumn();
    if (foreign.isPresent()) {
      return Optional.of(foreign.get() + " is no breakdown of " + model.name());
    }
    Set<String> kept =
        planner.layout().aggregates().stream().map(Aggregate::key).collect(Collectors.toSet());
    for (Call call : question.asked()) {
      Metric metric = call.metric();
      Aggregate aggregate = question.metrics().aggregate(call);
      if (aggregate instanceof Rescan rescan && rescan.statistic().isPresent()) {
        if (!isDigested(build, rescan)) {
          return Optional.of(
              model.name()
                  + " does not keep the "
                  + rescan.statistic().get().digest().describe()
                  + " of the metric "
                  + metric.name()
                  + " for these days");
        }
        continue;
      }
      if (aggregate instanceof Rescan rescan) {
        return Optional.of(
            "the metric "
                + metric.name()
                + " has "
                + rescan.call().sql()
                + ", which cannot be merged from days");
      }
      if (!kept.contains(aggregate.key())) {
        return Optional.of(model.name() + " does not keep the metric " + metric.name());
      }
    }
    return question.where().map(Condition::onKeys).orElse(true)
        ? Optional.empty()
        : Optional.of("the condition uses a column that is no breakdown");
  }

  private Route fromSource(String reason) {
    DaySet lost =
        new LostDays(workspace, model, workspace.state(model).live()).lost().intersect(days);
    if (!lost.isEmpty()) {
      throw AccreteException.failed(
          "the source has to be read, since "
              + reason
              + "; but it no longer has "
              + lost.span().describe()
              + " (see its retention)");
    }
    ModelRows rows = question.table().rows();
    Readiness ready = rows.readiness();
    if (ready.through().isBefore(days.last())) {
      warnings.add(ready.describe() + "; later days count with the rows that they have so far");
    }
    for (FanOut fanOut : rows.fanOuts(days)) {
      if (!workspace.context().query(fanOut.found()).isEmpty()) {
        throw AccreteException.failed(fanOut.message(workspace.context().query(fanOut.shown())));
      }
    }
    BoundQuestion chosen =
        choosesDays() ? question.among(rows.fingerprints(days, List.of()).days()) : question;
    return new Route(
        new SourceQuery(chosen).answer(),
        other -> new SourceQuery(other).answer(),
        chosen.ranges(),
        Map.of(),
        Answer.Origin.SOURCE,
        reason,
        warnings);
  }
}
