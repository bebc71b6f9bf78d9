package dev.accrete.engine;

import dev.accrete.error.AccreteException;
import dev.accrete.error.Reporter;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** A connection to a target, whose session runs in the project's time zone. */
public interface Engine extends AutoCloseable {
  Dialect dialect();

  /** Whether a {@link #commit} of several writes takes effect whole or not at all. */
  boolean transactional();

  /** Whether a table can be rebuilt in Accrete's own dataset, out of its readers' sight. */
  default boolean swapsAcrossDatasets() {
    return false;
  }

  /** Whether no one else can write to the warehouse while this connection can. */
  default boolean isSoleWriter() {
    return false;
  }

  /** The columns of a query, which is not run. */
  List<Column> describe(String query);

  /** Present where a definition can rest on more than its text and {@link #describe} show. */
  default Optional<EngineCatalog> catalog() {
    return Optional.empty();
  }

  /** Runs SQL and streams its result. */
  void query(String sql, RowSink sink);

  /** Runs a query whose result is small. */
  default Rows query(String sql) {
    Rows rows = new Rows();
    query(sql, rows);
    return rows;
  }

  /** The tables of a dataset, in lower case; none if the dataset does not exist. */
  Set<String> tables(String dataset);

  /**
   * Computes a query once and keeps its rows, unaffected by later writes, until the result is
   * closed. {@code purpose} is a lower-case word for its name.
   */
  Staged stage(String purpose, String query);

  /** Applies writes in order. Each is atomic, and all together are on a transactional engine. */
  void commit(List<Write> writes);

  /** What {@link #stage} and {@link #commit} would send from here on. */
  default WriteScript script() {
    return new WriteSql(dialect());
  }

  /** Drops a dataset with all its tables, if it exists. */
  default void dropDataset(String dataset) {
    // Some catalogs drop only a dataset that is empty, whatever CASCADE says.
    for (String table : tables(dataset)) {
      commit(List.of(new Write.Drop(new TableName(dataset, table))));
    }
    query("DROP SCHEMA IF EXISTS " + dialect().dataset(dataset) + " CASCADE");
  }

  /** Makes the commits of {@code work} one, on a transactional engine; just runs it on others. */
  default void atomically(Runnable work) {
    work.run();
  }

  /** Excludes other runs of a model, waiting at most {@code patience} for a holder that lives. */
  Lease lock(String model, Duration patience, Reporter reporter);

  /**
   * A user's table, named as in the user's SQL, unless that name is all that it takes to read it.
   * {@code time} is the column whose stored values put the rows in days, if there is one.
   */
  default Optional<SourceTable> sourceTable(String table, Optional<String> time) {
    return Optional.empty();
  }

  /** What metadata says about the changes of a user's table, named as in the user's SQL. */
  default Optional<List<TablePart>> parts(String table, Optional<Column> time) {
    return Optional.empty();
  }

  /** Whether {@link #parts} takes a scan of the whole table, for want of metadata. */
  default boolean scansForParts() {
    return false;
  }

  /**
   * Whether the engine reads this machine's files, with DuckDB's SQL. Other engines get their rows
   * by {@link #upload}.
   */
  default boolean readsLocalFiles() {
    return false;
  }

  /**
   * Stages rows from this machine, also with READ access. The columns have this engine's types and
   * the order and names of the rows' own. An engine that reads local files needs none.
   */
  default Staged upload(List<Column> columns, Upload rows) {
    throw AccreteException.invalid("this engine cannot take local files; use a table source");
  }

  /** The bytes that a query would read, on an engine that bills by them. */
  default OptionalLong estimateBytes(String query) {
    return OptionalLong.empty();
  }

  /**
   * How this connection's SQL names the tables of another target of this engine, whose keys differ.
   * Empty if it cannot read them.
   */
  default Optional<Function<TableName, String>> reach(EngineSettings other) {
    return Optional.empty();
  }

  /** The bytes that its statements have billed so far, on an engine that bills by them. */
  default OptionalLong billedBytes() {
    return OptionalLong.empty();
  }

  /** Stops the running statement. Another thread calls it. */
  void cancel();

  @Override
  void close();
}
