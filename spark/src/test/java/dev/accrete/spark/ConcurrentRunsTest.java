package dev.accrete.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.accrete.conformance.TestProject;
import dev.accrete.engine.EngineSettings;
import dev.accrete.error.Reporter;
import dev.accrete.project.Project;
import dev.accrete.project.ProjectLoader;
import dev.accrete.run.Report;
import dev.accrete.run.Request;
import dev.accrete.run.Runner;
import dev.accrete.run.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConcurrentRunsTest extends OnServer {
  @Test
  void modelsThatStartTogetherUploadTheirFileOnce(@TempDir Path directory) {
    Map<String, String> target = new HashMap<>(TestServer.target(TableFormat.ICEBERG));
    target.put("dataset_prefix", dataset + "_");
    TestProject project = new TestProject(directory, target);
    project.write("data/e.csv", "day,amount\n2024-03-01,5\n2024-03-01,7\n");
    project.write("sources/e.yml", "file: data/e.csv\ntime: day\n");
    project.write("metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]");
    project.write("views/a.yml", "base_table: e\nmetrics: total\n");
    project.write("views/b.yml", "base_table: e\nmetrics: total\n");

    List<Report> reports =
        Stream.of("a", "a", "b")
            .map(model -> Request.run(List.of(model), Optional.empty(), Set.of()))
            .map(
                request ->
                    CompletableFuture.supplyAsync(
                        () -> project.run(request), task -> new Thread(task).start()))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();

    assertThat(project.lines("SELECT total FROM {{a}} UNION ALL SELECT total FROM {{b}}"))
        .containsExactly("12", "12");
    assertThat(reports.stream().map(report -> report.models().get(0).daysRead()))
        .containsExactlyInAnyOrder(1L, 0L, 1L);
    assertThat(project.read(workspace -> workspace.input("e").rowCounts()).rows().values())
        .containsExactly(2L);
  }

  @Test
  void oneRunBuildsModelsSideBySideAndTheirReaderAfterThem(@TempDir Path directory) {
    Map<String, String> target = new HashMap<>(TestServer.target(TableFormat.ICEBERG));
    target.putAll(Map.of("dataset_prefix", dataset + "_", "threads", "2"));
    TestProject project = new TestProject(directory, target);
    project.write("data/e.csv", "day,amount\n2024-03-01,5\n2024-03-01,7\n");
    project.write("sources/e.yml", "file: data/e.csv\ntime: day\n");
    project.write(
        "metrics/m.yml",
        "metrics: [{name: total, sql: SUM(amount)}, {name: best, sql: MAX(total)}]");
    project.write("views/a.yml", "base_table: e\nmetrics: total\n");
    project.write("views/b.yml", "base_table: e\nmetrics: total\n");
    project.write("views/reader.yml", "base_table: b\nmetrics: best\n");

    // Neither of the first two goes on until the other has come as far.
    CountDownLatch reading = new CountDownLatch(2);
    Reporter meeting =
        new Reporter() {
          @Override
          public void progress(String model, String step, long done, long total) {
            if (step.equals("reading") && done == total) {
              reading.countDown();
              assertThatCode(() -> assertThat(reading.await(2, TimeUnit.MINUTES)).isTrue())
                  .doesNotThrowAnyException();
            }
          }
        };
    Project loaded = ProjectLoader.load(directory, Optional.empty(), Map.of()).orThrow();
    try (Workspace workspace =
        Workspace.open(loaded, EngineSettings.Access.WRITE, Optional.empty(), meeting)) {
      assertThat(
              new Runner(workspace)
                  .run(Request.run(List.of(), Optional.empty(), Set.of()))
                  .exitStatus())
          .isZero();
    }
    assertThat(project.lines("SELECT total FROM {{a}} UNION ALL SELECT best FROM {{reader}}"))
        .containsExactly("12", "12");
  }
}
