package dev.accrete.dimension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.conformance.InMemoryTest;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each fact has a number, and the view shows which value it was joined to. */
class AsOfTest extends InMemoryTest {
  private static final String[] CHANGES = {
    "changed,id,tier",
    "2024-03-02 09:00:00,1,red",
    "2024-03-02 15:00:00,1,blue",
    "2024-03-04 00:00:00,1,gold"
  };

  @BeforeEach
  void open() {
    project.configure("timezone: America/New_York\n");
    project.today(LocalDate.parse("2024-03-21"));
    project.source("facts", "time: happened", "ready: always");
    project.source("tiers", "time: changed", "ready: always", "may_shrink: true");
    project.data("tiers", CHANGES);
    project.write("metrics/m.yml", "metrics: [{name: facts_seen, sql: COUNT(*)}]");
    project.write(
        "views/v.yml",
        "base_table: facts\njoins: j\nmetrics: facts_seen\nbreakdowns: [{name: n, all: false}, {name: found, all: false}]");
    join("c.tier", "d", "{{as_of(c)}}");
    dimension("2");
  }

  private void join(String value, String table, String condition) {
    project.write(
        "joins/j.sql",
        "SELECT base.*, "
            + value
            + " AS found FROM {{base_table}} AS base\nLEFT JOIN {{"
            + table
            + "}} AS c ON c.id = base.id AND "
            + condition);
  }

  private void dimension(String type) {
    project.dimension(
        "d",
        "base_table: tiers",
        "input: changes",
        "key: id",
        "columns: tier",
        "deleted: tier = 'none'",
        "type: " + type);
  }

  private void facts(String... times) {
    project.data(
        "facts",
        Stream.concat(
                Stream.of("n,id,happened"),
                IntStream.range(0, times.length).mapToObj(i -> i + ",1," + times[i]))
            .toArray(String[]::new));
  }

  private List<String> found() {
    project.run();
    return project.lines("SELECT n, found FROM {{v}}").stream()
        .map(row -> row.substring(row.indexOf('|') + 1))
        .toList();
  }

  @Test
  void aVersionHoldsFromItsFirstInstantUntilTheNext() {
    facts(
        "2024-03-02 08:59:59",
        "2024-03-02 09:00:00",
        "2024-03-02 14:59:59",
        "2024-03-02 15:00:00",
        "2024-03-09 00:00:00");
    assertThat(found()).containsExactly("NULL", "red", "red", "blue", "gold");
    dimension("2\nnull_end: true");
    assertThat(found()).containsExactly("NULL", "red", "red", "blue", "gold");
  }

  @Test
  void aDateIsItsFirstInstantInTheProjectsZone() {
    project.data(
        "tiers", "changed,id,tier", "2024-03-02T05:00:00Z,1,red", "2024-03-03T05:00:01Z,1,blue");
    facts("2024-03-01", "2024-03-02", "2024-03-03", "2024-03-04");
    assertThat(found()).containsExactly("NULL", "red", "red", "blue");
  }

  @Test
  void versionsByDateBeginAtTheProjectsMidnight() {
    project.data(
        "tiers", "changed,id,tier", "2024-03-02,1,red", "2024-03-11,1,blue", "2024-03-12,1,none");
    facts(
        "2024-03-02T04:59:59Z",
        "2024-03-02T05:00:00Z",
        "2024-03-11T03:59:59Z",
        "2024-03-11T04:00:00Z",
        "2024-03-12T04:00:00Z");
    assertThat(found()).containsExactly("NULL", "red", "red", "blue", "NULL");
  }

  @Test
  void instantsMeetClockTimesAndSourcesInOtherZones() {
    facts("2024-03-02T19:59:59Z", "2024-03-02T20:00:00Z");
    assertThat(found()).containsExactly("red", "blue");
    project.source("tiers", "time: changed", "ready: always", "timezone: America/Los_Angeles");
    assertThat(found()).containsExactly("red", "red");
  }

  @Test
  void timesInNanosecondsMeetAnOpenEnd() {
    project.write(
        "sources/facts.yml",
        "time: happened\nready: always\nsql: SELECT 0 AS n, 1 AS id, CAST('2024-03-05 00:00:00.000000001' AS TIMESTAMP_NS) AS happened");
    assertThat(found()).containsExactly("gold");
    project.write(
        "sources/h.yml",
        "valid: [since, until]\nsql: SELECT 1 AS id, 'old' AS tier, CAST('2024-03-01' AS TIMESTAMP_NS) AS since, CAST(NULL AS TIMESTAMP_NS) AS until");
    join("c.tier", "h", "{{as_of(c)}}");
    assertThat(found()).containsExactly("old");
  }

  @Test
  void aTimeInNanosecondsIsNotRoundedIntoTheNextVersion() {
    project.write(
        "sources/facts.yml",
        "time: happened\nready: always\nsql: SELECT 0 AS n, 1 AS id, CAST('2024-03-04 23:59:59.999999999' AS TIMESTAMP_NS) AS happened");
    project.write(
        "sources/h.yml",
        "valid: [since, until]\nsql: FROM (VALUES (1, 'old', DATE '2024-03-01', DATE '2024-03-05'), (1, 'new', DATE '2024-03-05', NULL)) t(id, tier, since, until)");
    join("c.tier", "h", "{{as_of(c)}}");
    assertThat(found()).containsExactly("old");
  }

