package dev.accrete.run;

import dev.accrete.project.Model;
import dev.accrete.project.Project;
import dev.accrete.project.Selectors;
import dev.accrete.sql.TableName;
import java.util.List;
import java.util.function.Function;

/**
 * The tables that one target lends to a run on another. It is made before that other is opened,
 * since both may be one file that only one connection can hold.
 */
public final class Deferral {
  private final Project lender;

  private final Selectors selected;
  private final List<StandingTable> tables;

  /** Selects on the lender, so that {@code state:changed} compares with what that has built. */
  public Deferral(Workspace lender, Project borrower, Selectors selectors) {
    this.lender = lender.context().project();

    List<Model> built =
        selectors
            .in(borrower, model -> ModelStatus.isChanged(lender, lender.model(model.name().text())))
            .onlyModels();
    this.selected = Selectors.exactly(borrower, built);
    this.tables =
        built.stream()
            .flatMap(model -> borrower.upstream(model).models().stream())
            .distinct()
            .filter(model -> !built.contains(model))
            .map(model -> StandingTable.of(lender, lender.model(model.name().text())))
            .toList();
  }

  /** Puts the lent tables in the place of the borrower's own, and says what is left to build. */
  public Selectors into(Workspace borrower) {
    Function<TableName, String> naming = OtherTarget.naming(borrower.context(), lender);
    for (StandingTable lent : tables) {
      borrower.substitute(
          lent.readAs(
              borrower.context().dialect().stored(naming.apply(lent.table()), lent::columns)));
    }
    return selected;
  }
}
