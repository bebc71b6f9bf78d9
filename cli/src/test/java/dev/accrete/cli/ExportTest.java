package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
  private static final String VIEW =
      "base_table: e\nmetrics: total\nbreakdowns: {name: who, all: false}\n";

  @TempDir Path folder;

  @BeforeEach
  void project() throws IOException {
    Folders.write(
        folder,
        "accrete.yml",
        "name: p\ntargets: {dev: {engine: duckdb}, prod: {engine: duckdb, path: prod.duckdb}}\n");
    Folders.write(folder, "data/1.csv", "day,who,amount\n2024-03-01,=a,1\n2024-03-02,b,2\n");
    Folders.write(folder, "sources/e.yml", "file: data/**/*.csv\ntime: day\n");
    Folders.write(folder, "metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]\n");
  }

  @Test
  void theFileFollowsTheTableAndIsOtherwiseLeftAlone() throws IOException {
    export("out/v.parquet");
    Path file = folder.resolve("out/v.parquet");
    Call.in(folder, "plan").exits(0);
    assertThat(file).doesNotExist();

    Call.in(folder, "run").exits(0);
    Object first = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    Call.in(folder, "run").exits(0);
    assertThat(Files.readAttributes(file, BasicFileAttributes.class).fileKey()).isEqualTo(first);

    Folders.write(folder, "data/late.csv", "day,who,amount\n2024-03-01,=a,10\n");
    Call.in(folder, "run").exits(0);
    assertThat(Call.csv(folder, "SELECT * FROM 'out/v.parquet'"))
        .isEqualTo("period_start,who,total\n2024-03-01,=a,11\n2024-03-02,b,2\n");
  }

  @Test
  void aFileThatIsMissingOrNotTheTablesIsWrittenByAnIdleRun() throws IOException {
    Folders.write(folder, "out", "in the way");
    export("out/v.csv");
    assertThat(Call.in(folder, "run").exits(1).err())
        .contains("the table is built, but not exported");

    Files.delete(folder.resolve("out"));
    String rows = "period_start,who,total\n2024-03-01,=a,1\n2024-03-02,b,2\n";
    assertThat(Call.in(folder, "run", "--format", "json").exits(0).out()).contains("up_to_date");
    assertThat(folder.resolve("out/v.csv")).hasContent(rows);

    Folders.write(folder, "out/v.csv", "other");
    Call.in(folder, "run").exits(0);
    assertThat(folder.resolve("out/v.csv")).hasContent(rows);
  }

  @Test
  void onlyTheNamedTargetsExportAndUnitTestsNever() throws IOException {
    export("{prod: v.json}");
    Folders.write(
        folder,
        "tests/t.yml",
        "model: v\ngiven:\n  e: |\n    day,who,amount\n    2024-03-01,a,5\nexpect: [{who: a, total: 5}]\n");
    Call.in(folder, "run").exits(0);
    Call.in(folder, "test", "--target", "prod").exits(0);
    assertThat(folder.resolve("v.json")).doesNotExist();

    Call.in(folder, "run", "--target", "prod").exits(0);
    assertThat(folder.resolve("v.json")).content().contains("\"who\": \"b\", \"total\": 2");
  }

  @Test
  void aTargetNeverReplacesTheRowsOfAnotherUnasked() throws IOException {
    Folders.write(
        folder,
        "accrete.yml",
        """
    name: p
    targets:
      dev: {engine: duckdb, dataset_prefix: dev_}
      prod: {engine: duckdb}
      copy: {engine: duckdb, path: copy.duckdb}
    """);
    export("out/v.csv");
    Path file = folder.resolve("out/v.csv");
    Call.in(folder, "run", "--through", "2024-03-01").exits(0);
    Call.in(folder, "run", "--target", "prod").exits(0);
    String published = "period_start,who,total\n2024-03-01,=a,1\n2024-03-02,b,2\n";
    assertThat(file).hasContent(published);

    Folders.write(folder, "metrics/m.yml", "metrics: [{name: total, sql: SUM(10 * amount)}]\n");
    assertThat(Call.in(folder, "run").exits(0).err())
        .contains("has the rows of the target prod, and is left as it is");
    assertThat(Call.in(folder, "run", "--target", "copy").exits(1).err())
        .contains("as in export: {prod: FILE}");
    assertThat(file).hasContent(published);

    export("{copy: out/v.csv}");
    Call.in(folder, "run", "--target", "copy").exits(0);
    assertThat(file).content().contains("b,20");
  }

  @Test
  void anExportReplacesNoInputAndNoOtherExport() throws IOException {
    for (String input : List.of("data/1.csv", "./data/new/x.csv", "out/../data/2.csv")) {
      export(input);
      assertThat(Call.in(folder, "run").exits(2).err())
          .contains("views/v.yml:4:9: the source 'e' would read this file");
    }
    export("v.txt");
    assertThat(Call.in(folder, "run").exits(2).err()).contains("must end in .csv");
    export("v.csv");
    Folders.write(folder, "views/w.yml", VIEW + "export: ./v.csv\n");
    assertThat(Call.in(folder, "run").exits(2).err()).contains("'v' exports to this file too");
  }

  private void export(String file) throws IOException {
    Folders.write(folder, "views/v.yml", VIEW + "export: " + file + "\n");
  }
}
