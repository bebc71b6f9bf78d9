package dev.accrete.conformance;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineCatalog;
import dev.accrete.engine.EngineException;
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
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A real engine that fails at a chosen statement, and that can be made to lack transactions. */
public class FaultyEngine implements Engine, RemoteFileReader {
  /** The end of the process: nothing catches it, and no statement follows it. */
  public static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** How writes take effect. */
  public enum Commits {
    /** As the real engine has it. */
    NATIVE,
    /** Each write alone, as on an engine without transactions. */
    SINGLY
  }

  /** The moments, just before and just after each statement, at which a fault can strike. */
  public enum Moment {
    BEFORE_READ,
    AFTER_READ,
    BEFORE_WRITE,
    AFTER_WRITE
  }

  private final Engine real;
  private final Commits commits;
  private final Consumer<Moment> fault;

  /** {@code fault} hears of every moment, and may throw. */
  public FaultyEngine(Engine real, Commits commits, Consumer<Moment> fault) {
    this.real = real;
    this.commits = commits;
    this.fault = fault;
  }

  /** A fault that ends the process at the n-th of the given moments, counted from 1. */
  public static Consumer<Moment> crashAt(long n, Set<Moment> counted) {
    AtomicLong left = new AtomicLong(n);
    return moment -> {
      if (left.addAndGet(counted.contains(moment) ? -1 : 0) <= 0) {
        throw new Crash();
      }
    };
  }

  /** A fault that makes the engine report one error, at the n-th of the given moments. */
  public static Consumer<Moment> errorAt(long n, Set<Moment> counted) {
    AtomicLong left = new AtomicLong(n);
    return moment -> {
      if (counted.contains(moment) && left.decrementAndGet() == 0) {
        throw EngineException.system("the injected error", null);
      }
    };
  }

  @Override
  public Dialect dialect() {
    return real.dialect();
  }

  @Override
  public boolean transactional() {
    return commits == Commits.NATIVE && real.transactional();
  }

  @Override
  public boolean isSoleWriter() {
    return commits == Commits.NATIVE && real.isSoleWriter();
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
    return ((RemoteFileReader) real).remoteFiles(uri, source);
  }

  @Override
  public boolean swapsAcrossDatasets() {
    return real.swapsAcrossDatasets();
  }

  @Override
  public List<Column> describe(String query) {
    return real.describe(query);
  }

  @Override
  public void query(String sql, RowSink sink) {
    fault.accept(Moment.BEFORE_READ);
    real.query(sql, sink);
    fault.accept(Moment.AFTER_READ);
  }

  @Override
  public Set<String> tables(String dataset) {
    return real.tables(dataset);
  }

  @Override
  public Optional<EngineCatalog> catalog() {
    return real.catalog();
  }

  @Override
  public Staged stage(String purpose, String query) {
    fault.accept(Moment.BEFORE_READ);
    return real.stage(purpose, query);
  }

  @Override
  public void commit(List<Write> writes) {
    for (List<Write> unit :
        transactional() ? List.of(writes) : writes.stream().map(List::of).toList()) {
      fault.accept(Moment.BEFORE_WRITE);
      real.commit(unit);
      fault.accept(Moment.AFTER_WRITE);
    }
  }

  @Override
  public WriteScript script() {
    return real.script();
  }

  @Override
  public void atomically(Runnable work) {
    if (transactional()) {
      real.atomically(work);
    } else {
      work.run();
    }
  }

  @Override
  public Lease lock(String model, Duration patience, Reporter reporter) {
    return real.lock(model, patience, reporter);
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
  public OptionalLong estimateBytes(String query) {
    return real.estimateBytes(query);
  }

  @Override
  public OptionalLong billedBytes() {
    return real.billedBytes();
  }

  @Override
  public Optional<SourceTable> sourceTable(String table, Optional<String> time) {
    return real.sourceTable(table, time);
  }

  @Override
  public void cancel() {
    real.cancel();
  }

  @Override
  public void close() {
    real.close();
  }
}
