package dev.accrete.run;

import dev.accrete.engine.EngineSettings;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.project.Project;
import dev.accrete.project.Target;
import dev.accrete.sql.TableName;
import java.util.function.Function;

/** Lets one connection read the tables that its project has on another target. */
public final class OtherTarget {
  private OtherTarget() {}

  /** How the context's SQL names those tables. */
  public static Function<TableName, String> naming(Context context, Project other) {
    Target own = context.project().target();
    Target target = other.target();
    String both = "the targets " + own.name() + " and " + target.name();
    if (!target.engine().equals(own.engine())) {
      throw AccreteException.invalid(both + " have different engines");
    }
    Function<TableName, String> naming =
        target.options().equals(own.options())
            ? context.dialect()::table
            : context
                .engine()
                .reach(
                    other.settings(
                        EngineSettings.Access.READ, Workspace.PATIENCE, context.reporter()))
                .orElseThrow(
                    () ->
                        AccreteException.invalid(
                            both + " are on servers that cannot read each other's tables"));
    if (naming
        .apply(new TableName(target.stateDataset(), "ledger"))
        .equalsIgnoreCase(context.dialect().table(new TableName(own.stateDataset(), "ledger")))) {
      throw AccreteException.invalid(
          both
              + " have the same tables; choose another with --target, or give one a 'dataset_prefix'");
    }
    return naming;
  }
}
