package dev.accrete.postgres;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineCatalog;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Lease;
import dev.accrete.engine.RowSink;
import dev.accrete.engine.Staged;
import dev.accrete.engine.TablePart;
import dev.accrete.engine.Upload;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteSql;
import dev.accrete.error.Reporter;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One database of a PostgreSQL server. */
final class PostgresEngine implements Engine {
  private final EngineSettings settings;
  private final Dialect dialect;
  private final Session session;
  private final Queries queries;
  private final Tables tables;
  private final Writes writes;
  private final List<String> released = new ArrayList<>();
  private int stages;

  PostgresEngine(EngineSettings settings) {
    this.settings = settings;
    dialect = new PostgresDialect(settings.zone());
    session = new Session(address(settings), settings.zone());
    queries = new Queries(session);
    tables = new Tables(session, dialect, settings.stateDataset());
    writes =
        new Writes(session, dialect, tables, new Restatement(session, dialect, tables, settings));
    try {
      configure();
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private static Address address(EngineSettings settings) {
    return new Address(settings.options(), System.getenv(), settings.projectDirectory());
  }

  // Fingerprints are made of the values' texts, and a run must see what others have committed.
  // Compiling a long statement takes longer than running it.
  private void configure() {
    session.execute("SET standard_conforming_strings = on");
    session.execute(
        """
        SET TimeZone = %s; SET work_mem = %s; SET default_transaction_read_only = %s;
        SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'postgres'; SET extra_float_digits = 1; SET bytea_output = 'hex';
        SET default_transaction_isolation = 'read committed'; SET jit = off
        """
            .formatted(
                dialect.string(PostgresDialect.zoneName(settings.zone())),
                dialect.string(settings.options().getOrDefault("work_mem", "64MB")),
                settings.access() == EngineSettings.Access.READ));
    // The statement of a run that was killed then ends, and its locks go. A server on Windows
    // refuses.
    session.attempt("SET client_connection_check_interval = '2s'", "22023");
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public boolean transactional() {
    return true;
  }

  @Override
  public List<Column> describe(String query) {
    return queries.describe(query);
  }

  @Override
  public Optional<EngineCatalog> catalog() {
    return Optional.of(new PostgresCatalog(session, queries));
  }

  @Override
  public void query(String sql, RowSink sink) {
    queries.query(sql, sink);
  }

  @Override
  public Set<String> tables(String dataset) {
    return tables.names(dataset);
  }

  @Override
  public Staged stage(String purpose, String query) {
    return temporary(purpose, name -> queries.write(new WriteSql(dialect).stage(name, query)));
  }

  @Override
  public Staged upload(List<Column> columns, Upload rows) {
    return temporary(
        "upload",
        name -> {
          session.execute(new WriteSql(dialect).stage(name, dialect.empty(columns)));
          session.copy(name, rows);
        });
  }

  private Staged temporary(String purpose, Consumer<String> make) {
    String name = Names.stored(Tables.OWN + purpose + "_" + ++stages).replace('~', '_');
    // The server gathers no statistics of a temporary table by itself.
    writable(
        () -> {
          make.accept(name);
          session.execute(
              "SET LOCAL default_statistics_target = 10; ANALYZE "
                  + name
                  + "; SET LOCAL default_statistics_target = DEFAULT");
        });
    return new Staged() {
      @Override
      public String relation() {
        return name;
      }

      @Override
      public void close() {
        released.add(name);
        dropReleased();
      }
    };
  }

  // Not within a transaction, which may have failed, and whose rollback would bring them back.
  private void dropReleased() {
    if (!session.inTransaction() && !released.isEmpty()) {
      try {
        String names =
            released.stream().map(name -> "pg_temp." + name).collect(Collectors.joining(", "));
        writable(() -> session.execute("DROP TABLE IF EXISTS " + names));
      } catch (EngineException ignored) {
        // They go with the session.
      }
      released.clear();
    }
  }

  private void writable(Runnable work) {
    session.transaction(
        () -> {
          if (settings.access() == EngineSettings.Access.READ) {
            session.execute("SET TRANSACTION READ WRITE");
          }
          work.run();
          return work;
        });
  }

  @Override
  public void commit(List<Write> all) {
    atomically(
        () -> {
          try {
            all.forEach(writes::apply);
          } catch (RuntimeException e) {
            session.abort();
            throw e;
          }
        });
  }

  @Override
  public void atomically(Runnable work) {
    try {
      session.transaction(
          () -> {
            work.run();
            return work;
          });
    } finally {
      dropReleased();
    }
  }

  // The lock is the session's, so it ends with a run that dies, and no write can outlive it.
  @Override
  public Lease lock(String model, Duration patience, Reporter reporter) {
    long key = Hashes.number(List.of(Names.stored(settings.stateDataset()), model));
    session.await(
        () -> session.rows("SELECT pg_try_advisory_lock(" + key + ")").get(0).bool(0),
        "another run of " + model,
        patience,
        reporter);
    return () -> {
      try {
        session.execute("SELECT pg_advisory_unlock(" + key + ")");
      } catch (EngineException ignored) {
        // The connection is lost, and the lock with it.
      }
    };
  }

  @Override
  public boolean scansForParts() {
    return true;
  }

  @Override
  public Optional<List<TablePart>> parts(String table, Optional<Column> time) {
    return new RowVersions(session, dialect).parts(table, time);
  }

  @Override
  public Optional<Function<TableName, String>> reach(EngineSettings other) {
    return address(settings).hasDatabaseOf(address(other))
        ? Optional.of(dialect::table)
        : Optional.empty();
  }

  @Override
  public void cancel() {
    session.cancel();
  }

  @Override
  public void close() {
    session.close();
  }
}
