package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.Row;
import dev.accrete.engine.Rows;
import dev.accrete.query.Answer;
import dev.accrete.query.Question;
import dev.accrete.sql.Column;
import dev.accrete.time.Grain;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Questions that leave the model or the days open, or ask for more than plain metrics. */
class AskingTest extends SmallShop {
  private static final String BREAKDOWNS = "breakdowns: [country, {name: city, parent: country}]\n";

  @BeforeEach
  void build() {
    metrics("total", "SUM(amount)", "users", "COUNT(DISTINCT user_id)", "middle", "median(amount)");
    view(BREAKDOWNS + "windows: [2d, all_time]\n");
    run();
  }

  @Test
  void theModelAndTheDaysNeedNotBeNamed() {
    project.write("views/same.yml", "base_table: e\nmetrics: total\n");
    assertThat(ask(of("total"))).containsExactly("STATE", "total", "22");
    assertThat(ask(of("users").between(day(2), null))).containsExactly("STATE", "users", "3");
    assertThatThrownBy(() -> ask(of("total").between(day(9), null)))
        .hasMessageContaining("v is built for 2024-03-01 to 2024-03-03");
    assertThatThrownBy(() -> ask(of("total").in("same")))
        .hasMessageContaining("same has no built days");
    assertThatThrownBy(() -> ask(of("totl_2d"))).hasMessageContaining("did you mean 'total_2d'");
  }

  @Test
  void modelsThatCouldDisagreeAreNotChosenBetween() {
    project.write("views/abroad.yml", "base_table: e\nmetrics: total\nfilters: country <> 'DE'\n");
    assertThatThrownBy(() -> ask(of("total")))
        .hasMessageContainingAll(
            "count different rows", "abroad: e, where country <> 'DE'", "v: e");
    assertThat(ask(of("total").by(List.of("country")))).endsWith("DE|20", "FR|2");

    project.write(
        "views/abroad.yml",
        "base_table: e\nmetrics: [total, {name: users, window: 1d, as: users_2d}]\nbreakdowns: {name: country, sql: city}\n");
    for (Question question :
        List.of(
            of("users_2d"),
            of("total").by(List.of("country")),
            of("total").only("country", "DE"))) {
      assertThatThrownBy(() -> ask(question)).hasMessageContaining("differently");
    }
  }

  @Test
  void theLabelOfTotalsIsNoValueToFilterBy() {
    assertThatThrownBy(() -> ask(of("total").only("country", "all")))
        .hasMessageContaining("'all' labels the total over country");
  }

  @Test
  void daysBeforeAllRowsAreWarnedOf() {
    assertThat(
            project.<List<String>>read(
                workspace -> Answer.to(workspace, of("total").comparedWith("1y")).warnings()))
        .singleElement()
        .asString()
        .startsWith("v has no rows before 2024-03-01");
    assertThat(
            project.<List<String>>read(
                workspace -> Answer.to(workspace, of("total").comparedWith("1d")).warnings()))
        .isEmpty();
  }

  @Test
  void aValueThatNoRowHasIsWarnedOf() {
    String none = "no row of 2024-03-01 to 2024-03-03 has ";
    assertThat(warnings(of("total").only("user_id", "1").only("user_id", "9")))
        .containsExactly(none + "'9' as its user_id");

    List.of("data/1.csv", "data/2.csv", "data/3.csv").forEach(project::delete);
    Question misspelt = of("total").only("country", "DE").only("country", "fr");
    assertThat(ask(misspelt)).containsExactly("STATE", "total", "20");
    assertThat(warnings(misspelt)).containsExactly(none + "'fr' as its country");
    assertThat(warnings(misspelt.per(Grain.DAY))).containsExactly(none + "'fr' as its country");
    assertThat(warnings(of("total").only("country", "DE").only("city", "Nice"))).isEmpty();
    assertThat(warnings(of("total").only("city", null))).isEmpty();
  }

  private List<String> warnings(Question question) {
    return project.read(workspace -> Answer.to(workspace, question).warnings());
  }

  @Test
  void aColumnThatIsNoBreakdownComesFromTheSource() {
    Question question = of("total").by(List.of("user_id"));
    assertThat(ask(question)).containsExactly("SOURCE", "user_id|total", "1|18", "2|4", "3|");
    assertThat(project.<String>read(workspace -> Answer.to(workspace, question).reason()))
        .isEqualTo("user_id is no breakdown of v");
  }

  @Test
  void aWindowEndsOnTheLastDayOfEachRow() {
    Question days =
        of("total,total_2d,users_2d,users_all_time").per(Grain.DAY).by(List.of("country"));
    List<String> rows =
        List.of(
            "2024-03-02|DE|4|14|2|2",
            "2024-03-02|FR||2|1|1",
            "2024-03-03|DE|6|10|2|2",
            "2024-03-03|FR|||1|2");
    assertThat(ask(days.between(day(2), null)))
        .startsWith("STATE")
        .containsSequence(rows)
        .hasSize(6);
    assertThat(ask(days.between(day(2), null).where("note <> ''")))
        .startsWith("SOURCE")
        .containsSequence(rows)
        .hasSize(6);
    assertThat(ask(of("middle_2d,total_2d").per(Grain.MONTH))).endsWith("2024-03-01|5.0|10");
  }

  @Test
  void aWindowsColumnIsKnownByItsName() {
    project.write(
        "views/v.yml",
        "base_table: e\nmetrics: [{name: users, window: 2d, as: lately}, {name: total, window: 1d}]\n");
    run();
    assertThat(ask(of("lately,users,total,total_1d").between(day(2), day(2)))).endsWith("2|1|4|4");
    assertThat(ask(of("total,total_1d"))).endsWith("22|6");
  }

