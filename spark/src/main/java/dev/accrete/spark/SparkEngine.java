package dev.accrete.spark;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Lease;
import dev.accrete.engine.RowSink;
import dev.accrete.engine.Staged;
import dev.accrete.engine.TablePart;
import dev.accrete.engine.Upload;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteScript;
import dev.accrete.error.Reporter;
import dev.accrete.project.Source;
import dev.accrete.source.RemoteFileReader;
import dev.accrete.source.text.RemoteText;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A session of a Spark Connect server. Each write is atomic, but no two are together. */
final class SparkEngine implements Engine, RemoteFileReader {
  private final EngineSettings settings;
  private final Connection connection;
  private final SparkDialect dialect;
  private final Catalog catalog;
  private final Stages stages;
  private final Leases leases;
  private final TableWriter writer;
  private final RemoteFiles files;

  private SparkEngine(EngineSettings settings, SparkOptions options, Connection connection) {
    this.settings = settings;
    this.connection = connection;
    SessionSettings session = new SessionSettings(connection);
    session.standardise(settings.zone());
    dialect = new SparkDialect(options.catalog(), settings.zone());
    catalog = new Catalog(connection, session, dialect, options);
    stages = new Stages(connection, dialect);
    leases = new Leases(connection, dialect, catalog, settings.stateDataset(), options.lease());
    writer = new TableWriter(connection, session, dialect, catalog);
    files = new RemoteFiles(connection, dialect);
  }

  static Engine open(EngineSettings settings, SparkOptions options) {
    ArrowRows.requireAccess();
    Connection connection = new Connection(options.url(), settings.zone());
    try {
      return new SparkEngine(settings, options, connection);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public boolean transactional() {
    return false;
  }

  @Override
  public boolean swapsAcrossDatasets() {
    return true;
  }

  @Override
  public List<Column> describe(String query) {
    // Spark would execute a command in order to describe it.
    return connection.describe("SELECT * FROM (\n" + query + "\n)");
  }

  @Override
  public void query(String sql, RowSink sink) {
    connection.query(sql, sink);
  }

  @Override
  public Set<String> tables(String dataset) {
    return catalog.tables(dataset);
  }

  @Override
  public Staged stage(String purpose, String query) {
    return stages.stage(purpose, query);
  }

  @Override
  public Staged upload(List<Column> columns, Upload rows) {
    return stages.upload(columns, rows);
  }

  @Override
  public String remoteFiles(String uri, Source source) {
    return files.relation(
        uri, source, new RemoteText(this, new SparkTextSql(dialect, source), settings, source));
  }

  @Override
  public void commit(List<Write> writes) {
    requireWriteAccess();
    for (Write write : writes) {
      leases.check();
      writer.apply(write);
    }
  }

  @Override
  public WriteScript script() {
    return new SparkScript(catalog, writer::columns);
  }

  @Override
  public Lease lock(String model, Duration patience, Reporter reporter) {
    requireWriteAccess();
    return leases.take(model, patience, reporter);
  }

  private void requireWriteAccess() {
    if (settings.access() == EngineSettings.Access.READ) {
      throw EngineException.system("the Spark target was opened for reading only", null);
    }
  }

  @Override
  public Optional<List<TablePart>> parts(String table, Optional<Column> time) {
    return new TableMetadata(connection, dialect).parts(table, time);
  }

  @Override
  public Optional<Function<TableName, String>> reach(EngineSettings other) {
    SparkOptions theirs = SparkOptions.of(other.options());
    return theirs.url().equals(SparkOptions.of(settings.options()).url())
        ? Optional.of(new SparkDialect(theirs.catalog(), other.zone())::table)
        : Optional.empty();
  }

  @Override
  public void cancel() {
    try {
      connection.interrupt();
    } catch (EngineException e) {
      // The statement's own thread reports a server that has gone.
    }
  }

  @Override
  public void close() {
    leases.close();
    connection.close();
  }
}
