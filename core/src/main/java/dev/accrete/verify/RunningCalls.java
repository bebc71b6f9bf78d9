package dev.accrete.verify;

import dev.accrete.project.Metric;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Over;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Renderer;
import dev.accrete.relation.Sql;
import dev.accrete.rows.ModelRows;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Statistics;
import dev.accrete.usersql.SqlNode;
import dev.accrete.usersql.SqlTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns the aggregate calls in metrics into the engine's window functions over a group's rows so
 * far.
 */
final class RunningCalls {

  private static final String DAY = ModelRows.DAY;
  private static final String PREFIX = "_accrete_running";

  /** With {@code distinct}, only the first row of each value of the first argument counts. */
  private record Running(String function, List<String> arguments, boolean distinct) {}

  private final Dialect dialect;
  private final MetricSql sql;
  private final List<Running> calls = new ArrayList<>();

  RunningCalls(Dialect dialect, MetricSql sql) {
    this.dialect = dialect;
    this.sql = sql;
  }

  int size() {
    return calls.size();
  }

  /**
   * A metric's value over the columns of {@link #byDay}. A call that is not understood stays, for
   * the engine to refuse.
   */
  Expr value(Metric metric, Optional<MetricSql.Nudge> nudge, List<String> outerFilters) {
    List<String> filters =
        Stream.concat(outerFilters.stream(), sql.filters(metric).stream()).toList();
    String text =
        Renderer.expression(
            dialect, sql.value(metric, nudge, inner -> value(inner, nudge, filters)));
    SqlTree tree = new SqlTree(text, dialect.lexicon());
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (SqlNode name : tree.nodes().toList()) {
      Optional<Running> call =
          name.token().offset() < copied ? Optional.empty() : read(tree, name, filters);
      if (call.isPresent()) {
        if (!calls.contains(call.get())) {
          calls.add(call.get());
        }
        result
            .append(text, copied, name.token().offset())
            .append(PREFIX)
            .append(calls.indexOf(call.get()));
        copied = name.at(1).endOfCall().end();
      }
    }
    return new Expr.Opaque(result + text.substring(copied), Expr.UNKNOWN);
  }

  private Optional<Running> read(SqlTree tree, SqlNode name, List<String> filters) {
    Optional<Statistics.Kind> statistic =
        dialect
            .statistics()
            .kind(name.function())
            .filter(kind -> dialect.statistics().runQuickly());
    SqlNode bracket = name.at(1);
    boolean filtered = name.at(2).is("filter");
    if ((dialect.aggregate(name.function()).isEmpty() && statistic.isEmpty())
        || name.at(-1).is(".")
        || !bracket.endOfCall().equals(name.at(filtered ? 3 : 1))
        || Stream.iterate(name, SqlNode::exists, SqlNode::parent).anyMatch(SqlNode::isSubquery)
        || bracket.children().stream()
            .anyMatch(node -> node.is("order", "limit", "having", "ignore", "respect"))) {
      return Optional.empty();
    }
    List<String> conditions = new ArrayList<>(filters);
    if (filtered) {
      conditions.add(tree.textFrom(name.at(3).child(name.at(3).child(0).is("where") ? 1 : 0)));
    }
    List<String> arguments = new ArrayList<>();
    SqlNode first = bracket.child(bracket.child(0).is("distinct", "all") ? 1 : 0);
    for (SqlNode node : bracket.children()) {
      if (node.at(1).is(",") || !node.at(1).exists()) {
        arguments.add(first.is("*") ? "1" : tree.text(first, node));
        first = node.at(2);
      }
    }
    boolean distinct = bracket.child(0).is("distinct");
    if (arguments.isEmpty() || (arguments.size() > 1 && (distinct || statistic.isEmpty()))) {
      return Optional.empty();
    }
    // Each of these passes over the rows on which its first argument is NULL.
    Expr passes = Sql.all(conditions.stream().map(one -> Sql.condition("(" + one + ")")).toList());
    arguments.set(0, Renderer.expression(dialect, Sql.when(passes, opaque(arguments.get(0)))));
    return Optional.of(new Running(name.function(), arguments, distinct));
  }

  /**
   * Each group's days with input, with the next one, their count so far, and the calls' values.
   *
   * @param by the columns that tell the group of each row
   */
  Relation byDay(Relation grouped, List<String> by) {
    List<Running> distinct = calls.stream().filter(Running::distinct).toList();
    Function<Running, String> turn = call -> "_accrete_turn" + distinct.indexOf(call);
    Relation rows =
        grouped
            .extend(
                Output.each(
                    distinct,
                    call ->
                        Over.groups(
                                Stream.concat(
                                        grouped.refs(by).stream(),
                                        Stream.of(opaque(call.arguments().get(0))))
                                    .toList())
                            .orderBy(grouped.col(DAY))
                            .of(Sql.call("ROW_NUMBER"))
                            .as(turn.apply(call))))
            .named("_accrete_turns", "With how often each value has been in the group");
    Over soFar = Over.groups(rows.refs(by)).orderBy(rows.col(DAY));
    Output values =
        Output.each(
            calls.size(),
            i -> {
              Running call = calls.get(i);
              Expr[] arguments =
                  call.arguments().stream().map(RunningCalls::opaque).toArray(Expr[]::new);
              arguments[0] =
                  Sql.when(
                      call.distinct() ? rows.col(turn.apply(call)).eq(1) : Sql.TRUE, arguments[0]);
              return soFar.of(Sql.call(call.function(), arguments)).as(PREFIX + i);
            });
    Relation each =
        rows.select(
                rows.cols(by),
                rows.col(DAY),
                soFar.of(Sql.call("LEAD", rows.col(DAY))).as(RunningCells.NEXT),
                soFar.of(Sql.call("DENSE_RANK")).as(RunningCells.DAYS),
                values)
            .named("_accrete_so_far", "Over all the group's rows through each row's day");
    Expr next = each.col(RunningCells.NEXT);
    return each.where(next.isNull().or(next.gt(each.col(DAY))))
        .named("_accrete_running", "By group and day");
  }

  private static Expr opaque(String text) {
    return new Expr.Opaque(text, Expr.UNKNOWN);
  }
}
