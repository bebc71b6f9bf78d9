package dev.accrete.run;

import dev.accrete.ledger.Build;
import dev.accrete.ledger.Signature;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.Succession;
import dev.accrete.project.Model;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Decides what a new build can take over from the one that it replaces. */
record Takeover(
    Workspace workspace, ModelPlanner planner, Request request, LostDays history, Build old) {
  /**
   * What is handed on.
   *
   * @param unread the days that come with less than the new state would hold of them
   */
  record Handed(Succession.Seed seed, DaySet unread) {}

  /**
   * Why there is a new build.
   *
   * @param intact whether the old one has all its state
   * @param retyped the columns of inputs that have other types now
   */
  String reason(boolean intact, List<String> retyped) {
    if (request.has(Request.Option.FULL)) {
      return "--full builds it from nothing";
    }
    if (!intact) {
      return "a table of its state is missing";
    }
    // A diff plans a variant that starts later, which is no edit of the user's.
    Model written = workspace.model(planner.model().name().text());
    return old.signature().equals(planner.signature())
        ? "its table is missing"
        : DefinitionParts.describe(DefinitionParts.changedSince(old, workspace, written))
            + (retyped.isEmpty() ? "" : " (" + String.join("; ", retyped) + ")");
  }

  /** Empty if the new build is to read all that is left. Refuses to lose history unasked. */
  Optional<Handed> to(Build fresh, boolean intact, String reason) {
    boolean usable = intact && !request.has(Request.Option.FULL);
    boolean lost = !history.irreplaceable().isEmpty();
    // Where every day can be read again, that is the surer way to wider keys.
    Signature signature =
        lost && usable && !old.signature().rows().equals(planner.signature().rows())
            ? planner.signatureBeforeWidening(old)
            : planner.signature();
    boolean sameRows =
        usable
            && old.signature().rows().equals(signature.rows())
            && (!old.readFrom().isAfter(planner.firstDay())
                || (lost && history.beganOnOrAfter(old.readFrom())));
    if (sameRows && old.signature().state().equals(signature.state())) {
      return Optional.of(hand(inheriting(fresh, old.readThrough()), DaySet.NONE));
    }
    // Even with nothing lost so far: an aggregate that is taken out now may be missed later.
    if (sameRows && (lost || history.isFleeting())) {
      LocalDate last = history.frozenThrough();
      return Optional.of(
          hand(
              inheriting(fresh, last).reading(history.reopened().intersect(DaySet.upTo(last))),
              history.irreplaceable()));
    }
    if (lost && !request.has(Request.Option.ALLOW_LOSS)) {
      throw history.refusal(reason);
    }
    return Optional.empty();
  }

  // Where the old build began later than this one has to, the source had nothing earlier.
  private Build inheriting(Build fresh, LocalDate last) {
    return fresh.inheriting(old, DayRange.earlier(old.readFrom(), planner.firstDay()), last);
  }

  private Handed hand(Build next, DaySet unread) {
    return new Handed(
        planner.seed(
            new Succession(
                old, next, history.irreplaceable(), request.has(Request.Option.ALLOW_LOSS))),
        unread);
  }
}
