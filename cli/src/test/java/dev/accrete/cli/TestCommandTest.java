package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestCommandTest {
  @TempDir private Path directory;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @BeforeEach
  void writeProject() throws IOException {
    String given = "model: v\ngiven: {e: [{day: 2024-03-01}]}\n";
    Map<String, String> files =
        Map.of(
            "accrete.yml", "name: a\ntargets: {prod: {engine: bigquery, project: \"${UNSET}\"}}",
            "sources/e.yml", "table: raw.e\ntime: day",
            "metrics/m.yml", "metrics: {name: n, sql: COUNT(*)}",
            "views/v.yml", "base_table: e\nmetrics: n",
            "tests/right.yml", given + "expect: {n: 1}",
            "tests/wrong.yml", given + "expect: {period_start: 2024-03-01, n: 2}");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(directory.resolve(file.getKey()).getParent());
      Files.writeString(directory.resolve(file.getKey()), file.getValue());
    }
  }

  private int run(String... args) {
    printed.reset();
    return Main.run(
        new Shell(directory, Map.of(), InputStream.nullInputStream(), printed, printed, false),
        args);
  }

  private String printed() {
    return printed.toString(StandardCharsets.UTF_8);
  }

  @Test
  void runsEveryTestInMemoryAndFailsIfOneDoes() {
    assertThat(run("test")).isEqualTo(1);
    assertThat(printed())
        .isEqualTo(
            """
            ok    right
            FAIL  wrong (tests/wrong.yml)
                  period_start=2024-03-01: n is 1, expected 2
            1 passed, 1 failed
            """);
  }

  @Test
  void aTestThatEndsInsideAWeekIsToldHowToFinishIt() throws IOException {
    Folders.write(directory, "views/v.yml", "base_table: e\nmetrics: n\ntime_scope: {grain: week}");
    assertThat(run("test", "right")).isEqualTo(1);
    assertThat(printed()).contains("an unfinished week has no rows", "'through: 2024-03-03'");
    Path test = directory.resolve("tests/right.yml");
    Files.writeString(test, Files.readString(test) + "\nthrough: 2024-03-03");
    assertThat(run("test", "right")).isZero();
  }

  @Test
  void takesSelectorsBesideNames() {
    assertThat(run("test", "e+", "--exclude", "wrong")).isZero();
    assertThat(printed()).isEqualTo("ok    right\n1 passed, 0 failed\n");
  }

  @Test
  void aSubsetLeavesOtherRowsOutButMustHaveItsOwn() throws IOException {
    String test = "model: v\ngiven: {e: [{day: 2024-03-01}, {day: 2024-03-02}]}\n";
    String first = "expect: {period_start: 2024-03-01, n: 1}\n";
    Folders.write(directory, "tests/some.yml", test + first);
    assertThat(run("test", "some")).isEqualTo(1);
    Folders.write(directory, "tests/some.yml", test + first + "match: subset");
    assertThat(run("test", "some")).isZero();

    Folders.write(
        directory,
        "tests/some.yml",
        test + "match: subset\nexpect: {period_start: 2024-03-02, n: 5}");
    assertThat(run("test", "some")).isEqualTo(1);
    assertThat(printed())
        .contains("period_start=2024-03-02: n is 1, expected 5")
        .doesNotContain("unexpected");
    Folders.write(directory, "tests/some.yml", test + "match: subset\nexpect: []");
    assertThat(run("test", "some")).isEqualTo(2);
  }

  @Test
  void runsTheNamedTests() {
    assertThat(run("test", "RIGHT", "--format", "json")).isZero();
    assertThat(printed())
        .isEqualTo(
            "{\"tests\": [{\"name\": \"right\", \"path\": \"tests/right.yml\", \"model\": \"v\", \"passed\": true, \"details\": []}]}\n");
    assertThat(run("test", "rihgt")).isEqualTo(2);
    assertThat(printed()).contains("there is no test named 'rihgt'", "did you mean 'right'?");
  }
}
