package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.Rows;
import dev.accrete.sql.Column;
import dev.accrete.verify.Discrepancy;
import dev.accrete.verify.PlainQuery;
import dev.accrete.verify.Verdict;
import dev.accrete.verify.Verifier;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifierTest {
  private static final String EVENTS =
      """
      day,shop,amount
      2024-03-01,a,1
      2024-03-01,,2
      2024-03-02,a,4
      2024-03-04,a,8
      """;

  private InMemory warehouse;
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path directory) {
    warehouse = new InMemory(directory);
    project = warehouse.project();
    project.write("data/e.csv", EVENTS);
    project.write("sources/e.yml", "file: data/e.csv\ntime: day\n");
    metrics("{name: total, sql: SUM(amount)}");
  }

  @AfterEach
  void stop() {
    warehouse.close();
  }

  @Test
  void aWindowThatReachesBeforeYearOneStillMovesOn() {
    project.write(
        "data/e.csv", "day,shop,amount\n0001-01-02,a,1\n0001-01-03,a,2\n0001-01-06,a,4\n");
    project.write("views/v.yml", "base_table: e\nmetrics: total\nwindows: 3d");
    project.run(LocalDate.of(1, 1, 6));
    assertThat(project.lines("SELECT day(period_start), total_3d FROM {{v}}"))
        .containsExactly("2|1", "3|3", "4|3", "5|2", "6|4");
    assertThat(differences()).isEmpty();
  }

  @Test
  void showsWrongCellsAndMissingExtraAndRepeatedRows() {
    project.write(
        "views/v.yml",
        "base_table: e\nmetrics: total\nwindows: 2d\nbreakdowns: shop\nderived: [{name: twice, sql: 2 * total}]");
    project.run();
    tamper(
        "UPDATE {{v}} SET total_2d = NULL, twice = 9 WHERE period_start = '2024-03-02' AND shop = 'a'",
        "DELETE FROM {{v}} WHERE period_start = '2024-03-01' AND shop IS NULL",
        "INSERT INTO {{v}} SELECT * FROM {{v}} WHERE period_start = '2024-03-04' AND shop = 'all'",
        "INSERT INTO {{v}} VALUES ('2020-01-01', 'z', 1, 1, 2)");

    assertThat(differences())
        .containsExactly(
            "extra row|2020-01-01|shop=z|||",
            "missing row|2024-03-01|shop=NULL|||",
            "cell|2024-03-02|shop=a|total_2d|NULL|5",
            "cell|2024-03-02|shop=a|twice|9|8",
            "extra row|2024-03-04|shop=all|||");
    Verdict third =
        verify(Optional.of(LocalDate.of(2024, 3, 3)), Optional.of(LocalDate.of(2024, 3, 3))).get(0);
    assertThat(List.of(third.rows(), third.differences())).containsExactly(2L, 0L);
    Verdict inPieces =
        project
            .read(
                workspace ->
                    new Verifier(workspace, 1)
                        .verify(List.of("v"), Optional.empty(), Optional.empty()))
            .get(0);
    assertThat(inPieces).isEqualTo(project.verify().get(0));
  }

  @Test
  void checksEveryColumnOfEveryKindOfModel() {
    project.write(
        "cumulative/c.yml",
        "base_table: e\nmetrics: total\nwindows: 2d\nkey: shop\ncarry: [{name: latest, sql: amount}]\narray_length: 3");
    project.write(
        "views/v.yml",
        "base_table: e\nmetrics: total\nbreakdowns: shop\nenrichments: [{name: amount, of: shop}]");
    for (String type : List.of("0", "1", "2", "3", "daily")) {
      project.write(
          "dimensions/d" + type + ".yml",
          "base_table: e\ninput: changes\nkey: shop\ncolumns: amount\ntype: "
              + type
              + (type.equals("2") ? "\nprevious: true" : ""));
    }
    project.run();
    assertThat(differences()).isEmpty();
    // These tell a row from the others, or are what the length of its arrays is taken from.
    Set<String> spared =
        Set.of("period_start", "snapshot_date", "valid_from", "shop", "first_active");
    for (String model : List.of("c", "v", "d0", "d1", "d2", "d3", "ddaily")) {
      List<String> columns =
          project
              .read(workspace -> Column.names(workspace.planner(workspace.model(model)).columns()))
              .stream()
              .filter(name -> !spared.contains(name))
              .toList();
      String last = model.equals("c") ? " AND snapshot_date = '2024-03-04'" : "";
      tamper(
          "UPDATE {{"
              + model
              + "}} SET "
              + columns.stream().map(name -> name + " = NULL").collect(Collectors.joining(", "))
              + " WHERE shop = 'a'"
              + last);
      Verdict verdict =
          project
              .read(
                  workspace ->
                      new Verifier(workspace)
                          .verify(List.of(model), Optional.empty(), Optional.empty()))
              .get(0);
      assertThat(
              verdict.shown().stream()
                  .map(found -> found.column().replaceAll("\\[.*", ""))
                  .distinct())
          .as(model)
          .containsExactlyInAnyOrderElementsOf(columns);
    }
  }

  @Test
  void namesTheSlotOfAnArray() {
    project.write(
        "cumulative/c.yml",
        "base_table: e\nmetrics: total\nkey: shop\narray_length: 3\nkeep_snapshots: 1");
    project.run();
    tamper(
        "UPDATE {{c}} SET total_array = [8, 0, 5], activity_array = [1, 0, 1, 1], activity_bits = 13, first_active = '2024-02-01' WHERE shop = 'a'");
    assertThat(differences())
        .containsExactly(
            "cell|2024-03-04|shop=a|first_active|2024-02-01|2024-03-01",
            "cell|2024-03-04|shop=a|total_array[2]|5|4",
            "cell|2024-03-04|shop=a|activity_array[3]|1|NULL",
            "cell|2024-03-04|shop=a|activity_bits[3]|1|0");
  }

  @Test
  void floatingPointMayDifferByWhatItsInputsAllowAndNoMore() {
    project.write(
        "data/e.csv",
        "day,amount\n2024-03-01,1e12\n2024-03-01,0.5\n2024-03-01,-1e12\n2024-03-02,0.125\n");
    metrics(
        "{name: total, sql: SUM(amount)}",
        "{name: cents, sql: 'ROUND(MEASURE(total), 2)'}",
        "{name: scaled, sql: MEASURE(total) / 1e6}");
    project.write("views/v.yml", "base_table: e\nmetrics: m.*");
    project.run();
    tamper(
        "UPDATE {{v}} SET total = 0 WHERE period_start = '2024-03-01'",
        "UPDATE {{v}} SET cents = 0.12 WHERE period_start = '2024-03-02'");
    assertThat(differences()).isEmpty();

    tamper(
        "UPDATE {{v}} SET scaled = 0.01 WHERE period_start = '2024-03-01'",
        "UPDATE {{v}} SET total = 0.125001, cents = 0.14 WHERE period_start = '2024-03-02'");
    assertThat(project.verify().get(0).shown())
        .extracting(Discrepancy::column)
        .containsExactly("scaled", "total", "cents");
  }

  @Test
  void exemptsApproximateAggregatesAndChecksRescannedOnes() {
    metrics(
        "{name: rough, sql: 'approx_quantile(amount, 0.5)'}",
        "{name: middle, sql: MEDIAN(amount)}",
        "{name: listed, sql: list(amount ORDER BY amount)}");
    project.write("views/v.yml", "base_table: e\nmetrics: m.*\nwindows: 2d");
    project.run();
    tamper(
        "UPDATE {{v}} SET rough = 99, middle_2d = 3, listed = [2] WHERE period_start = '2024-03-02'");
    assertThat(differences())
        .containsExactly("cell|2024-03-02||middle_2d|3.0|2.0", "cell|2024-03-02||listed|[2]|[4]");
    assertThat(project.verify().get(0).notes())
        .containsExactly("rough is approximate, and was not checked");
  }

  @Test
  void underRetentionChecksTheCellsThatNeedNoLostDay() {
    project.write("sources/e.yml", "file: data/e.csv\ntime: day\nretention: 3d");
    project.write("views/v.yml", "base_table: e\nmetrics: total\nwindows: [2d, all_time]");
    project.run();
    project.write("data/e.csv", EVENTS.replaceAll("2024-03-01.*\n", ""));
    tamper("UPDATE {{v}} SET total_2d = 77, total_all_time = 77");
    assertThat(differences()).containsExactly("cell|2024-03-04||total_2d|77|8");
    assertThat(project.verify().get(0).notes())
        .containsExactly(
            "retention has put the days through 2024-03-02 out of reach, so the cells that need them were not checked: the periods through 2024-03-02; 2d through 2024-03-03; all_time on all days");
    assertThat(plain("v")).startsWith("-- The table also holds days through 2024-03-02");
  }

  @Test
  void namesRowsThatHaveComeToTieUnderAUniqueKey() {
    project.write("sources/e.yml", "file: data/e.csv\ntime: day\nunique_key: [day, shop]\n");
    project.write("views/v.yml", "base_table: e\nmetrics: total");
    project.run();
    project.write("data/e.csv", EVENTS + "2024-03-02,a,5\n");
    assertThat(notes())
        .singleElement()
        .asString()
        .contains("day=2024-03-02, shop=a", "'unique_key' cannot tell which counts");
  }

  @Test
  void saysWhyATableCannotBeChecked() {
    project.write("views/v.yml", "base_table: e\nmetrics: total");
    project.write(
        "views/w.yml", "base_table: v\nmetrics: best\ntime_scope: {grain: month, partial: true}");
    metrics("{name: total, sql: SUM(amount)}", "{name: best, sql: MAX(total)}");
    assertThat(notes())
        .containsExactly(
            "it has not been built; build it with: accrete run v",
            "it reads v, which could not be checked");
    project.run();
    assertThat(project.verify())
        .extracting(Verdict::outcome)
        .containsExactly(Verdict.Outcome.AGREES, Verdict.Outcome.AGREES);
    tamper("DROP TABLE {{w}}");
    assertThat(notes()).containsExactly("its table is missing; build it with: accrete run w");
    project.write("views/v.yml", "base_table: e\nmetrics: total\nfilters: amount > 1");
    assertThat(notes())
        .startsWith("its definition has changed since it was built; build it with: accrete run v");
    assertThatThrownBy(
            () ->
                verify(
                    Optional.of(LocalDate.of(2024, 3, 3)), Optional.of(LocalDate.of(2024, 3, 2))))
        .hasMessage("--from 2024-03-03 is after --through 2024-03-02");
  }

  @Test
  void thePlainQueryGivesTheTableBeforeItIsBuilt() {
    project.write(
        "sources/n.yml",
        "time: day\nsql: SELECT day, amount, i, (CASE WHEN amount > 1 THEN upper(shop) ELSE shop END) COLLATE NOCASE AS shop"
            + " FROM {{e}}, range(300) AS r(i)");
    metrics(
        "{name: total, sql: SUM(amount)}",
        "{name: people, sql: 'approx_count_distinct(i)'}",
        "{name: big, sql: SUM(amount), filters: amount > 2}",
        "{name: share, sql: MEASURE(big) / MEASURE(total), default: 0}");
    project.write(
        "views/v.yml",
        "base_table: n\nmetrics: m.*\nwindows: [2d, 1mo]\nbreakdowns: shop\n"
            + "derived: [{name: twice, sql: 2 * total}, {name: more, sql: twice + 1}]");
    project.write("cumulative/c.yml", "base_table: n\nmetrics: m.*\nkey: shop\narray_length: all");
    project.write("dimensions/d.yml", "base_table: e\ninput: changes\nkey: shop\ncolumns: amount");
    Map<String, String> queries = new TreeMap<>();
    List.of("v", "c", "d").forEach(model -> queries.put(model, plain(model)));
    project.run();

    queries.forEach(
        (model, sql) ->
            assertThat(project.lines(sql))
                .isNotEmpty()
                .isEqualTo(project.lines("SELECT * FROM {{" + model + "}}")));
  }

  private String plain(String model) {
    return project.read(
        workspace -> PlainQuery.of(workspace, workspace.model(model), LocalDate.of(2024, 3, 4)));
  }

  private void metrics(String... metrics) {
    project.write("metrics/m.yml", "metrics: " + List.of(metrics));
  }

  private void tamper(String... statements) {
    project.tamper(workspace -> List.of(statements).forEach(sql -> workspace.sql(sql, new Rows())));
  }

  private List<Verdict> verify(Optional<LocalDate> from, Optional<LocalDate> through) {
    return project.read(workspace -> new Verifier(workspace).verify(List.of(), from, through));
  }

  private List<String> notes() {
    return project.verify().stream().flatMap(verdict -> verdict.notes().stream()).toList();
  }

  private List<String> differences() {
    return project.verify().stream()
        .flatMap(verdict -> verdict.shown().stream())
        .map(
            d ->
                String.join(
                    "|",
                    d.kind().label(),
                    d.day(),
                    d.group(),
                    d.column(),
                    d.stored(),
                    d.expected()))
        .toList();
  }

  @Test
  void aDimensionInNanosecondsAgrees() {
    project.write(
        "sources/n.yml",
        "sql: SELECT CAST(day AS TIMESTAMP_NS) AS at_ns, shop, amount FROM {{e}}\ntime: at_ns\n");
    project.write(
        "dimensions/nano.yml", "base_table: n\ninput: changes\nkey: shop\ncolumns: amount\n");
    project.run();
    assertThat(project.verify()).extracting(Verdict::outcome).containsOnly(Verdict.Outcome.AGREES);
  }

  @Test
  void aModelThatCannotBeRecomputedIsNamedAndStopsNoOther() {
    project.write("metrics/more.yml", "metrics: [{name: orders, sql: COUNT(*)}]\n");
    project.write(
        "views/a.yml", "base_table: e\nmetrics: orders\nfilters: CAST(amount AS UINT8) >= 0\n");
    project.write("views/b.yml", "base_table: e\nmetrics: orders\n");
    project.run();
    project.write("data/e.csv", EVENTS.replace(",8", ",-8"));
    assertThat(project.verify().stream().map(verdict -> verdict.name() + " " + verdict.outcome()))
        .contains("a UNCHECKED", "b AGREES");
  }
}
