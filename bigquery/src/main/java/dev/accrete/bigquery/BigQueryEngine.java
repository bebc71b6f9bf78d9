package dev.accrete.bigquery;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineCatalog;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Lease;
import dev.accrete.engine.RowSink;
import dev.accrete.engine.SourceTable;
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
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** A Google Cloud project's BigQuery. */
final class BigQueryEngine implements Engine, RemoteFileReader {
  private final Dialect dialect;
  private final EngineSettings settings;
  private final EngineSettings.Access access;
  private final Budget budget;
  private final Options options;
  private final Jobs jobs;
  private final Queries queries;
  private final Results results;
  private final Tables tables;
  private final Writes writes;
  private final StagedTables staging;
  private final Leases leases;
  private final Collations collations;
  private final SourceTables sources;

  BigQueryEngine(EngineSettings settings, Duration leaseTerm, AtomicLong billed) {
    options = Options.of(settings.projectName(), settings.options());
    Api api = Api.connect(options, settings.stateDataset());
    dialect = new BigQueryDialect(settings.zone());
    this.settings = settings;
    access = settings.access();
    budget = new Budget(options, billed);
    jobs = new Jobs(api, budget);
    queries = new Queries(jobs, budget, settings.zone());
    results = new Results(api, settings.zone());
    tables = new Tables(api, jobs, queries, dialect, settings.reporter());
    collations = new Collations(queries, this::query);
    writes = new Writes(queries, tables, collations, dialect);
    Optional<String> writable =
        Optional.of(settings.stateDataset()).filter(d -> access == EngineSettings.Access.WRITE);
    staging = new StagedTables(api, jobs, queries, tables, dialect, writable);
    leases = new Leases(api, jobs, tables, settings.stateDataset(), leaseTerm);
    sources = new SourceTables(api, queries, collations, this::query, settings);
  }

  static Engine open(EngineSettings settings, AtomicLong billed) {
    return new BigQueryEngine(settings, Leases.TERM, billed);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  // A transaction cannot create or drop tables, and one over the ledger would abort those of every
  // other model for as long as it lasts.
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
    return collations.describeCollated(query);
  }

  @Override
  public Optional<EngineCatalog> catalog() {
    return Optional.<EngineCatalog>of(collations).filter(EngineCatalog::hasCollations);
  }

  @Override
  public void query(String sql, RowSink sink) {
    results.read(queries.runAny(sql), sink);
  }

  @Override
  public Set<String> tables(String dataset) {
    return tables.names(dataset);
  }

  @Override
  public void dropDataset(String dataset) {
    tables.dropDataset(dataset);
  }

  @Override
  public Staged stage(String purpose, String query) {
    return staging.stage(purpose, query);
  }

  @Override
  public Staged upload(List<Column> columns, Upload rows) {
    return staging.upload(columns, rows);
  }

  @Override
  public String remoteFiles(String uri, Source source) {
    return CloudFiles.relation(
        uri, queries, new RemoteText(this, new BigQueryTextSql(dialect), settings, source));
  }

  @Override
  public void commit(List<Write> all) {
    if (access != EngineSettings.Access.WRITE) {
      throw new IllegalStateException("the engine was opened to read");
    }
    for (Write write : all) {
      leases.requireHeld();
      writes.apply(write);
    }
  }

  @Override
  public WriteScript script() {
    return writes;
  }

  @Override
  public Lease lock(String model, Duration patience, Reporter reporter) {
    return leases.take(model, patience, reporter);
  }

  @Override
  public Optional<List<TablePart>> parts(String table, Optional<Column> time) {
    return sources.parts(table, time);
  }

  @Override
  public Optional<SourceTable> sourceTable(String table, Optional<String> time) {
    return sources.open(table, time);
  }

  @Override
  public OptionalLong billedBytes() {
    return OptionalLong.of(budget.billed());
  }

  @Override
  public OptionalLong estimateBytes(String query) {
    Long bytes = queries.dryRun(query).getTotalBytesProcessed();
    return bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  @Override
  public Optional<Function<TableName, String>> reach(EngineSettings other) {
    Options theirs = Options.of(other.projectName(), other.options());
    if (!theirs.location().equalsIgnoreCase(options.location())
        || !theirs.endpoint().equals(options.endpoint())) {
      return Optional.empty();
    }
    String project =
        theirs.project().equals(options.project()) ? "" : dialect.quote(theirs.project()) + ".";
    return Optional.of(table -> project + dialect.table(table));
  }

  @Override
  public void cancel() {
    jobs.cancel();
  }

  @Override
  public void close() {
    leases.releaseAll();
    queries.endSession();
  }
}
