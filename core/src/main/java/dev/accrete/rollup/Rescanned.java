package dev.accrete.rollup;

import dev.accrete.engine.TableSpec;
import dev.accrete.metric.Rescan;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.Column;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.Select;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.With;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** An aggregate that is computed from the source's rows, over one window. */
record Rescanned(Rescan aggregate, Window window, Periods periods) {
  String key() {
    return "scan_"
        + Hashes.text(
                List.of(
                    aggregate.key(),
                    window.label(),
                    periods.grain().label(),
                    periods.origin().toString(),
                    window.start(LocalDate.EPOCH).toString()))
            .substring(0, 12);
  }

  /** Its results by period and group, which outlast the rows that they came from. */
  TableName table(Store store) {
    return store.names().table(key());
  }

  TableSpec spec(Store store, Grain partitions) {
    List<Column> columns =
        List.of(
            new Column("day", store.dialect().type(TypeKind.DATE)),
            store.integer("period"),
            store.integer("gid"),
            new Column("result", aggregate.type()));
    return TableSpec.internal(table(store), columns, Store.byDay(partitions));
  }

  /** The days that a span's windows hold. */
  DaySet reads(Span span) {
    return DaySet.between(window.start(span.end(span.first())), span.lastDay());
  }

  String query(Store store, Span span) {
    Dialect dialect = store.dialect();
    DateSql dates = new DateSql(dialect);
    Grouping grouping = store.layout().grouping();
    With with = new With(dialect);
    Select placed =
        Select.from(store.layout().rows().steps(with, reads(span)))
            .column("*")
            .column(span.periodOf(dates, ModelRows.DAY), "_accrete_first")
            .column(span.lastHolding(dates, window, ModelRows.DAY), "_accrete_last");
    aggregate.call().filters().forEach(placed::where);
    List<String> same = new ArrayList<>();
    for (int i = 0; i < grouping.keys().size(); i++) {
      placed.column(grouping.keys().get(i).value().sql(), "_accrete_" + Grouping.column(i));
      same.add(dialect.same("g." + Grouping.column(i), "r._accrete_" + Grouping.column(i)));
    }
    with.step("_accrete_placed", "The periods whose window holds each row", placed);
    Select grouped =
        Select.from("_accrete_placed AS r")
            .column("r.*")
            .column(store.id("g.gid", "r._accrete_"), "_accrete_gid")
            .where("_accrete_first <= _accrete_last");
    with.step(
        "_accrete_grouped",
        "Once for each of its groups",
        store.withGroups(grouped, "r._accrete_", Conditions.all(same)));
    with.step(
        "_accrete_each",
        "And for each of those periods",
        dialect.repeat("_accrete_grouped", "_accrete_first", "_accrete_last", "_accrete_period"));
    with.step(
        "_accrete_results",
        "The aggregate itself",
        Select.from("_accrete_each")
            .by(List.of("_accrete_period", "_accrete_gid"))
            .column(aggregate.call().sql(), "_accrete_result"));
    return with.select(
        Select.from("_accrete_results")
            .column(dates.first(periods, "_accrete_period"), "day")
            .column(dates.integer("_accrete_period"), "period")
            .column("_accrete_gid", "gid")
            .column("_accrete_result", "result"));
  }
}
