package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
  private static final String METRICS =
      """
      metrics:
        - {name: total, sql: SUM(amount)}
        - {name: n, sql: COUNT(*)}
        - {name: mean, sql: MEASURE(total) / MEASURE(n)}
        - {name: best, sql: MAX(mean)}
      """;

  @TempDir Path project;

  @BeforeEach
  void writeProject() throws IOException {
    write("accrete.yml", "name: a");
    write("e.csv", "day,amount\n2024-03-01,10\n2024-03-02,20\n");
    write("sources/e.yml", "file: e.csv\ntime: day");
    write("sources/big.yml", "sql: SELECT * FROM {{e}} WHERE amount > 10\ntime: day");
    write("metrics/m.yml", METRICS);
    write("views/sales_daily.yml", "base_table: e\nmetrics: mean\ntags: Finance");
    write("views/sales_big.yml", "base_table: big\nmetrics: n");
    write("views/top.yml", "base_table: sales_daily\nmetrics: best");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TOP                         | top
          sales_*                     | sales_big sales_daily
          tag:finance+                | sales_daily top
          big+                        | big sales_big
          +top                        | e sales_daily top
          metric:total                | sales_daily
          sales_*,tag:finance top     | sales_daily top
          e+ --exclude big+ top       | e sales_daily
          """)
  void selects(String selectors, String names) {
    assertThat(listed(selectors)).isEqualTo(names);
    assertThat(project.resolve("warehouse.duckdb")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tpo+            | there is no model 'tpo'; did you mean 'top'?
          x*              | there is no model 'x*'
          tag:finanse     | did you mean 'Finance'?
          state:modified  | did you mean 'state:changed'?
          path:views      | is no selector
          total           | 'metric:total' selects
          top,sales_big   | write top sales_big
          e               | 'e+' selects the models that read it
          --exclude tpo   | did you mean 'top'?
          """)
  void refusesWhatSelectsNothing(String selectors, String message) {
    assertThat(call("status " + selectors).exits(2).err()).contains(message);
  }

  @Test
  void listsTheMetricsBehindAModel() {
    assertThat(call("ls sales_daily --format csv").exits(0).out())
        .isEqualTo(
            """
            name,kind,path
            sales_daily,view,views/sales_daily.yml
            mean,metric,metrics/m.yml
            total,metric,metrics/m.yml
            n,metric,metrics/m.yml
            """);
  }

  @Test
  void changedMeansNewOrNotAsBuilt() throws IOException {
    assertThat(listed("state:changed")).isEqualTo("sales_big sales_daily top");
    call("run").exits(0);
    assertThat(listed("state:changed")).isEmpty();

    write("metrics/m.yml", METRICS.replace("SUM(amount)", "SUM(amount * 2)"));
    assertThat(listed("state:changed")).isEqualTo("sales_daily");
    assertThat(listed("state:changed+")).isEqualTo("sales_daily top");
  }

  @Test
  void checksOfflineWithoutDataEngineOrVariables() throws IOException {
    write("accrete.yml", "name: a\ntargets: {prod: {engine: duckdb, path: \"${UNSET}\"}}");
    write("sources/e.yml", "table: raw.e\ntime: day");
    call("check --offline").exits(0);

    write("views/top.yml", "base_table: e\nmetrics: n\nfilters: day < current_date");
    write("views/sales_big.yml", "base_table: e\nmetrics: totl");
    assertThat(call("check --offline").exits(2).out())
        .contains("breaks the rule clock", "did you mean 'total'?");
  }

  @Test
  void aRunFitsTheTerminalAndNamesTheEndOfTheDataOnce() {
    Call run = call("run").exits(0);

    assertThat(run.out() + call("status").exits(0).out())
        .contains("sales_big, sales_daily, top: this is its first build")
        .doesNotContainPattern(".{81}");
    assertThat(run.err())
        .containsOnlyOnce("ready through")
        .contains("As far as the data goes: e is ready through 2024-03-02.");
  }

  private String listed(String selectors) {
    return call("ls --format csv " + selectors)
        .exits(0)
        .out()
        .lines()
        .skip(1)
        .filter(line -> !line.contains(",metric,"))
        .map(line -> line.substring(0, line.indexOf(',')))
        .sorted()
        .collect(Collectors.joining(" "));
  }

  private Call call(String line) {
    return Call.in(project, line.split(" ", -1));
  }

  private void write(String path, String text) throws IOException {
    Folders.write(project, path, text);
  }
}
