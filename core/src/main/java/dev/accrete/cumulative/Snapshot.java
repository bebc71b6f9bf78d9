package dev.accrete.cumulative;

import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.rollup.Cells;
import dev.accrete.rollup.Handover;
import dev.accrete.rollup.Opening;
import dev.accrete.rollup.Span;
import dev.accrete.sql.Column;
import dev.accrete.sql.Select;
import dev.accrete.sql.TableName;
import dev.accrete.sql.With;
import java.util.List;

/**
 * Makes the totals of a span of one period, with their histories, and keeps the standings up. Most
 * entities pass from those through no join that holds them and no aggregate.
 *
 * @param uncut the condition under which an entity's arrays are used whole
 */
record Snapshot(Standings standings, Span span, Histories histories, String uncut)
    implements Handover {
  @Override
  public Select fresh(With with, Opening opening) {
    if (opening != leaves()) {
      return histories.active().withTotals(with, standings.slots(), span, opening);
    }
    String stored = standings.relation();
    String changed =
        with.step("changed", "Their windows", cells().changedTotals(with, span, stored));
    return histories
        .active()
        .extend(with, changed, standings.slots(), span, Opening.among(stored, changed));
  }

  @Override
  public String totals(With with, Opening opening, String fresh) {
    String everyone = apart(fresh, List.of("*"));
    if (opening == leaves()) {
      Select others =
          cells()
              .unchanged(standings.in(span.last()))
              .where("NOT EXISTS (SELECT 1 FROM " + fresh + " AS f WHERE f.gid = s.gid)");
      everyone = standings.withHistories(others, span.last()) + "\nUNION ALL\n" + everyone;
    }
    return summed(
        with, with.step("everyone", "All entities, those with whole arrays apart", everyone));
  }

  // Each branch of a union leaves DuckDB partly filled row groups, which it has to write again.
  @Override
  public String totalsOnceStored(With with, Opening opening, String fresh) {
    if (opening != leaves()) {
      return totals(with, opening, fresh);
    }
    Select everyone =
        standings.withHistories(cells().upToDate(standings.in(span.last()), fresh), span.last());
    return summed(with, with.step("everyone", "All entities", everyone));
  }

  private String summed(With with, String everyone) {
    ShortWindows windows = standings.windows();
    return windows.slots().isEmpty()
        ? everyone
        : with.step(
            "summed",
            "With the windows that their lists cover",
            windows.on(span.lastDay(), everyone, standings.lists()));
  }

  // DuckDB passes arrays on without a copy only where no row of a vector needs a slice.
  private String apart(String fresh, List<String> columns) {
    return Select.from(fresh).columns(columns).where(uncut)
        + "\nUNION ALL\n"
        + Select.from(fresh).columns(columns).where("NOT (" + uncut + ")");
  }

  @Override
  public List<Write> writes(Opening opening, String fresh, long period) {
    TableSpec spec = standings.spec();
    TableName table = standings.table();
    String rows = apart(fresh, spec.columns().stream().map(Column::name).toList());
    if (opening == leaves()) {
      return List.of(new Write.ReplaceKeys(table, List.of("gid"), fresh, rows));
    }
    // The table may be missing. With lists by bits, it may have been made with other columns.
    return standings.lists().byBits().isPresent()
        ? List.of(new Write.Drop(table), new Write.Create(spec), new Write.Append(table, rows))
        : List.of(new Write.Create(spec), new Write.Replace(table, "TRUE", rows));
  }

  @Override
  public Opening leaves() {
    return Opening.STANDINGS;
  }

  private Cells cells() {
    return new Cells(standings.store(), standings.slots());
  }
}
