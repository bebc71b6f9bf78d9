package dev.accrete.run;

import dev.accrete.error.AccreteException;
import dev.accrete.export.ResultFile;
import dev.accrete.input.Context;
import dev.accrete.ledger.Build;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Dimension;
import dev.accrete.project.Metadata;
import dev.accrete.project.Model;
import dev.accrete.project.View;
import dev.accrete.relation.Relation;
import dev.accrete.sql.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the files that models export equal to their tables. */
public record Exporter(Workspace workspace) {
  /**
   * Writes the files that are behind after a run. A model whose file cannot be written has failed.
   */
  public Report after(Report run) {
    return new Report(run.models().stream().map(this::export).toList());
  }

  private ModelReport export(ModelReport report) {
    Optional<Metadata.Export> export = report.model().metadata().export();
    boolean changed = report.outcome() == ModelReport.Outcome.BUILT;
    if (export.isEmpty() || !(changed || report.outcome() == ModelReport.Outcome.UP_TO_DATE)) {
      return report;
    }
    Path file = workspace.context().project().directory().resolve(export.get().path());
    try {
      // The file bears the time of the run that made its rows. One with another time was left
      // behind by a crash, or written for another target.
      Optional<FileTime> version =
          workspace.state(report.model()).runs().stream()
              .findFirst()
              .map(last -> FileTime.from(last.started().truncatedTo(ChronoUnit.MILLIS)));
      Optional<Build> build = workspace.current(report.model());
      Context context = workspace.context();
      if (build.isPresent()
          && (changed || !bears(file, version))
          && (!export.get().shared()
              || new ExportOwner(file, context.project().target(), context.reporter()).claim())) {
        String query = context.sql(rows(report.model(), build.get()));
        new ResultFile(file, ResultFile.Audience.PROGRAM)
            .replace(sink -> context.engine().query(query, sink));
        context.reporter().info(report.name() + ": wrote " + export.get().path());
        if (version.isPresent()) {
          Files.setLastModifiedTime(file, version.get());
        }
      }
      return report;
    } catch (AccreteException | IOException e) {
      return report.failed(
          new AccreteException(
              AccreteException.Kind.FAILED,
              "the table is built, but not exported: " + e.getMessage(),
              e));
    }
  }

  private static boolean bears(Path file, Optional<FileTime> version) throws IOException {
    return Files.isRegularFile(file)
        && (version.isEmpty() || Files.getLastModifiedTime(file).equals(version.get()));
  }

  /** In the order of the columns that say which row it is. */
  private Relation rows(Model model, Build build) {
    List<Column> columns = workspace.planner(model).columns();
    List<String> order = new ArrayList<>();
    if (model instanceof Aggregation aggregation) {
      order.add(model instanceof View ? "period_start" : "snapshot_date");
      aggregation.groupedBy().forEach(key -> order.add(key.name().text()));
    } else if (model instanceof Dimension dimension) {
      dimension.key().forEach(key -> order.add(key.name().text()));
      order.addAll(List.of("valid_from", "snapshot_date"));
    }
    order.removeIf(name -> Column.find(columns, name).isEmpty());
    Relation table = new Relation.Scan(build.output(), "exported", columns);
    return table.select(table.cols(Column.names(columns))).sorted(order);
  }
}
