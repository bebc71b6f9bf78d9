package dev.accrete.execute;

import dev.accrete.engine.Engine;
import dev.accrete.engine.Rows;
import dev.accrete.engine.Staged;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteScript;
import dev.accrete.engine.WriteSql;
import dev.accrete.ledger.Progress;
import dev.accrete.plan.Step;
import dev.accrete.relation.Relation;
import dev.accrete.sql.Dialect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes down the statements of a model's steps, and runs none of them. */
public final class Script extends Interpreter {
  private final WriteScript sql;
  private final List<Statement> statements = new ArrayList<>();
  private final Map<String, List<Relation>> queries = new LinkedHashMap<>();
  private int stages;

  private Script(Dialect dialect, WriteScript sql, Progress progress, SharedStages shared) {
    super(dialect, progress, shared);
    this.sql = sql;
  }

  /**
   * The statements of steps that begin at some progress, if each question goes as assumed. The
   * writes are in standard SQL, which needs none of their tables to exist.
   */
  public static List<Statement> of(Dialect dialect, Progress progress, List<Step> steps) {
    return standard(dialect, progress).after(steps).statements;
  }

  /** The same as an engine sends them, of steps that may read what earlier models have shared. */
  public static List<Statement> of(
      Engine engine, Progress progress, List<Step> steps, SharedStages shared) {
    return new Script(engine.dialect(), engine.script(), progress, shared).after(steps).statements;
  }

  /** The same statements' queries, by their purposes. */
  static Collection<List<Relation>> queries(Dialect dialect, Progress progress, List<Step> steps) {
    return standard(dialect, progress).after(steps).queries.values();
  }

  private static Script standard(Dialect dialect, Progress progress) {
    return new Script(dialect, new WriteSql(dialect), progress, new SharedStages());
  }

  private Script after(List<Step> steps) {
    run(steps);
    return this;
  }

  @Override
  void meet(String purpose, Relation query) {
    queries.computeIfAbsent(purpose, first -> new ArrayList<>()).add(query);
  }

  @Override
  Staged stage(String purpose, String name, String query) {
    String table = "_accrete_" + name + "_" + ++stages;
    statements.add(new Statement(purpose, sql.stage(table, query)));
    return new Staged() {
      @Override
      public String relation() {
        return table;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  Rows ask(Step.Ask ask, String query) {
    statements.add(new Statement(ask.purpose(), query));
    return ask.assumed();
  }

  @Override
  void commit(Step.Commit commit, List<Write> writes) {
    writes.stream()
        .flatMap(write -> sql.of(write).stream())
        .forEach(statement -> statements.add(new Statement(commit.purpose(), statement)));
  }

  @Override
  void together(Runnable work) {
    work.run();
  }

  @Override
  void report(Step step) {}
}
