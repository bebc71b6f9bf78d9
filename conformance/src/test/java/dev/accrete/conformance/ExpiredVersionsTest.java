package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source with a unique key keeps three days, and the versions of a key lie further apart. */
class ExpiredVersionsTest {
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path directory) {
    project = new TestProject(directory, Map.of("engine", "duckdb"));
    project.write(
        "sources/raw.yml",
        "file: data/*.csv\ntime: day\nretention: 3d\nunique_key: id\norder_by: version\n");
    project.write("metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]");
    project.write("views/v.yml", "base_table: raw\nmetrics: total\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"raw", "whole"})
  void anExpiredVersionGoesOnSupersedingOlderOnes(String base) {
    project.write(
        "sources/whole.yml", "time: day\nretention: 3d\nsql: SELECT DISTINCT * FROM {{raw}}");
    project.write("views/v.yml", "base_table: " + base + "\nmetrics: total\n");
    deliver(1, "7,3,100");
    deliver(2);
    deliver(3, "7,2,200");
    deliver(4);
    assertThat(totals()).containsExactly("1|101", "2|1", "3|1", "4|1");

    deliver(5, "7,1,400");
    assertThat(totals()).containsExactly("1|101", "2|1", "3|1", "4|1", "5|1");
    assertThat(project.verify())
        .allMatch(verdict -> verdict.rows() > 0 && verdict.differences() == 0);
    assertThat(project.warnings()).isEmpty();
  }

  @Test
  void aNewerVersionOfARowOutOfReachIsNamedOnce() {
    deliver(1, "7,1,100");
    deliver(2);
    deliver(3);
    deliver(4, "7,2,200");
    deliver(5);

    assertThat(totals()).containsExactly("1|101", "2|1", "3|1", "4|201", "5|1");
    assertThat(project.warnings())
        .singleElement()
        .asString()
        .contains("raw has a newer version of a row of 2024-03-01", "7", "count both");
  }

  // Each day has a row of its own, too.
  private void deliver(int day, String... rows) {
    LocalDate date = LocalDate.of(2024, 3, day);
    StringBuilder text =
        new StringBuilder("day,id,version,amount\n" + date + "," + (100 + day) + ",1,1\n");
    for (String row : rows) {
      text.append(date).append(',').append(row).append('\n');
    }
    project.write("data/" + day + ".csv", text.toString());
    if (day > 3) {
      project.delete("data/" + (day - 3) + ".csv");
    }
    project.run();
  }

  private List<String> totals() {
    return project.lines("SELECT EXTRACT(DAY FROM period_start), total FROM {{v}}");
  }
}
