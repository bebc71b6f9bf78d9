package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiffCommandTest {
  private static final String HEADER = "name,outcome,rows_added,rows_removed,cells_changed\n";
  private static final String ROWS =
      "day,shop,amount\n2024-03-01,a,10\n2024-03-02,,20\n2024-03-03,a,30\n2024-03-04,a,40\n";
  private static final String VIEW = "base_table: e\nmetrics: total\nbreakdowns: shop\n";

  @TempDir Path project;

  @BeforeEach
  void build() throws IOException {
    write("accrete.yml", "name: a");
    write("e.csv", ROWS);
    write("sources/e.yml", "file: e.csv\ntime: day");
    total("SUM(amount)");
    write("views/v.yml", VIEW);
    write("views/above.yml", "base_table: v\nmetrics: best\nwindows: 2d");
    call("run").exits(0);
  }

  @Test
  void showsWhatMovesDownstreamTooAndChangesNothing() throws IOException {
    assertThat(call("diff").exits(0).out()).isEqualTo("No differences in 2 models.\n");
    byte[] warehouse = Files.readAllBytes(project.resolve("warehouse.duckdb"));
    total("SUM(amount * 2)");

    assertThat(csv("diff v")).isEqualTo(HEADER + "v,differs,0,0,8\nabove,differs,0,0,8\n");
    assertThat(call("diff").exits(1).out())
        .contains("its definition has changed: the metric total")
        .containsPattern(
            "total +8 +40 +80 +\\+40 \\(\\+100%\\) +period_start=2024-03-04, shop=a\n");
    assertThat(call("diff --format json").exits(1).out())
        .contains("\"definitions_changed\": [\"the metric total\"]");
    assertThat(project.resolve("warehouse.duckdb")).hasBinaryContent(warehouse);
  }

  @Test
  void aTypeThatChangesUpstreamIsNamedAsTheCause() throws IOException {
    total("SUM(amount / 2)");

    assertThat(call("plan above").exits(0).out()).contains("v.total was HUGEINT and is DOUBLE");
  }

  @Test
  void aNewWindowIsNoChangeOfMetrics() throws IOException {
    write("views/above.yml", "base_table: v\nmetrics: best\nwindows: [2d, 3d]");

    assertThat(call("diff --format json").exits(1).out())
        .contains("\"definitions_changed\": [\"its windows\"]");
  }

  @Test
  void anEditThatMovesNothingIsNamedAndIsNoDifference() throws IOException {
    total("SUM(amount + 0)");

    assertThat(call("diff").exits(0).out()).contains("No differences", "the metric total");
  }

  @Test
  void theLastDigitsOfFloatsAreNoDifferenceInArraysEither() throws IOException {
    write("cumulative/c.yml", "base_table: e\nkey: shop\nmetrics: total");
    total("SUM(amount / 3)");
    call("run").exits(0);

    total("SUM(amount / 3 * (1 + 1e-14))");
    call("diff").exits(0);
    total("SUM(amount / IF(amount = 30, 4, 3))");
    assertThat(csv("diff c")).isEqualTo(HEADER + "c,differs,0,0,3\n");
  }

  @Test
  void theLastDigitsOfFloatsAreNoDifferenceInATableWithoutAKey() throws IOException {
    String table = "sql: SELECT day, shop, amount / 3 AS third FROM {{e}}";
    write("tables/t.yml", table);
    call("run").exits(0);

    write("tables/t.yml", table.replace("/ 3", "/ 3 * (1 + 1e-14)"));
    call("diff").exits(0);
    write("tables/t.yml", table.replace("/ 3", "/ IF(amount = 30, 4, 3)"));
    assertThat(csv("diff t")).isEqualTo(HEADER + "t,differs,0,0,1\n");
  }

  @Test
  void oppositeInfinitiesDiffer() throws IOException {
    total("SUM(amount) / 0");
    call("run").exits(0);

    total("-SUM(amount) / 0");
    assertThat(csv("diff --exclude above")).isEqualTo(HEADER + "v,differs,0,0,8\n");
  }

  @Test
  void countsRowsAndColumnsThatComeAndGo() throws IOException {
    write("views/v.yml", VIEW + "filters: shop IS NOT NULL\nderived: {name: one, sql: '1'}");
    assertThat(csv("diff --exclude above")).isEqualTo(HEADER + "v,differs,0,2,0\n");
    assertThat(call("diff").exits(1).out())
        .contains("its derived, its filters", "columns added: one");

    write("views/v.yml", "base_table: e\nmetrics: total");
    assertThat(csv("diff")).isEqualTo(HEADER + "v,differs,0,4,0\nabove,same,0,0,0\n");
  }

  @Test
  void pairsTheRowsOfATableByItsKeyOrElseByAllTheirValues() throws IOException {
    write(
        "tables/keyed.yml",
        "sql: SELECT * FROM {{v.totals}} WHERE shop = 'all'\nunique_key: period_start");
    write(
        "tables/loose.yml",
        "sql: SELECT period_start, total FROM {{v.totals}}\ntime: period_start");
    call("run").exits(0);
    write("e.csv", ROWS.replace("a,30", "a,31"));

    assertThat(csv("diff")).contains("keyed,differs,0,0,1\n", "loose,differs,2,2,0\n");
  }

  @Test
  void seesLateRowsAndNewDays() throws IOException {
    write("e.csv", ROWS + "2024-03-01,b,1\n2024-03-05,a,5\n");

    assertThat(csv("diff --exclude above")).isEqualTo(HEADER + "v,differs,3,0,1\n");
    assertThat(csv("diff --through 2024-03-04 --exclude above"))
        .isEqualTo(HEADER + "v,differs,1,0,1\n");
  }

  @Test
  void fromReadsOnlyTheDaysThatItsWindowsNeed() throws IOException {
    total("SUM(CASE WHEN amount = 10 THEN error('too early') ELSE amount * 2 END)");
    assertThat(call("diff").exits(1).err()).contains("too early");

    assertThat(csv("diff --from 2024-03-03"))
        .isEqualTo(HEADER + "v,differs,0,0,4\nabove,differs,0,0,4\n");
  }

  @Test
  void fromIsNotBlamedForARefusal() throws IOException {
    write("sources/e.yml", "file: e.csv\ntime: day\nretention: 2d");
    call("run").exits(0);
    write("views/v.yml", VIEW + "filters: amount > 0");

    assertThat(call("diff --from 2024-03-04").exits(1).err())
        .contains("its definition has changed: its filters, and that needs");
  }

  @Test
  void fromLeavesOffsetsAndOtherFactsTheirEarlierDays() throws IOException {
    write("metrics/up.yml", "source: v\nmetrics: [{name: past, sql: SUM(total), offset: 3d}]");
    write("metrics/raw.yml", "source: e\nmetrics: [{name: n, sql: COUNT(*)}]");
    write("views/above.yml", "facts: [{base_table: e}, {base_table: v}]\nmetrics: [n, past]");
    call("run").exits(0);
    total("SUM(amount * 2)");

    assertThat(call("diff --from 2024-03-04").exits(1).out()).containsPattern("past +1 +10 +20 ");
    assertThat(csv("diff --from 2024-03-04")).endsWith("above,differs,0,0,1\n");
  }

  @Test
  void markdownKeepsTextAsText() throws IOException {
    write("e.csv", ROWS + "2024-03-01,<b>|*x*,1\n");

    assertThat(call("diff --format markdown").exits(1).out())
        .contains("| v | differs | 1 | 0 | 1 |", "### v", "shop=\\<b\\>\\|\\*x\\*");
  }

  @Test
  void planNamesWhatChanged() throws IOException {
    write("joins/j.sql", "SELECT *, 1 AS x FROM {{base_table}}");
    write("views/v.yml", VIEW + "joins: j");
    assertThat(call("plan v").exits(0).out()).contains("has changed: the join j (added)\n");
    call("run").exits(0);

    write("joins/j.sql", "SELECT *, 2 AS x FROM {{base_table}} -- two");
    total("SUM(  amount ) -- the same");
    assertThat(call("plan v").exits(0).out()).contains("has changed: the join j\n");
  }

  /** The scratch run must give what a real one then does, in every kind of model. */
  @ParameterizedTest
  @ValueSource(strings = {"", " --from 2024-03-20"})
  void foretellsARealRunOfTheShop(String from, @TempDir Path shop) throws IOException {
    project = shop;
    Folders.copy(Folders.ROOT.resolve("examples/shop"), shop);
    write(
        "accrete.yml",
        "name: shop\ntargets: {now: {engine: duckdb}, old: {engine: duckdb, path: old.duckdb}}");
    write(
        "cumulative/people.yml",
        "base_table: orders\nkey: customer_id\nmetrics: buyers\nwindows: 7d");
    call("run --through 2024-03-25").exits(0);
    Files.copy(shop.resolve("warehouse.duckdb"), shop.resolve("old.duckdb"));
    Path march = shop.resolve("data/orders/2024-03.csv");
    Files.writeString(march, Files.readString(march).replaceAll("(?m)^.*2024-03-21 1.*\n", ""));
    Path metrics = shop.resolve("metrics/sales.yml");
    Files.writeString(
        metrics, Files.readString(metrics).replace("DISTINCT customer_id", "customer_id"));

    String foretold = csv("diff" + from);
    call("run").exits(0);

    assertThat(foretold).contains("people,differs").isEqualTo(csv("diff --against old" + from));
  }

  private String csv(String line) {
    Call call = call(line + " --format csv").exits(1);
    assertThat(call.err()).doesNotContain("error");
    return call.out();
  }

  private void total(String sql) throws IOException {
    write(
        "metrics/m.yml",
        "metrics: [{name: total, sql: \"" + sql + "\"}, {name: best, sql: MAX(total)}]");
  }

  private Call call(String line) {
    return Call.in(project, line.split(" ", -1));
  }

  private void write(String path, String text) throws IOException {
    Folders.write(project, path, text);
  }
}