  @Test
  void derivedColumnsAreComputedFromTheAnswersValues() {
    view(
        BREAKDOWNS
            + """
            windows: 2d
            derived:
              - {name: share, sql: total / total_2d}
              - {name: label, sql: "country || ' ' || (share * 100)::INTEGER"}
              - {name: late, sql: period_start > DATE '2024-03-02'}
            """);
    run();
    assertThat(
            ask(
                of("label")
                    .by(List.of("country"))
                    .only("country", "DE")
                    .between(day(3), day(3))
                    .comparedWith("1d")))
        .containsExactly("STATE", "country|label|label_prior", "DE|DE 60|DE 29");
    assertThatThrownBy(() -> ask(of("label"))).hasMessageContaining("needs --by country");
    assertThatThrownBy(() -> ask(of("late"))).hasMessageContaining("only the table of v has");
  }

  @Test
  void aComparisonKeepsGroupsThatOnlyOneSideHas() {
    assertThat(
            ask(of("users,total").by(List.of("city")).between(day(3), day(3)).comparedWith("1d")))
        .containsExactly(
            "STATE",
            "city|users|users_prior|total|total_prior",
            "Bonn|1|0|6|",
            "Kiel|0|1||4",
            "Nice|1|0||");
    assertThat(ask(of("total_2d").per(Grain.DAY).between(day(3), day(3)).comparedWith("1d")))
        .endsWith("2024-03-03|10|16");
    assertThatThrownBy(() -> ask(of("total").per(Grain.WEEK).comparedWith("1y")))
        .hasMessageContaining("52w");
    assertThatThrownBy(() -> of("total").comparedWith("1m")).hasMessageContaining("1mo");
  }

  @Test
  void wholeMonthsMeetWholeMonthsAndTheLastDaysMeetTheLastDay() {
    project.write(
        "data/0.csv",
        HEADER
            + "2024-01-31,DE,Bonn,1,100,\n2024-02-29,DE,Bonn,1,1000,\n2024-03-31,DE,Bonn,1,1,\n");
    run();
    Question question = of("total").comparedWith("1mo");
    assertThat(ask(question.between(LocalDate.of(2024, 2, 1), null).per(Grain.MONTH)))
        .endsWith("2024-02-01|1000|100", "2024-03-01|23|1000");
    assertThat(ask(question.between(day(29), null).per(Grain.DAY)))
        .endsWith("2024-03-29||1000", "2024-03-30||1000", "2024-03-31|1|1000");
    assertThat(ask(question.between(null, day(15)).per(Grain.MONTH))).endsWith("2024-03-01|22|");
  }

  @Test
  void aCollatedGroupMeetsItselfUnderAnotherSpelling() {
    project.write("data/4.csv", HEADER + "2024-03-04,DE,BONN,1,7,\n");
    view("breakdowns: {name: town, sql: city COLLATE NOCASE}\n");
    run();
    Question question =
        of("total")
            .by(List.of("town"))
            .only("town", "bonn")
            .between(day(4), day(4))
            .comparedWith("1d");
    assertThat(ask(question)).containsExactly("STATE", "town|total|total_prior", "Bonn|7|6");
    assertThat(ask(question.where("amount > 0")))
        .containsExactly("SOURCE", "town|total|total_prior", "BONN|7|6");
  }

  @Test
  void filtersTakeValuesOfTheColumnsType() {
    Question total = of("total");
    assertThat(ask(total.only("city", "Bonn").only("CITY", "Nice").only("country", "DE")))
        .containsExactly("STATE", "total", "16");
    assertThat(ask(total.only("city", "Bonn') OR ('a' = 'a"))).endsWith("");
    assertThat(ask(total.only("amount", "10.0").only("amount", "3.9"))).endsWith("10");
    assertThat(ask(total.only("day", "2024-03-01").where("amount = 2 OR amount = 4")))
        .endsWith("2");
    assertThat(ask(of("users").only("amount", null))).endsWith("1");
    assertThatThrownBy(() -> ask(total.only("amount", "1 OR TRUE")))
        .hasMessage("a value of amount is a number, not '1 OR TRUE'");
  }

  @Test
  void rowsAreSortedWithNullLastAndTiesInTheOrderOfTheirGroups() {
    Question cities = of("total,users").by(List.of("city")).between(day(2), null);
    assertThat(ask(cities.orderedBy(List.of("total DESC"))))
        .endsWith("Bonn|6|1", "Kiel|4|1", "Nice||1");
    assertThat(ask(cities.orderedBy(List.of("users desc")).first(1)))
        .endsWith("city|total|users", "Bonn|6|1");
    assertThatThrownBy(() -> ask(cities.orderedBy(List.of("middle"))))
        .hasMessageContaining("the answer has city, total, users");
  }

  private static Question of(String metrics) {
    return Question.of(List.of(metrics.split(",", -1)));
  }

  private static LocalDate day(int ofMarch) {
    return LocalDate.of(2024, 3, ofMarch);
  }

  /** What answered, the headings, and then the rows in their order. */
  private List<String> ask(Question question) {
    return project.read(
        workspace -> {
          Answer answer = Answer.to(workspace, question);
          Rows rows = new Rows();
          answer.fetch(workspace, rows);
          List<String> lines =
              new ArrayList<>(
                  List.of(answer.origin().name(), String.join("|", Column.names(rows.columns()))));
          for (Row row : rows.rows()) {
            lines.add(
                IntStream.range(0, row.values().size())
                    .mapToObj(row::text)
                    .collect(Collectors.joining("|")));
          }
          return lines;
        });
  }
}
