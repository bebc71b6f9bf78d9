package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.Rows;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Problem;
import dev.accrete.plan.Kept;
import dev.accrete.project.ProjectLoader;
import dev.accrete.query.Answer;
import dev.accrete.query.Question;
import dev.accrete.run.ModelReport;
import dev.accrete.run.Workspace;
import dev.accrete.sql.Column;
import dev.accrete.time.Grain;
import dev.accrete.verify.Verdict;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Offsets, totals, balances, facts and calendars: what they cost, and how mistakes are told. */
class ComparisonsTest {
  private static final String HEADER = "day,country,user_id,amount";
  private static final String METRICS =
      """
      source: orders
      metrics:
        - {name: sales, sql: SUM(amount)}
        - {name: buyers, sql: COUNT(DISTINCT user_id)}
        - {name: before, sql: MEASURE(sales), offset: 1y}
        - {name: buyers_before, sql: MEASURE(buyers), offset: 52w}
        - {name: everywhere, sql: MEASURE(sales), total_over: country}
        - {name: all_buyers, sql: MEASURE(buyers), total_over: all}
        - {name: regulars, sql: MEASURE(buyers), window: 30d}
        - {name: regulars_before, sql: MEASURE(regulars), offset: 1w}
      """;

  @TempDir Path directory;
  private InMemory warehouse;
  private TestProject project;

  @BeforeEach
  void start() {
    warehouse = new InMemory(directory);
    project = warehouse.project();
    project.write("sources/orders.yml", "file: data/orders/*.csv\ntime: day\nready: always\n");
    orders("2023", "2023-03-01,DE,1,10", "2023-03-01,FR,1,20", "2023-03-02,FR,2,40");
    orders("2024", "2024-03-01,DE,1,1", "2024-03-02,DE,2,2", "2024-03-02,ES,2,4");
    project.source("visits", "time: day", "ready: always");
    project.data("visits", "day,country,pages", "2024-03-01,7,3");
    project.write("metrics/m.yml", METRICS);
    project.today(LocalDate.of(2024, 3, 3));
  }

  @AfterEach
  void stop() {
    warehouse.close();
  }

  private void orders(String file, String... rows) {
    project.write("data/orders/" + file + ".csv", HEADER + "\n" + String.join("\n", rows) + "\n");
  }

  private void view(String... lines) {
    project.write("views/v.yml", String.join("\n", lines) + "\n");
  }

  private List<String> newest() {
    return project.lines("SELECT * FROM {{v}} WHERE period_start = DATE '2024-03-02'");
  }

