package dev.accrete.cumulative;

import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.rollup.Cells;
import dev.accrete.rollup.Grouping;
import dev.accrete.rollup.Handover;
import dev.accrete.rollup.Opening;
import dev.accrete.rollup.Slots;
import dev.accrete.rollup.Span;
import dev.accrete.rollup.Store;
import dev.accrete.sql.Column;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Select;
import dev.accrete.sql.TableName;
import dev.accrete.sql.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Keeps all that an entity's snapshot is made from in one row, as of the period in which a day last
 * entered or left its windows. In the next period, most entities then pass through no join that
 * holds them and no aggregate. The span has one period, and the totals come with their histories.
 *
 * @param uncut the condition under which an entity's arrays are used whole
 */
record Standings(Store store, Slots slots, Span span, Histories histories, String uncut)
    implements Handover {
  static TableSpec spec(Store store, Slots slots, List<Column> lists) {
    List<Column> columns = new ArrayList<>(List.of(store.integer("gid"), store.integer("period")));
    columns.addAll(slots.carriedColumns());
    List<Grouping.Key> keys = store.layout().grouping().keys();
    for (int i = 0; i < keys.size(); i++) {
      columns.add(new Column(Grouping.column(i), keys.get(i).value().type()));
    }
    columns.add(store.integer(ActivityBits.FIRST));
    columns.addAll(lists);
    return TableSpec.internal(Opening.STANDINGS.table(store), columns, Optional.empty());
  }

  @Override
  public Select fresh(With with, Opening opening) {
    if (opening != leaves()) {
      return histories.active().withTotals(with, slots, span, opening);
    }
    String changed =
        with.step(
            "changed", "Their windows", new Cells(store, slots).changedTotals(with, span, opening));
    return histories.active().extend(with, changed, slots, span, opening.among(store, changed));
  }

  @Override
  public String totals(With with, Opening opening, String fresh) {
    String everyone = apart(fresh, List.of("*"));
    if (opening == leaves()) {
      Select others =
          new Cells(store, slots)
              .unchanged(stored())
              .where("NOT EXISTS (SELECT 1 FROM " + fresh + " AS f WHERE f.gid = s.gid)");
      everyone = withHistories(others) + "\nUNION ALL\n" + everyone;
    }
    return with.step("everyone", "All entities, those with whole arrays apart", everyone);
  }

  // Each branch of a union leaves DuckDB partly filled row groups, which it has to write again.
  @Override
  public String totalsOnceStored(With with, Opening opening, String fresh) {
    return opening == leaves()
        ? with.step(
            "everyone",
            "All entities",
            withHistories(new Cells(store, slots).upToDate(stored(), fresh)))
        : totals(with, opening, fresh);
  }

  // DuckDB passes arrays on without a copy only where no row of a vector needs a slice.
  private String apart(String fresh, List<String> columns) {
    return Select.from(fresh).columns(columns).where(uncut)
        + "\nUNION ALL\n"
        + Select.from(fresh).columns(columns).where("NOT (" + uncut + ")");
  }

  private Select stored() {
    return Select.from(store.dialect().table(table()) + " AS s")
        .column("s.gid")
        .column(new DateSql(store.dialect()).integer(Long.toString(span.last())), "period");
  }

  private Select withHistories(Select stored) {
    store.layout().grouping().columns().forEach(key -> stored.column("s." + key));
    stored.column(
        histories.bits().after("s." + ActivityBits.FIRST, "(" + span.last() + " - s.period)"),
        ActivityBits.FIRST);
    histories.lists().forEach(list -> stored.column("s." + list.name()));
    return stored;
  }

  @Override
  public List<Write> writes(Opening opening, String fresh, long period) {
    TableSpec spec = spec(store, slots, histories.lists());
    String rows = apart(fresh, spec.columns().stream().map(Column::name).toList());
    // A build of ledger format 1 was started without the table.
    return opening == leaves()
        ? List.of(new Write.ReplaceKeys(table(), List.of("gid"), fresh, rows))
        : List.of(new Write.Create(spec), new Write.Replace(table(), "TRUE", rows));
  }

  @Override
  public Opening leaves() {
    return Opening.STANDINGS;
  }

  private TableName table() {
    return leaves().table(store);
  }
}
