package dev.accrete.bigquery;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.TableDataWriteChannel;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.Staged;
import dev.accrete.engine.Upload;
import dev.accrete.error.AccreteException;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Keeps rows for the length of a command, in tables that expire if the command dies.
 *
 * <p>A command that only reads uses a session's temporary tables, so it creates no dataset and
 * needs no right to write. One that writes must not: in a session, a transaction that is cut short
 * stays open and blocks its table.
 */
final class StagedTables {

  private final Api api;
  private final Jobs jobs;
  private final Queries queries;
  private final Tables tables;
  private final Dialect dialect;
  private final Optional<String> dataset;

  StagedTables(
      Api api,
      Jobs jobs,
      Queries queries,
      Tables tables,
      Dialect dialect,
      Optional<String> dataset) {
    this.api = api;
    this.jobs = jobs;
    this.queries = queries;
    this.tables = tables;
    this.dialect = dialect;
    this.dataset = dataset;
  }

  Table stage(String purpose, String query) {
    String name = "staged_" + purpose + "_" + UUID.randomUUID().toString().replace("-", "");
    Table table = new Table(new TableName(dataset.orElse("_SESSION"), name));
    if (dataset.isPresent()) {
      tables.needDataset(dataset.get());
      queries.run(Statements.stage(table.relation(), query));
    } else {
      queries.session();
      queries.run("CREATE OR REPLACE TEMP TABLE " + dialect.quote(name) + " AS\n" + query);
    }
    return table;
  }

  Staged upload(List<Column> columns, Upload rows) {
    Table table = stage("upload", dialect.empty(columns));
    try {
      Path file = Files.createTempFile("accrete-upload", ".json.gz");
      try {
        JsonLines.write(rows, columns, file);
        WriteChannelConfiguration.Builder load =
            WriteChannelConfiguration.newBuilder(api.id(table.name), FormatOptions.json())
                .setWriteDisposition(JobInfo.WriteDisposition.WRITE_APPEND)
                .setLabels(jobs.labels());
        if (dataset.isEmpty()) {
          load.setConnectionProperties(List.of(queries.session()));
        }
        jobs.run((client, id) -> send(client, id, load.build(), file));
        return table;
      } finally {
        Files.delete(file);
      }
    } catch (IOException | UncheckedIOException e) {
      table.close();
      throw EngineException.system("cannot write the file to upload: " + e.getMessage(), e);
    } catch (AccreteException e) {
      table.close();
      throw e;
    }
  }

  private static Job send(BigQuery client, JobId id, WriteChannelConfiguration load, Path file) {
    // Closing starts the job, so a channel that failed halfway is left open.
    TableDataWriteChannel channel = client.writer(id, load);
    try {
      Files.copy(file, Channels.newOutputStream(channel));
      channel.close();
    } catch (IOException e) {
      throw new BigQueryException(e);
    }
    return channel.getJob();
  }

  final class Table implements Staged {
    private final TableName name;

    private Table(TableName name) {
      this.name = name;
    }

    @Override
    public String relation() {
      return dataset.isPresent() ? dialect.table(name) : "_SESSION." + dialect.quote(name.name());
    }

    // A session's tables go when it ends.
    @Override
    public void close() {
      if (dataset.isPresent()) {
        api.attempt(client -> client.delete(api.id(name)));
      }
    }
  }
}