  @Test
  void aDailyDimensionGivesTheEndOfTheFactsDay() {
    dimension("daily");
    facts(
        "2024-03-01 23:00:00", "2024-03-02 01:00:00", "2024-03-03 23:59:59", "2024-03-04 00:00:00");
    assertThat(found()).containsExactly("NULL", "blue", "blue", "gold");
  }

  @Test
  void anotherInstantSeesLaterDaysWhenTheyCome() {
    project.data(
        "facts",
        "n,id,happened,paid",
        "0,1,2024-03-01,2024-03-05 10:00:00",
        "1,1,2024-03-01,",
        "2,1,2024-03-03,2024-03-01 10:00:00");
    join("c.tier", "d", "{{as_of(c, base.paid)}}");
    for (String type : List.of("2", "daily")) {
      project.today(LocalDate.parse("2024-03-04"));
      project.data("tiers", CHANGES[0], CHANGES[1], CHANGES[2]);
      dimension(type);
      assertThat(found()).containsExactly("blue", "NULL", "NULL");
      project.today(LocalDate.parse("2024-03-05"));
      project.data("tiers", CHANGES);
      assertThat(found()).containsExactly("gold", "NULL", "NULL");
    }
  }

  @Test
  void aLateChangeReachesTheFactsAfterItAndNoOthers() {
    facts("2024-03-02 16:00:00", "2024-03-03 12:00:00", "2024-03-05 12:00:00");
    project.run();
    project.data(
        "tiers", CHANGES[0], CHANGES[1], CHANGES[2], CHANGES[3], "2024-03-02 18:00:00,1,green");
    assertThat(project.run().models().get(1).daysRead()).isEqualTo(1);
    assertThat(found()).containsExactly("blue", "green", "gold");
  }

  @Test
  void aJoinThatReadsAVersionsEndFollowsIt() {
    facts("2024-03-02 16:00:00");
    for (String value : List.of("c.is_current", "contains(CAST(c AS TEXT), 'true')")) {
      project.data("tiers", CHANGES[0], CHANGES[1], CHANGES[2]);
      join(value, "d", "{{as_of(c)}}");
      assertThat(found()).containsExactly("true");
      project.data("tiers", CHANGES);
      assertThat(found()).containsExactly("false");
    }
  }

  @Test
  void anExistingHistoryIsHalfOpenAndMayEndInNull() {
    project.source("h", "valid: [since, until]");
    project.data("h", "id,tier,since,until", "1,red,2024-03-02,2024-03-04", "1,blue,2024-03-05,");
    join("c.tier", "h", "{{as_of(c)}}");
    facts(
        "2024-03-01 23:59:59", "2024-03-02 00:00:00", "2024-03-04 00:00:00", "2024-03-09 00:00:00");
    assertThat(found()).containsExactly("NULL", "red", "NULL", "blue");
    project.data("h", "id,tier,since,until", "1,red,2024-03-02,2024-03-06", "1,blue,2024-03-04,");
    assertThatThrownBy(project::run).hasMessageContaining("the join j").hasMessageContaining("n=2");
  }

  @Test
  void aCumulativeTableGivesItsLatestSnapshotSoFar() {
    facts("2024-03-02", "2024-03-03", "2024-03-09", "2024-03-10", "2024-03-19", "2024-03-20");
    join("c.snapshot_date", "weeks", "{{as_of(c)}}");
    String weeks =
        "base_table: tiers\nkey: id\nmetrics: facts_seen\ntime_scope: {grain: week, partial: %s}";
    project.write("cumulative/weeks.yml", weeks.formatted(false));
    assertThat(found())
        .containsExactly(
            "NULL", "2024-03-03", "2024-03-03", "2024-03-10", "2024-03-17", "2024-03-17");
    project.write("cumulative/weeks.yml", weeks.formatted(true));
    assertThat(found()).endsWith("2024-03-17", "2024-03-20");
    project.today(project.today().plusDays(1));
    assertThat(found()).endsWith("2024-03-17", "2024-03-17");
  }

  @Test
  void anAliasThatIsUsedTwiceMeansTheNearestTable() {
    project.dimension(
        "days", "base_table: tiers", "input: changes", "key: id", "columns: tier", "type: daily");
    project.write(
        "joins/j.sql",
        """
        WITH exact AS (SELECT base.*, c.tier AS early FROM {{base_table}} AS base LEFT JOIN {{d}} AS c ON c.id = base.id AND {{as_of(c)}})
        SELECT exact.*, early || ' ' || c.tier AS found FROM exact LEFT JOIN {{days}} AS c ON c.id = exact.id AND {{as_of(c)}}
        """);
    facts("2024-03-02 10:00:00");
    assertThat(found()).containsExactly("red blue");
  }

  @Test
  void aTableWithoutHistoryIsRefused() {
    facts("2024-03-02");
    join("c.tier", "tiers", "{{as_of(c)}}");
    assertThatThrownBy(project::run)
        .hasMessageContaining("joins/j.sql:2")
        .hasMessageContaining("as_of")
        .hasMessageContaining("tiers");
  }
}