  private List<String> ask(Question question) {
    Rows rows = new Rows();
    project.read(
        workspace -> {
          Answer.to(workspace, question.in("v")).fetch(workspace, rows);
          return rows;
        });
    return rows.rows().stream()
        .map(
            row ->
                IntStream.range(0, rows.columns().size())
                    .mapToObj(i -> row.isNull(i) ? "NULL" : row.text(i))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  private String problems() {
    List<Problem> found = ProjectLoader.load(directory, Optional.empty(), Map.of()).problems();
    return (found.isEmpty() ? project.read(Workspace::check) : found)
        .stream()
            .map(problem -> problem.at() + ": " + problem.message())
            .collect(Collectors.joining("\n"));
  }

  @Test
  void anOffsetOrATotalOfWhatIsKeptReadsNoSource() {
    view("base_table: orders", "metrics: [sales, buyers]", "breakdowns: country");
    project.run();
    view(
        "base_table: orders",
        "metrics: [sales, before, buyers_before, everywhere, all_buyers]",
        "breakdowns: country");
    assertThat(project.run().models().get(0).daysRead()).isZero();
    assertThat(newest())
        .containsExactly(
            "2024-03-02|DE|2|NULL|0|6|1",
            "2024-03-02|ES|4|NULL|0|6|1",
            "2024-03-02|FR|NULL|40|0|6|1",
            "2024-03-02|all|6|40|0|6|1");
  }

  @Test
  void aLateRowRewritesItsDayAndTheOneAYearLater() {
    view("base_table: orders", "metrics: [sales, before]");
    project.run();
    orders("late", "2023-03-02,DE,3,100");
    ModelReport report = project.run().models().get(0);
    assertThat(List.of(report.daysRead(), report.periodsWritten())).containsExactly(1L, 2L);
    assertThat(newest()).containsExactly("2024-03-02|6|140");
  }

  @Test
  void anOffsetSeesDaysThatRetentionHasTaken() {
    project.write(
        "sources/orders.yml",
        "file: data/orders/*.csv\ntime: day\nready: always\nretention: 30d\n");
    view("base_table: orders", "metrics: sales");
    project.run();
    project.delete("data/orders/2023.csv");
    view(
        "base_table: orders",
        "metrics: [sales, before, {name: buyers, offset: 1y}, {name: buyers, as: now}]");
    project.run();
    // Buyers were not counted while the source had last year.
    assertThat(newest()).containsExactly("2024-03-02|6|40|NULL|1");
    assertThat(
            ask(
                Question.of(List.of("before", "now"))
                    .between(LocalDate.of(2024, 3, 1), LocalDate.of(2024, 3, 2))))
        .containsExactly("70|2");
    assertThat(project.verify().get(0).outcome()).isEqualTo(Verdict.Outcome.AGREES);
  }

  @Test
  void aFactWarnsOfRowsOnDaysThatAnothersRetentionHasClosed() {
    project.write(
        "sources/orders.yml",
        "file: data/orders/*.csv\ntime: day\nready: always\nretention: 30d\n");
    project.write("metrics/v.yml", "source: visits\nmetrics: [{name: seen, sql: SUM(pages)}]");
    view("facts: [orders, visits]", "metrics: [before, seen]");
    project.run();
    project.delete("data/orders/2023.csv");
    project.data(
        "visits", "day,country,pages", "2023-03-01,7,1", "2024-03-01,7,3", "2024-03-02,7,5");
    project.run();
    assertThat(newest()).containsExactly("2024-03-02|40|5");
    assertThat(project.warnings())
        .singleElement()
        .asString()
        .startsWith("v: visits has new rows on 2023-03-01, which do not count");
  }

  @Test
  void aModelsWindowsAddNoColumnThatWouldRepeatAnother() {
    view("base_table: orders", "metrics: [regulars, regulars_before, before]", "windows: 7d");
    assertThat(
            project.<List<String>>read(
                workspace -> Column.names(workspace.planner(workspace.model("v")).columns())))
        .containsExactly("period_start", "regulars", "regulars_before", "before", "before_7d");
  }

  @Test
  void aConditionOnABreakdownDoesNotNarrowItsTotal() {
    view("base_table: orders", "metrics: [sales, everywhere]", "breakdowns: [country, user_id]");
    project.run();
    Question all = Question.of(List.of("sales", "everywhere"));
    assertThat(ask(all.only("country", "DE"))).containsExactly("13|77");
    assertThat(ask(all.where("user_id BETWEEN 2 AND 3 AND (country = 'DE' OR country = 'ES')")))
        .containsExactly("6|46");
    assertThatThrownBy(() -> ask(all.where("user_id = 2 OR country = 'DE'")))
        .isInstanceOf(AccreteException.class)
        .hasMessageContaining("give country a condition of its own");
  }

  @Test
  void aQuestionCanChooseACalendar() {
    project.configure("calendars: {fiscal: {year_starts: march}}\n");
    view("base_table: orders", "metrics: [sales, before]");
    project.run();
    Question years = Question.of(List.of("sales", "before")).per(Grain.YEAR);
    assertThat(ask(years.inCalendar("Fiscal")))
        .containsExactly("2023-03-01|70|NULL", "2024-03-01|7|70");
    assertThatThrownBy(() -> ask(years.inCalendar("fiscl")))
        .isInstanceOf(AccreteException.class)
        .hasMessageContaining("did you mean 'fiscal'?");
    assertThatThrownBy(() -> ask(years.per(Grain.WEEK)))
        .isInstanceOf(AccreteException.class)
        .hasMessageContaining("not a whole number of weeks");
  }

  @Test
  void snapshotsAreNotAddedUnasked() {
    project.write("cumulative/people.yml", "base_table: orders\nkey: user_id\n");
    project.write(
        "metrics/p.yml",
        "metrics: [{name: known, sql: COUNT(*)}, {name: closing, sql: MEASURE(known), over_time: last}, {name: days, sql: MEASURE(known), over_time: all}, {name: ever, sql: COUNT(DISTINCT user_id)}]");
    view(
        "base_table: people",
        "metrics: [known, {name: closing, windows: 7d}, {name: days, windows: 7d}, {name: ever, windows: 7d}]");
    assertThat(problems()).isEmpty();
    assertThat(project.warnings()).noneMatch(warning -> warning.contains("over_time"));
    project.run();
    LocalDate first = LocalDate.of(2023, 3, 1);
    assertThat(
            ask(Question.of(List.of("closing", "days", "ever")).between(first, first.plusDays(2))))
        .containsExactly("2|5|2");
    Question known = Question.of(List.of("known")).between(first, first.plusDays(1));
    assertThat(ask(known.per(Grain.DAY))).containsExactly("2023-03-01|1", "2023-03-02|2");
    assertThatThrownBy(() -> ask(known))
        .isInstanceOf(AccreteException.class)
        .hasMessageContaining("over_time: last");

    view("base_table: people", "metrics: known", "windows: wtd");
    assertThat(problems()).isEmpty();
    assertThat(project.warnings())
        .anyMatch(
            warning ->
                warning.startsWith("views/v.yml:2:10: the metric known would add up COUNT(*)"));
  }

  @Test
  void aVersionThatEndsChangesOnlyTheDaysFromThenOn() {
    project.source("plans", "valid: [began, ended]", "types: {ended: date}");
    project.data("plans", "price,began,ended", "1,2024-01-01,", "2,2024-02-01,");
    project.write(
        "metrics/p.yml",
        "metrics: [{name: revenue, sql: SUM(price)}, {name: ending, sql: COUNT(ended)}]");
    view("base_table: plans", "metrics: revenue");
    project.write("views/w.yml", "base_table: plans\nmetrics: ending");
    project.run();
    project.data("plans", "price,began,ended", "1,2024-01-01,2024-03-01", "2,2024-02-01,");
    assertThat(project.run().models()).extracting(ModelReport::daysRead).containsExactly(2L, 62L);
    assertThat(newest()).containsExactly("2024-03-02|2");
    assertThat(project.verify()).allMatch(verdict -> verdict.outcome() == Verdict.Outcome.AGREES);
  }

  @Test
  void aTypeTwoDimensionCountsAsADailyOneDoes() {
    project.dimension(
        "versions",
        "base_table: orders",
        "input: changes",
        "key: user_id",
        "columns: country",
        "order_by: amount",
        "type: 2");
    project.dimension(
        "days",
        "base_table: orders",
        "input: changes",
        "key: user_id",
        "columns: country",
        "order_by: amount",
        "type: daily");
    project.write("metrics/p.yml", "metrics: [{name: people, sql: COUNT(*)}]");
    view("base_table: versions", "metrics: people", "breakdowns: country");
    project.write("views/w.yml", "base_table: days\nmetrics: people\nbreakdowns: country");
    project.run(LocalDate.of(2024, 2, 29));
    project.run();
    orders("late", "2023-06-01,IT,2,1");
    project.run();
    assertThat(project.table("v")).contains("2023-06-01|IT|1").isEqualTo(project.table("w"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      base_table: orders; metrics: before; time_scope: {grain: week} | views/v.yml:2:10: in the metric 'before' (metrics/m.yml:5:12), the offset 1y is not a whole number of weeks
      base_table: orders; metrics: {name: sales, offset: 30d}; time_scope: {grain: month} | use one such as 1mo, 1q or 1y
      base_table: orders; metrics: {name: sales, offset: -1y} | expected how far to go back
      base_table: orders; metrics: sales; time_scope: {calendar: retail} | views/v.yml:3:24: the calendar 'retail' is not defined
      base_table: orders; facts: visits; metrics: sales | 'facts' for several, not both
      facts: [orders, orders]; metrics: sales | the fact 'orders' is listed twice
      facts: [orders, visits]; metrics: loose | cannot tell over which of the facts (orders, visits) COUNT(*) is taken
      facts: [orders, visits]; metrics: sales; breakdowns: user_id | add 'lacks: user_id' to that fact
      facts: [orders, visits]; metrics: sales; breakdowns: country | different types (VARCHAR in orders, BIGINT in visits)
      facts: [orders, {base_table: visits, lacks: contry}]; metrics: sales; breakdowns: country | did you mean 'country'?
      base_table: orders; metrics: sales; derived: {name: d, sql: LAG(sales) OVER ()} | define a metric with 'offset'
      base_table: orders; metrics: sales; audits: SUM(sales) > 0 | SUM is an aggregate, and this sees one row at a time
      base_table: orders; metrics: named | write MEASURE(sales)
      base_table: orders; metrics: bare | the column 'amount' stands outside any aggregate
      base_table: orders; metrics: sales; breakdowns: continent | the join 'place' has it
      """)
  void aMistakeIsToldWithTheWayOn(String definition, String message) {
    project.write(
        "metrics/x.yml",
        "metrics: [{name: loose, sql: COUNT(*)}, {name: named, sql: sales / COUNT(*)}, {name: bare, sql: amount / COUNT(*)}]");
    project.write(
        "joins/place.sql", "SELECT base.*, 'Europe' AS continent FROM {{base_table}} AS base");
    view(definition.split("; ", -1));
    assertThat(problems()).contains(message).doesNotContain("ANY_VALUE", "WHERE clause");
  }

  @Test
  void aPlanSaysEachWayOfKeepingOnce() {
    project.write(
        "metrics/shares.yml",
        "metrics: [{name: share, sql: MEASURE(sales) / MEASURE(everywhere)}]");
    project.write(
        "views/v.yml", "{base_table: orders, metrics: [share, everywhere], breakdowns: country}");

    assertThat(project.plan().models().get(0).preview().orElseThrow().metrics())
        .extracting(Kept::how)
        .containsExactly(
            "new data only (also in a total's cell)", "new data only (in a total's cell)");
  }
}
