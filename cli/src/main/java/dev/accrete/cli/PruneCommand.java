package dev.accrete.cli;

import dev.accrete.api.internal.OpenProject;
import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.engine.Row;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Suggestions;
import dev.accrete.run.Pruner;
import dev.accrete.run.Pruner.Leftover;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Drop the tables and state of models and sources that the project no longer has.",
    footer = {
      "%nExamples:",
      "  accrete prune --dry-run",
      "  accrete prune old_orders --allow-loss"
    })
final class PruneCommand implements Subcommand {
  private static final List<String> HEADER = List.of("name", "table", "outcome", "history");

  @Parameters(paramLabel = "MODEL", description = "Only what is left of these. Default: all.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--dry-run", description = "Say what would be dropped, and change nothing.")
  private boolean dryRun;

  @Option(names = "--allow-loss", description = "Also drop history that cannot be computed again.")
  private boolean allowLoss;

  @Override
  public int run(Session session) {
    Output out = session.out();
    List<Row> rows = new ArrayList<>();
    boolean kept = false;
    try (OpenProject opened = session.open(dryRun ? Access.READ : Access.WRITE)) {
      for (Leftover leftover : selected(opened.leftovers())) {
        boolean needed = leftover.kind() == Pruner.Kind.MODEL_IN_USE;
        boolean goes = !needed && (allowLoss || leftover.history().isEmpty());
        leftover.spared().ifPresent(session.console()::warning);
        if (goes && !dryRun) {
          opened.drop(leftover);
        }
        kept |= !goes && !needed;
        rows.add(
            Output.row(
                leftover.name(),
                leftover.table().map(table -> out.mask(table.toString())).orElse(""),
                !goes ? "kept" : dryRun ? "would be dropped" : "dropped",
                leftover.history().orElse("")));
      }
    }
    if (out.format() == Format.JSON) {
      out.json(new Json().put("models", rows.stream().map(row -> Json.of(HEADER, row)).toList()));
    } else if (rows.isEmpty() && out.format() == Format.TABLE) {
      out.line("There is nothing to drop.");
    } else {
      out.rows(HEADER, rows);
    }
    if (kept) {
      session
          .console()
          .warning("history that cannot be computed again is kept; --allow-loss drops it too");
    }
    return 0;
  }

  private List<Leftover> selected(List<Leftover> all) {
    List<String> known = all.stream().map(Leftover::name).toList();
    for (String name : names) {
      if (known.stream().noneMatch(name::equalsIgnoreCase)) {
        throw AccreteException.invalid(
            "there is nothing to drop of '" + name + "'" + Suggestions.didYouMean(name, known));
      }
    }
    return all.stream()
        .filter(one -> names.isEmpty() || names.stream().anyMatch(one.name()::equalsIgnoreCase))
        .toList();
  }
}
