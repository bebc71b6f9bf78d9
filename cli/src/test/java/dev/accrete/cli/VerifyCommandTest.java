package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {
  @Test
  void showsDifferencesInEachFormatUntilARunRepairsThem(@TempDir Path folder) throws IOException {
    Folders.write(folder, "accrete.yml", "name: p");
    Folders.write(folder, "e.csv", "day,shop,amount\n2024-03-01,a,1\n2024-03-02,a,2\n");
    Folders.write(folder, "sources/e.yml", "file: e.csv\ntime: day");
    Folders.write(folder, "metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]");
    Folders.write(
        folder,
        "views/v.yml",
        "base_table: e\nmetrics: total\nbreakdowns: [{name: shop, all: false}]");
    assertThat(Call.in(folder, "verify").exits(1).out())
        .isEqualTo("v: not checked\n  it has not been built; build it with: accrete run v\n");
    Call.in(folder, "run").exits(0);

    Folders.write(folder, "e.csv", "day,shop,amount\n2024-03-01,a,10\n2024-03-02,a,2\n");
    Call table = Call.in(folder, "verify").exits(1);
    assertThat(table.out())
        .startsWith("v: 1 difference in 2 rows\n")
        .containsPattern("cell +2024-03-01 +shop=a +total +1 +10");
    assertThat(table.err()).contains("accrete run --recheck");
    assertThat(Call.in(folder, "verify", "--format", "csv").exits(1).out())
        .isEqualTo(
            "model,difference,day,group,column,stored,expected\nv,cell,2024-03-01,shop=a,total,1,10\n");
    assertThat(Call.in(folder, "verify", "--format", "json").exits(1).out())
        .contains(
            "\"outcome\": \"differs\", \"rows\": 2, \"differences\": 1", "\"expected\": \"10\"");
    assertThat(Call.in(folder, "verify", "v", "--from", "2024-03-02").exits(0).out())
        .isEqualTo("v: no differences in 1 row\n");

    Call.in(folder, "run").exits(0);
    assertThat(Call.in(folder, "verify").exits(0).out()).isEqualTo("v: no differences in 2 rows\n");
  }

  @Test
  void aPlanPrintsThePlainQueryOfEachTable(@TempDir Path folder) throws IOException {
    Folders.write(folder, "accrete.yml", "name: p");
    Folders.write(folder, "e.csv", "day,amount\n2024-03-01,1\n2024-03-02,2\n2024-03-03,4\n");
    Folders.write(folder, "sources/e.yml", "file: e.csv\ntime: day");
    Folders.write(
        folder,
        "metrics/m.yml",
        "metrics: [{name: total, sql: SUM(amount)}, {name: best, sql: MAX(total)}]");
    Folders.write(folder, "views/v.yml", "base_table: e\nmetrics: total\nwindows: 2d");
    Folders.write(folder, "views/w.yml", "base_table: v\nmetrics: best");
    String early =
        Call.in(folder, "plan", "v", "--plain", "--through", "2024-03-02").exits(0).out();
    assertThat(early).startsWith("-- v\nWITH\n").endsWith(";\n\n");
    assertThat(lines(folder, early))
        .containsExactlyInAnyOrder(
            "period_start,total,total_2d", "2024-03-01,1,1", "2024-03-02,2,3");
    assertThat(Call.in(folder, "plan", "--plain", "--format", "json").exits(0).out())
        .contains("\"plain\": \"WITH", "\"plain\": \"-- v has not been built");

    Call.in(folder, "run").exits(0);
    String both = Call.in(folder, "plan", "--plain").exits(0).out();
    assertThat(lines(folder, both.substring(both.indexOf("-- w\n"))))
        .hasSize(4)
        .containsExactlyInAnyOrderElementsOf(lines(folder, "SELECT * FROM {{w}}"));
    assertThat(Call.in(folder, "plan", "--plain", "--sql").exits(2).err())
        .contains("--sql or --plain, not both");
  }

  private static List<String> lines(Path folder, String sql) {
    return Call.in(folder, "sql", "--format", "csv", "--", sql).exits(0).out().lines().toList();
  }

  @Test
  void itsAdviceMendsWhatWasEditedAndWhatChanged(@TempDir Path folder) throws IOException {
    Folders.write(folder, "accrete.yml", "name: p");
    String rows = "day,amount\n2024-03-01,1\n2024-03-02,2\n2024-03-06,4\n2024-03-09,";
    Folders.write(folder, "e.csv", rows + "8\n");
    Folders.write(folder, "sources/e.yml", "file: e.csv\ntime: day");
    Folders.write(folder, "metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]");
    Folders.write(
        folder, "views/v.yml", "base_table: e\nmetrics: total\nwindows: 2d\nfill_gaps: true");
    Folders.write(
        folder,
        "dimensions/d.yml",
        "base_table: e\ninput: changes\ntype: 2\nkey: {name: id, sql: '1'}\ncolumns: amount");
    Call.in(folder, "run").exits(0);

    assertThat(adviceAfter(folder, "UPDATE {{v}} SET total = 7 WHERE total = 2"))
        .containsExactly("backfill v --from 2024-03-02 --through 2024-03-02");
    assertThat(adviceAfter(folder, "DELETE FROM {{v}} WHERE period_start = '2024-03-05'"))
        .containsExactly("backfill v --from 2024-03-02 --through 2024-03-06");
    assertThat(adviceAfter(folder, "INSERT INTO {{v}} VALUES ('2023-01-01', 1, 1)"))
        .containsExactly("run v --full");
    assertThat(adviceAfter(folder, "UPDATE {{d}} SET amount = 3 WHERE amount = 2"))
        .containsExactly("backfill d --from 2024-03-01 --through 2024-03-09");
    Folders.write(folder, "e.csv", rows + "16\n");
    assertThat(adviceAfter(folder, "UPDATE {{v}} SET total = 7 WHERE total = 1"))
        .containsExactly("backfill v --from 2024-03-01 --through 2024-03-01", "run --recheck");
  }

  /** The commands that verify names after an edit, which must make it agree. */
  private static List<String> adviceAfter(Path folder, String edit) {
    Call.in(folder, "sql", edit).exits(0);
    List<String> advice =
        Call.in(folder, "verify")
            .exits(1)
            .err()
            .lines()
            .filter(line -> line.startsWith("  accrete "))
            .map(line -> line.substring("  accrete ".length()))
            .toList();
    advice.forEach(command -> Call.in(folder, command.split(" ", -1)).exits(0));
    Call.in(folder, "verify").exits(0);
    return advice;
  }

  @Test
  void aByDayThatMayBeWrongIsNamed(@TempDir Path folder) throws IOException {
    Folders.write(folder, "accrete.yml", "name: p");
    Folders.write(folder, "1.csv", "day,amount\n2024-03-01,1\n");
    Folders.write(folder, "sources/e.yml", "file: '*.csv'\ntime: day");
    Folders.write(
        folder,
        "tables/t.yml",
        "time: day\nby_day: true\nsql: SELECT day, SUM(amount) OVER (ORDER BY day) AS so_far FROM {{e}}");
    Call.in(folder, "run").exits(0);
    Folders.write(folder, "2.csv", "day,amount\n2024-03-02,2\n");
    Call.in(folder, "run").exits(0);
    assertThat(Call.in(folder, "verify").exits(1).err()).contains("'by_day' does not hold for t.");
  }
}
