package dev.accrete.diff;

import dev.accrete.error.AccreteException;
import dev.accrete.project.Model;
import dev.accrete.project.Project;
import dev.accrete.project.Selectors;
import dev.accrete.run.OtherTarget;
import dev.accrete.run.Workspace;
import dev.accrete.sql.TableName;
import dev.accrete.time.DayRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The tables of one target as a baseline, with which those of another are compared as they stand.
 */
public final class TargetDiff {
  private final Project baseline;
  private final Map<String, Optional<TableName>> tables = new LinkedHashMap<>();

  /** Selects on the baseline, so that {@code state:changed} compares with what that has built. */
  public TargetDiff(Workspace baseline, Selectors selectors) {
    this.baseline = baseline.context().project();
    for (Model model : baseline.select(selectors).onlyModels()) {
      tables.put(model.name().text(), baseline.table(model));
    }
  }

  public List<ModelDiff> with(Workspace workspace, DayRange days) {
    Function<TableName, String> naming = OtherTarget.naming(workspace.context(), baseline);
    List<ModelDiff> diffs = new ArrayList<>();
    tables.forEach(
        (name, before) -> {
          Model model = workspace.model(name);
          Optional<TableName> after = workspace.table(model);
          List<String> reasons = new ArrayList<>();
          if (before.isEmpty()) {
            reasons.add("it is not built on " + baseline.target().name());
          }
          if (after.isEmpty()) {
            reasons.add("it is not built on " + workspace.context().project().target().name());
          }
          try {
            TableDiff table =
                new ModelTables(workspace.context(), workspace.planner(model), days)
                    .compare(before.map(naming), after.map(workspace.context().dialect()::table));
            diffs.add(new ModelDiff(name, List.of(), reasons, table, Optional.empty()));
          } catch (AccreteException e) {
            diffs.add(new ModelDiff(name, List.of(), reasons, TableDiff.NONE, Optional.of(e)));
          }
        });
    return diffs;
  }
}
