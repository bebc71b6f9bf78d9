package dev.accrete.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.Engine;
import dev.accrete.engine.Write;
import dev.accrete.error.Reporter;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.run.ModelReport;
import dev.accrete.sql.TableName;
import dev.accrete.time.DaySet;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ProjectTest extends OnServer {
  @Test
  void ratiosAndAveragesOfIntegersKeepTheirFractions() {
    orders();
    project.write(
        "metrics/more.yml",
        "metrics: [{name: ratio, sql: MEASURE(total) / COUNT(*), type: double}, {name: mean, sql: AVG(amount), type: double}, {name: halves, sql: SUM(amount / 2)}]");
    view(
        "v",
        "metrics: [ratio, mean, halves, n]",
        "derived: [{name: quarter, sql: CAST(n / 4 AS float8)}]");
    project.run(LAST);
    assertThat(
            lines(
                "SELECT ratio, mean, halves, quarter FROM $analytics.v WHERE period_start = '2024-03-01'"))
        .containsExactly("1.5|1.5|1|0.5");
    assertVerified();
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "-Infinity"})
  void aNumericThatWouldSpoilEveryLaterWindowStopsTheRun(String number) {
    orders();
    sql("ALTER TABLE $raw.orders ALTER amount TYPE numeric");
    sql("UPDATE $raw.orders SET amount = '" + number + "' WHERE amount = 1");
    view("v", "metrics: total", "windows: 2d");
    assertThatThrownBy(() -> project.run(LAST)).hasMessageContaining(number + " in a sum");
  }

  @Test
  void weeksAndQuartersBefore1970AreCountedDownwards() {
    orders();
    sql("UPDATE $raw.orders SET day = day - 19790");
    project.write("sources/orders.yml", project.text("sources/orders.yml") + "ready: always");
    view("weekly", "metrics: total", "time_scope: {grain: week}");
    view("quarterly", "metrics: total", "time_scope: {grain: quarter}");
    project.run(LocalDate.of(1970, 1, 1));
    assertThat(lines("SELECT period_start, total FROM $analytics.weekly"))
        .containsExactly("1969-12-22|15");
    assertThat(lines("SELECT period_start, total FROM $analytics.quarterly"))
        .containsExactly("1969-10-01|15");
  }

  @Test
  void modelsWhoseLongNamesDifferAtTheEndHaveStateOfTheirOwn() {
    orders();
    String stem = "x".repeat(62);
    view(stem + "a", "metrics: buyers", "windows: 3d", "breakdowns: shop");
    view(stem + "b", "metrics: buyers", "windows: 2d");
    project.run(LAST.minusDays(1));
    assertThat(project.run(LAST).models())
        .extracting(ModelReport::daysRead)
        .containsExactly(1L, 1L);
    view(stem + "b", "metrics: [n, buyers]", "windows: 2d");
    project.run(LAST);
    assertVerified();
  }

  @Test
  void namesThatWouldBeCutOffAreRefused() {
    orders();
    view("y".repeat(64), "metrics: n");
    assertThatThrownBy(() -> project.run(LAST)).hasMessageContaining("longer than the 63 bytes");
    project.delete("views/" + "y".repeat(64) + ".yml");
    view("v", "metrics: [{name: n, as: " + "z".repeat(61) + "}]", "windows: 7d");
    assertThatThrownBy(() -> project.run(LAST)).hasMessageContaining("longer than the 63 bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE $raw.orders SET amount = -amount WHERE amount = 4",
        "DELETE FROM $raw.orders WHERE amount = 1",
        "ALTER TABLE $raw.orders DROP amount, ADD amount int DEFAULT 5",
        "TRUNCATE $raw.orders; INSERT INTO $raw.orders SELECT DATE '2024-03-01' + d, 'x', 1, 1 FROM unnest(ARRAY[0, 0, 1, 2]) AS d",
        "CREATE TABLE $raw.more () INHERITS ($raw.orders); INSERT INTO $raw.more VALUES ('2024-03-02', 'x', 1, 7)"
      })
  void aChangeOfASourceIsFound(String change) {
    orders();
    view("v", "metrics: total", "breakdowns: shop");
    project.run(LAST);
    sql(change);
    assertThat(project.run(LAST).models().get(0).daysRead()).isPositive();
    assertVerified();
  }

  @Test
  void rowVersionsTellWhichDaysOfATableHaveChanged() {
    orders();
    ChangeTokens before = project.read(workspace -> workspace.input("orders").tokens());
    sql("UPDATE $raw.orders SET amount = 5 WHERE amount = 4");
    ChangeTokens after = project.read(workspace -> workspace.input("orders").tokens());
    assertThat(before.differences(after))
        .isEqualTo(DaySet.between(LAST.minusDays(1), LAST.minusDays(1)));
  }

  @Test
  void lateSparesTheScanOfAllVersions() {
    orders();
    project.write("sources/orders.yml", named("table: $raw.orders\ntime: day\nlate: 1d\n"));
    view("v", "metrics: total");
    project.run(LAST);
    sql("UPDATE $raw.orders SET amount = 9 WHERE amount = 8");
    assertThat(project.read(workspace -> workspace.input("orders").tokens()).isKnown()).isFalse();
    assertThat(project.run(LAST).models().get(0).daysRead()).isOne();
    assertThat(lines("SELECT SUM(total) FROM $analytics.v")).containsExactly("16");
  }

  @Test
  void aViewAndARenamedLabelAreFollowed() {
    orders();
    sql(
        "CREATE TYPE $raw.place AS ENUM ('north', 'south'); ALTER TABLE $raw.orders ALTER shop TYPE $raw.place USING shop::$raw.place");
    sql("CREATE VIEW $raw.seen AS SELECT * FROM $raw.orders");
    project.write("sources/seen.yml", named("table: $raw.seen\ntime: day\n"));
    project.write("views/of_view.yml", "base_table: seen\nmetrics: total\nbreakdowns: shop");
    view("v", "metrics: total", "breakdowns: shop");
    project.run(LAST);
    sql("ALTER TYPE $raw.place RENAME VALUE 'north' TO 'polar'");
    project.run(LAST);
    assertThat(lines("SELECT shop FROM $analytics.v INTERSECT SELECT shop FROM $analytics.of_view"))
        .contains("polar")
        .doesNotContain("north");
    assertVerified();
  }

  @Test
  void keysAndAttributesOfPostgresOwnTypes() {
    orders();
    sql(
        """
        ALTER TABLE $raw.orders ADD id uuid, ADD tags text[], ADD paid boolean, ADD code char(4), ADD extra jsonb;
        UPDATE $raw.orders SET id = md5(buyer::text)::uuid, paid = amount > 2, code = 'a', extra = to_jsonb(amount),
          tags = CASE amount WHEN 4 THEN '{}' WHEN 2 THEN ARRAY['a', 'b c'] END
        """);
    project.write(
        "metrics/more.yml",
        "metrics: [{name: ids, sql: COUNT(DISTINCT id)}, {name: all_paid, sql: bool_and(paid)}]");
    view("v", "metrics: [ids, all_paid]", "windows: [2d, all_time]", "breakdowns: [tags, code]");
    project.write(
        "cumulative/c.yml",
        "base_table: orders\nkey: id\nmetrics: total\ncarry: [paid, tags, extra]\n");
    project.dimension(
        "d", "base_table: orders", "input: changes", "key: id", "columns: [tags, paid]");
    project.run(LAST.minusDays(2));
    assertThat(project.run(LAST).models()).extracting(ModelReport::daysRead).containsOnly(2L);
    assertThat(lines("SELECT tags FROM $analytics.d WHERE id = md5('1')::uuid"))
        .containsExactly("[]", "null");
    assertThat(lines("SELECT DISTINCT tags FROM $analytics.c WHERE id = md5('2')::uuid"))
        .containsExactly("[a, b c]");
    assertVerified();
  }

  @Test
  void aCollationThatIgnoresCaseMakesOneGroup() {
    orders();
    sql(
        """
        CREATE COLLATION $raw.loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        ALTER TABLE $raw.orders ALTER shop TYPE text COLLATE $raw.loose;
        UPDATE $raw.orders SET shop = 'NORTH' WHERE shop = 'south'
        """);
    view("v", "metrics: total", "windows: all_time", "breakdowns: shop");
    project.run(LAST.minusDays(2));
    project.run(LAST);
    assertThat(
            lines(
                "SELECT total_all_time FROM $analytics.v WHERE period_start = '2024-03-03' AND lower(shop) = 'north'"))
        .containsExactly("7");
    assertVerified();
  }

  @Test
  void aChangedFunctionRestatesTheModelsThatCallIt() {
    orders();
    sql("CREATE FUNCTION $raw.taxed(x int) RETURNS int RETURN x * 2");
    project.write(
        "metrics/more.yml", named("metrics: [{name: gross, sql: SUM($raw.taxed(amount))}]"));
    view("v", "metrics: gross");
    project.run(LAST);
    sql("CREATE OR REPLACE FUNCTION $raw.taxed(x int) RETURNS int RETURN x * 3");
    project.run(LAST);
    assertThat(lines("SELECT SUM(gross) FROM $analytics.v")).containsExactly("45");
  }

  @Test
  void textsOfAFileArriveAsTheyAre() {
    project.source("notes", "time: day");
    project.data(
        "notes",
        "day,Note",
        "2024-03-01,\\.",
        "2024-03-01,\"a \"\"b\"\",\nc\"",
        "2024-03-01,\\N",
        "2024-03-01,größe's",
        "2024-03-01,");
    assertThat(project.lines("SELECT NOTE FROM {{notes}}"))
        .containsExactly("NULL", "\\.", "\\N", "a \"b\",\nc", "größe's");
  }

  @Test
  void headersAreFoundAsSqlWritesThem() {
    project.source("sales", "time: day");
    project.data("sales", "Day,Größe,UserId,Net Amount", "2024-03-01,1,2,4");
    assertThat(project.lines("SELECT Größe + UserId + userid + \"Net Amount\" FROM {{sales}}"))
        .containsExactly("9");
  }

  @Test
  void aRoleNeedsOnlyItsOwnSchemasAndTheSource(@TempDir Path directory) {
    sql(
        "CREATE ROLE $builder LOGIN; CREATE SCHEMA $analytics AUTHORIZATION $builder; CREATE SCHEMA $_accrete AUTHORIZATION $builder");
    project =
        project(
            directory, Map.of("url", TestServer.url().replace("postgres@", prefix + "builder@")));
    orders();
    sql("GRANT USAGE ON SCHEMA $raw TO $builder; GRANT SELECT ON $raw.orders TO $builder");
    view("v", "metrics: total");
    project.run(LAST);
    view("v", "metrics: [n, total]");
    project.run(LAST);
    assertVerified();
  }

  @Test
  void readingCannotWrite() {
    orders();
    assertThatThrownBy(() -> project.lines("DELETE FROM {{orders}}"))
        .hasMessageContaining("read-only");
  }

  @Test
  void aFailedCommitLeavesNoneOfItsWrites() {
    orders();
    TableName orders = new TableName(prefix + "raw", "orders");
    assertThatThrownBy(
            () ->
                project.tamper(
                    workspace ->
                        workspace
                            .context()
                            .engine()
                            .commit(
                                List.of(
                                    new Write.Delete(orders, "TRUE"),
                                    new Write.Append(orders, "SELECT CAST('x' AS date)")))))
        .hasMessageContaining("invalid input syntax");
    assertThat(lines("SELECT COUNT(*) FROM $raw.orders")).containsExactly("4");
  }

  @Test
  void aLeaseExcludesOnlyItsModelAndEndsWithItsSession() {
    project.tamper(
        holder -> {
          holder.context().engine().lock("a", Duration.ZERO, Reporter.SILENT);
          project.tamper(
              other -> {
                Engine engine = other.context().engine();
                engine.lock("b", Duration.ZERO, Reporter.SILENT).close();
                assertThatThrownBy(() -> engine.lock("a", Duration.ZERO, Reporter.SILENT))
                    .hasMessageContaining("another run of a");
              });
        });
    project.tamper(
        next -> next.context().engine().lock("a", Duration.ofMinutes(1), Reporter.SILENT).close());
  }
}
