package dev.accrete.diff;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineCatalog;
import dev.accrete.engine.Lease;
import dev.accrete.engine.RowSink;
import dev.accrete.engine.SourceTable;
import dev.accrete.engine.Staged;
import dev.accrete.engine.TablePart;
import dev.accrete.engine.Upload;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteScript;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Reporter;
import dev.accrete.project.Source;
import dev.accrete.source.RemoteFileReader;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An engine on which a run sees its own writes, none of which reaches the warehouse. */
record ScratchEngine(Engine real, ScratchTables scratch) implements Engine, RemoteFileReader {
  @Override
  public Dialect dialect() {
    return real.dialect();
  }

  @Override
  public boolean transactional() {
    return true;
  }

  @Override
  public boolean swapsAcrossDatasets() {
    return real.swapsAcrossDatasets();
  }

  @Override
  public boolean isSoleWriter() {
    return true;
  }

  @Override
  public List<Column> describe(String query) {
    return real.describe(scratch.resolve(query));
  }

  @Override
  public Optional<EngineCatalog> catalog() {
    return real.catalog();
  }

  @Override
  public void query(String sql, RowSink sink) {
    real.query(scratch.resolve(sql), sink);
  }

  @Override
  public Set<String> tables(String dataset) {
    return scratch.tables(dataset);
  }

  @Override
  public Staged stage(String purpose, String query) {
    return real.stage(purpose, scratch.resolve(query));
  }

  @Override
  public void commit(List<Write> writes) {
    atomically(() -> writes.forEach(scratch::apply));
  }

  @Override
  public void atomically(Runnable work) {
    scratch.atomically(work);
  }

  @Override
  public Lease lock(String model, Duration patience, Reporter reporter) {
    return () -> {};
  }

  @Override
  public WriteScript script() {
    return real.script();
  }

  @Override
  public boolean scansForParts() {
    return real.scansForParts();
  }

  @Override
  public Optional<List<TablePart>> parts(String table, Optional<Column> time) {
    return real.parts(table, time);
  }

  @Override
  public Optional<SourceTable> sourceTable(String table, Optional<String> time) {
    return real.sourceTable(table, time);
  }

  @Override
  public boolean readsLocalFiles() {
    return real.readsLocalFiles();
  }

  @Override
  public Staged upload(List<Column> columns, Upload rows) {
    return real.upload(columns, rows);
  }

  @Override
  public String remoteFiles(String uri, Source source) {
    if (real instanceof RemoteFileReader reader) {
      return reader.remoteFiles(uri, source);
    }
    throw AccreteException.invalid("this engine cannot read " + uri + "; use a table source");
  }

  @Override
  public void cancel() {
    real.cancel();
  }

  /** Lets go of the scratch rows. The real engine stays open. */
  @Override
  public void close() {
    scratch.close();
  }
}
