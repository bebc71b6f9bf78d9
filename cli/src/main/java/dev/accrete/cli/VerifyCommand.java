package dev.accrete.cli;

import dev.accrete.api.internal.OpenProject;
import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.engine.Row;
import dev.accrete.error.AccreteException;
import dev.accrete.time.DayRange;
import dev.accrete.verify.Remedy;
import dev.accrete.verify.Verdict;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Compute the tables again the plain way, and show the cells that differ.",
    footer = {"%nExample:", "  accrete verify daily_orders --from 2024-03-01"})
final class VerifyCommand implements Subcommand {
  private static final List<String> HEADER =
      List.of("model", "difference", "day", "group", "column", "stored", "expected");

  @Mixin private SelectorFlags flags = new SelectorFlags();

  @Option(
      names = "--from",
      paramLabel = "DAY",
      description = "The first day. Default: the first built.")
  private @Nullable LocalDate from;

  @Option(
      names = "--through",
      paramLabel = "DAY",
      description = "The last day. Default: the last built.")
  private @Nullable LocalDate through;

  @Override
  public int run(Session session) {
    List<Verdict> verdicts;
    try (OpenProject opened = session.open(Access.READ)) {
      verdicts =
          opened.verify(flags.selectors(), Optional.ofNullable(from), Optional.ofNullable(through));
    }
    Output out = session.out();
    if (out.format() == Format.JSON) {
      out.json(
          new Json().put("models", verdicts.stream().map(verdict -> json(verdict, out)).toList()));
    } else if (out.format() == Format.CSV) {
      verdicts.forEach(verdict -> session.console().info(summary(verdict)));
      out.rows(HEADER, verdicts.stream().flatMap(verdict -> rows(verdict).stream()).toList());
    } else {
      for (Verdict verdict : verdicts) {
        out.line(summary(verdict));
        if (!verdict.shown().isEmpty()) {
          out.rows(HEADER, rows(verdict));
        }
      }
    }
    advise(session, verdicts);
    return verdicts.stream().allMatch(verdict -> verdict.outcome() == Verdict.Outcome.AGREES)
        ? 0
        : AccreteException.Kind.FAILED.exitStatus();
  }

  /** Rewrites come first, so that the run does not take in an edited table as an input. */
  private static void advise(Session session, List<Verdict> verdicts) {
    StringBuilder rewrites = new StringBuilder();
    for (Verdict verdict : verdicts) {
      String model = Session.word(verdict.name());
      for (Remedy remedy : verdict.remedies()) {
        if (remedy instanceof Remedy.Backfill backfill) {
          DayRange days = backfill.days();
          rewrites
              .append("\n  ")
              .append(
                  session.suggest(
                      "backfill "
                          + model
                          + " --from "
                          + days.first()
                          + " --through "
                          + days.last()));
        } else if (remedy instanceof Remedy.Rebuild) {
          rewrites.append("\n  ").append(session.suggest("run " + model + " --full"));
        }
      }
    }
    if (!rewrites.isEmpty()) {
      session
          .console()
          .info(
              "Some rows differ although their inputs have not changed. This writes them again:"
                  + rewrites);
    }
    List<Remedy.Recheck> rechecks =
        verdicts.stream()
            .flatMap(verdict -> verdict.remedies().stream())
            .filter(Remedy.Recheck.class::isInstance)
            .map(Remedy.Recheck.class::cast)
            .toList();
    if (!rechecks.isEmpty()) {
      session
          .console()
          .info(
              "Inputs have changed since they were read. This brings the tables up to date:\n  "
                  + session.suggest("run --recheck"));
    }
    List<String> byDay = rechecks.stream().flatMap(one -> one.byDay().stream()).distinct().toList();
    if (!byDay.isEmpty()) {
      session
          .console()
          .info(
              "If no input has changed, 'by_day' does not hold for "
                  + String.join(" or ", byDay)
                  + ". Take it out, or later runs will differ again.");
    }
  }

  private static String summary(Verdict verdict) {
    String result =
        switch (verdict.outcome()) {
          case AGREES -> "no differences in " + Words.count(verdict.rows(), "row");
          case DIFFERS ->
              Words.count(verdict.differences(), "difference")
                  + " in "
                  + Words.count(verdict.rows(), "row")
                  + (verdict.shown().size() < verdict.differences()
                      ? "; the first " + verdict.shown().size() + " are shown"
                      : "");
          case UNCHECKED -> "not checked";
        };
    return verdict.name()
        + ": "
        + result
        + verdict.notes().stream().map(note -> "\n  " + note).collect(Collectors.joining());
  }

  private static List<Row> rows(Verdict verdict) {
    return verdict.shown().stream()
        .map(
            d ->
                Output.row(
                    verdict.name(),
                    d.kind().label(),
                    d.day(),
                    d.group(),
                    d.column(),
                    d.stored(),
                    d.expected()))
        .toList();
  }

  private static Json json(Verdict verdict, Output out) {
    return new Json()
        .put("name", verdict.name())
        .put("outcome", Words.lower(verdict.outcome()))
        .put("rows", verdict.rows())
        .put("differences", verdict.differences())
        .put("shown", rows(verdict).stream().map(row -> Json.of(HEADER, row)).toList())
        .put("notes", verdict.notes().stream().map(out::mask).toList());
  }
}
