package dev.accrete.plan;

import dev.accrete.engine.Rows;
import dev.accrete.error.AccreteException;
import dev.accrete.project.Audit;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rows.Probe;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.usersql.Token;
import dev.accrete.usersql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Checks rows that are about to be written. */
public final class Audits {
  private static final int SHOWN = 5;
  private static final int LEADING_COLUMNS = 5;

  private Audits() {}

  /** Finds the mistakes in a model's audits, given its columns. */
  public static List<String> bind(Probe probe, Model model) {
    return probe.conditions(
        model.audits().stream().map(audit -> new Probe.Piece("audit", audit.condition())).toList());
  }

  /**
   * Stages rows and audits them, if the model has audits, and then takes the steps that write them.
   */
  public static List<Step> before(
      Model model, Dialect dialect, Relation rows, Function<Relation, List<Step>> write) {
    if (model.audits().isEmpty()) {
      return write.apply(rows);
    }
    Relation.Staged staged = rows.staged("_accrete_audited");
    List<Step> steps =
        new ArrayList<>(List.of(new Step.Stage("Keep the rows for the audits", staged)));
    steps.addAll(of(model, dialect, staged));
    steps.addAll(write.apply(staged));
    return steps;
  }

  /** Steps that fail, or warn, showing the first rows that break an audit. */
  public static List<Step> of(Model model, Dialect dialect, Relation rows) {
    return model.audits().stream()
        .map(
            audit ->
                check(
                    audit,
                    dialect,
                    rows,
                    message -> {
                      if (audit.severity() == Audit.Severity.ERROR) {
                        throw AccreteException.failed(
                            message + "\nThese periods were not written.");
                      }
                      return new Step.Warn(message);
                    }))
        .toList();
  }

  /**
   * Steps that warn of rows which are published already, so that stopping would hold back nothing.
   */
  public static List<Step> ofStored(List<Audit> audits, Dialect dialect, Relation table) {
    return audits.stream()
        .map(
            audit ->
                check(
                    audit,
                    dialect,
                    table,
                    message ->
                        new Step.Warn(
                            message
                                + "\nThey were written before this audit was added, and stay in the table.")))
        .toList();
  }

  /**
   * Of rows that fail a condition, enough columns to tell which they are, and those that it names.
   */
  public static Relation telling(Relation rows, String condition, Dialect dialect) {
    Set<String> named =
        Tokenizer.significant(condition, dialect.lexicon()).stream()
            .map(Token::name)
            .collect(Collectors.toSet());
    List<String> all = Column.names(rows.columns());
    return rows.select(
        rows.cols(
            all.stream()
                .filter(
                    name -> all.indexOf(name) < LEADING_COLUMNS || named.contains(Name.key(name)))
                .toList()));
  }

  private static Step check(
      Audit audit, Dialect dialect, Relation rows, Function<String, Step> report) {
    String condition = Tokenizer.embeddable(audit.condition().text(), dialect.lexicon());
    Relation failing = rows.where(Sql.not(Sql.condition(condition)));
    return new Step.Ask(
        "Count the rows that fail an audit",
        failing.count(),
        Step.assume(0L),
        counted -> {
          long count = counted.only().integer(0);
          Relation first =
              telling(failing, condition, dialect)
                  .first(SHOWN, List.of(rows.columns().get(0).name()));
          return count == 0
              ? List.of()
              : List.of(
                  Step.check(
                      "Show them",
                      first,
                      shown -> List.of(report.apply(describe(audit, condition, count, shown)))));
        });
  }

  private static String describe(Audit audit, String condition, long count, Rows shown) {
    return "the audit %s (%s) fails on %s %s:%s"
        .formatted(
            condition,
            audit.condition().at(),
            count,
            count == 1 ? "row" : "rows",
            shown.rows().stream()
                .map(row -> "\n  " + shown.describe(row))
                .collect(Collectors.joining()));
  }
}
