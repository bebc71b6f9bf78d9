package dev.accrete.duckdb;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineCatalog;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Lease;
import dev.accrete.engine.Row;
import dev.accrete.engine.RowSink;
import dev.accrete.engine.Rows;
import dev.accrete.engine.Staged;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteSql;
import dev.accrete.error.Reporter;
import dev.accrete.project.Source;
import dev.accrete.source.RemoteFileReader;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** DuckDB in this process, with the target's file as its default database. */
final class DuckDbEngine implements Engine, RemoteFileReader {
  private final DuckDbDialect dialect;
  private final Session session;
  private final Warehouse warehouse;
  private final List<Warehouse> others = new ArrayList<>();
  private final EngineSettings settings;
  private final EngineSettings.Access access;
  private final Path project;
  private final List<String> released = new ArrayList<>();
  private int stages;
  private @Nullable Inserts transaction;
  private boolean closed;
  private @Nullable RuntimeException failedCommit;

  DuckDbEngine(EngineSettings settings) {
    this.settings = settings;
    access = settings.access();
    project = settings.projectDirectory().toAbsolutePath();
    dialect = new DuckDbDialect(settings.zone());
    session = new Session(Configuration.of(settings), settings.zone());
    try {
      warehouse = Warehouse.attach(session, dialect, settings, Warehouse.ALIAS);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    session.execute("USE " + Warehouse.ALIAS);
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
  public boolean isSoleWriter() {
    return true;
  }

  @Override
  public boolean readsLocalFiles() {
    return true;
  }

  @Override
  public String remoteFiles(String uri, Source source) {
    return RemoteFiles.relation(uri, source, dialect);
  }

  @Override
  public List<Column> describe(String query) {
    return query("DESCRIBE " + query).rows().stream()
        .map(row -> new Column(row.text(0), Types.of(row.text(1))))
        .toList();
  }

  @Override
  public Optional<EngineCatalog> catalog() {
    return Optional.of(new DuckDbCatalog(this));
  }

  @Override
  public void query(String sql, RowSink sink) {
    session.query(ProjectPaths.anchor(sql, project), sink);
  }

  private long update(String sql) {
    return session.query(ProjectPaths.anchor(sql, project), new Rows());
  }

  @Override
  public Set<String> tables(String dataset) {
    String where =
        " WHERE database_name = '"
            + Warehouse.ALIAS
            + "' AND lower(schema_name) = lower("
            + dialect.string(dataset)
            + ")";
    Set<String> names = new TreeSet<>();
    for (Row row :
        query(
                "SELECT table_name FROM duckdb_tables()"
                    + where
                    + " UNION ALL SELECT view_name FROM duckdb_views()"
                    + where)
            .rows()) {
      names.add(row.text(0).toLowerCase(Locale.ROOT));
    }
    return names;
  }

  @Override
  public Staged stage(String purpose, String query) {
    String name = "_accrete_" + purpose + "_" + ++stages;
    query(new WriteSql(dialect).stage(name, query));
    return new Staged() {
      @Override
      public String relation() {
        return name;
      }

      @Override
      public void close() {
        release(name);
      }
    };
  }

  private void release(String staged) {
    if (transaction != null) {
      // A rollback would bring back a table that was staged before the transaction.
      released.add(staged);
    }
    try {
      session.execute("DROP TABLE IF EXISTS temp.main." + staged);
    } catch (EngineException ignored) {
      // The transaction is aborted or the session is over, and the table goes with either.
    }
  }

  @Override
  public void commit(List<Write> writes) {
    if (access == EngineSettings.Access.READ) {
      throw EngineException.system("the warehouse is open for reading only", null);
    }
    WriteSql statements = new WriteSql(dialect);
    atomically(
        () -> {
          try {
            for (Write write : writes) {
              statements.beforeInsert(write).forEach(this::query);
              Objects.requireNonNull(transaction).complete(write);
            }
          } catch (RuntimeException e) {
            failedCommit = e;
            throw e;
          }
        });
  }

  @Override
  public void atomically(Runnable work) {
    if (transaction != null) {
      work.run();
      return;
    }
    session.execute("BEGIN");
    transaction = new Inserts(this, this::update);
    failedCommit = null;
    boolean committed = false;
    try {
      work.run();
      if (failedCommit != null) {
        throw failedCommit;
      }
      // COMMIT silently rolls back a transaction that an error has aborted; a query says so.
      session.execute("SELECT 1");
      session.execute("COMMIT");
      committed = true;
    } finally {
      transaction = null;
      if (!committed) {
        rollBack();
      }
      released.clear();
    }
  }

  private void rollBack() {
    try {
      session.execute("ROLLBACK");
    } catch (EngineException ignored) {
      // A COMMIT that fails has rolled back already.
    }
    released.forEach(this::release);
  }

  @Override
  public Lease lock(String model, Duration patience, Reporter reporter) {
    // A writer has the whole file to itself.
    return () -> {};
  }

  @Override
  public Optional<Function<TableName, String>> reach(EngineSettings other) {
    if (Warehouse.same(settings, other)) {
      return Optional.of(dialect::table);
    }
    String alias = "_accrete_other_" + others.size();
    others.add(Warehouse.attach(session, dialect, other, alias));
    return Optional.of(
        table -> alias + "." + dialect.quote(table.dataset()) + "." + dialect.quote(table.name()));
  }

  @Override
  public void cancel() {
    session.cancel();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try {
        session.close();
      } finally {
        warehouse.close();
        others.forEach(Warehouse::close);
      }
    }
  }
}
