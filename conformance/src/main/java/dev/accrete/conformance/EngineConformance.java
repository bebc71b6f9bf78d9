package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.accrete.conformance.plain.Events;
import dev.accrete.conformance.plain.Measures;
import dev.accrete.conformance.plain.Measures.Unfinished;
import dev.accrete.conformance.plain.Moves;
import dev.accrete.conformance.plain.PlainCumulative;
import dev.accrete.conformance.plain.PlainDimension;
import dev.accrete.conformance.plain.PlainFrame;
import dev.accrete.conformance.plain.PlainMetric;
import dev.accrete.conformance.plain.PlainQuestion;
import dev.accrete.conformance.plain.PlainTable;
import dev.accrete.conformance.plain.PlainView;
import dev.accrete.conformance.plain.World;
import dev.accrete.diff.ModelDiff;
import dev.accrete.diff.RunDiff;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.Row;
import dev.accrete.engine.Rows;
import dev.accrete.error.AccreteException;
import dev.accrete.ledger.Ledger;
import dev.accrete.query.Answer;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.run.ModelReport;
import dev.accrete.run.ModelStatus;
import dev.accrete.run.Report;
import dev.accrete.run.Request;
import dev.accrete.run.Runner;
import dev.accrete.run.Workspace;
import dev.accrete.time.DayRange;
import dev.accrete.time.Grain;
import dev.accrete.verify.Discrepancy;
import dev.accrete.verify.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every engine must do. An engine's test extends this class and names its target. The
 * scenarios are few and dense, since a write can take seconds. Each has datasets of its own.
 */
public abstract class EngineConformance {
  // New York's clocks go forward on 10 March, and February has a leap day.
  private static final LocalDate FIRST = LocalDate.of(2024, 2, 26);
  private static final LocalDate LAST = LocalDate.of(2024, 3, 12);
  private static final List<PlainMetric> FEW =
      List.of(PlainMetric.N, PlainMetric.USERS, PlainMetric.TOTAL);

  private final String prefix =
      "t" + Long.toString(ThreadLocalRandom.current().nextLong(1L << 40, 1L << 41), 36) + "_";
  private final Events events = new Events(new Random(7));

  /** The keys of the target in accrete.yml, {@code engine} among them. */
  protected abstract Map<String, String> target();

  /** The behaviours that this engine does not have, each with the reason. */
  protected Map<Behaviour, String> exemptions() {
    return Map.of();
  }

  /** What the names of this test's datasets begin with, so that an engine can drop them. */
  protected final String datasetPrefix() {
    return prefix;
  }

  /** A project on the target. An engine that needs to can set how it is opened. */
  protected TestProject project(Path directory, Map<String, String> target) {
    return new TestProject(directory, target);
  }

  @Test
  public void viewsGrowByADayAndAreRepairedAndVerified(@TempDir Path directory) {
    TestProject project = start(Behaviour.VIEWS, directory);
    World world = world(World.Storage.FILES);
    List<PlainMetric> kept =
        Arrays.stream(PlainMetric.values())
            .filter(metric -> !PlainMetric.WITHOUT_PARTIALS.contains(metric))
            .toList();
    List<PlainView.Cut> cuts =
        List.of(
            PlainView.Cut.of("country"),
            new PlainView.Cut("region", Optional.of("country"), PlainView.Wildcard.WITH));
    world.define(
        new PlainView(
            "daily",
            Measures.daily(kept, "3d", "mtd", "all_time").over("events", "region"),
            cuts,
            Optional.of("region"),
            PlainView.Gaps.LEFT));
    build(project, world, LAST.minusDays(1));

    ModelReport oneMore = build(project, world, LAST).models().get(0);
    assertThat(List.of(oneMore.daysRead(), oneMore.periodsWritten())).containsExactly(1L, 1L);

    world.events().add(events.on(FIRST.minusDays(2)));
    world.events().removeIf(fact -> fact.day().equals(LAST.minusDays(2)));
    world.save(project);
    assertThat(project.verify().get(0).shown())
        .contains(
            new Discrepancy(
                Discrepancy.Kind.MISSING_ROW, "2024-02-24", "country=all, region=all", "", "", ""));
    assertThat(build(project, world, LAST).models().get(0).daysRead()).isEqualTo(1);
    assertVerified(project);
  }

  @Test
  public void weeksBeginOnTheProjectsDayAndANewDefinitionRestates(@TempDir Path directory) {
    TestProject project = start(Behaviour.WEEKS, directory);
    World world = world(World.Storage.TABLES);
    Measures weeks = Measures.daily(FEW, "2w", "1mo").by("week", Unfinished.WRITTEN);
    world.define(PlainView.of("weekly", weeks, "ok"));
    build(project, world, LAST.minusDays(4));
    assertThat(project.lines("SELECT DISTINCT period_start FROM {{weekly}}"))
        .containsExactly("2024-02-25", "2024-03-03");
    build(project, world, LAST);

    world.define(
        new PlainView(
            "weekly",
            weeks,
            List.of(new PlainView.Cut("qty", Optional.empty(), PlainView.Wildcard.WITHOUT)),
            Optional.empty(),
            PlainView.Gaps.FILLED));
    assertThat(build(project, world, LAST).models().get(0).reasons())
        .contains("its definition has changed: its breakdowns, its fill gaps");
  }

  @Test
  public void cellsMoveOverTwoFactsInACalendarOfWeeks(@TempDir Path directory) {
    TestProject project = start(Behaviour.MOVED_CELLS, directory);
    World world = world(World.Storage.FILES);
    PlainFrame earlier =
        new PlainFrame(Optional.of("1w"), Optional.of("1mo"), Optional.empty(), List.of());
    PlainFrame closing =
        new PlainFrame(Optional.empty(), Optional.of("3d"), Optional.of("last"), List.of("ok"));
    List<Measures.Use> uses =
        List.of(
            Measures.Use.of(PlainMetric.USERS)
                .with(new Moves("visits", earlier, PlainFrame.NONE, Optional.empty())),
            Measures.Use.of(PlainMetric.KINDS)
                .with(new Moves("visits", closing, PlainFrame.NONE, Optional.empty())),
            new Measures.Use(PlainMetric.TOTAL, Optional.empty(), Optional.of("2w"))
                .with(new Moves("events", closing, PlainFrame.NONE, Optional.of("1w"))));
    PlainView view =
        PlainView.of(
                "review",
                Measures.daily(FEW).by("week", Unfinished.WRITTEN).with(uses).in("retail"),
                "country",
                "ok")
            .withVisits(List.of("ok"));
    world.define(view);
    build(project, world, LAST.minusDays(1));
    build(project, world, LAST);
    assertVerified(project);
    assertThat(
            project.<List<String>>read(
                workspace -> view.differencesOfAnswer(workspace, world, LAST, List.of("country"))))
        .isEmpty();
  }

  @Test
  public void versionsCountOnEveryDayAtWhoseEndTheyHold(@TempDir Path directory) {
    TestProject project = start(Behaviour.VERSIONS_AS_BASE, directory);
    project.configure("timezone: Pacific/Auckland\n");
    project.source("plans", "valid: [began, ended]", "types: {began: timestamp, ended: timestamp}");
    project.data(
        "plans",
        "price,began,ended",
        "1,2024-03-01 23:59:59,9999-12-31 23:59:59",
        "2,2024-03-02 00:00:00,2024-03-04 00:00:00",
        "4,2024-03-03 08:00:00,2024-03-03 09:00:00",
        "8,2024-03-04 08:00:00,",
        "16,,");
    project.write("metrics/m.yml", "metrics: [{name: revenue, sql: SUM(price)}]");
    project.write("views/v.yml", "base_table: plans\nmetrics: revenue");
    project.run(LocalDate.of(2024, 3, 4));
    assertThat(project.table("v"))
        .containsExactly("2024-03-01|1", "2024-03-02|3", "2024-03-03|3", "2024-03-04|9");
    assertVerified(project);
  }

  @Test
  public void aDiffForetellsARepair(@TempDir Path directory) {
    TestProject project = start(Behaviour.VIEWS, directory);
    World world = world(World.Storage.FILES);
    world.define(PlainView.of("daily", Measures.daily(FEW, "3d"), "country"));
    build(project, world, LAST);
    List<String> before = project.table("daily");
    world.events().add(events.on(FIRST.minusDays(2)));
    world.events().removeIf(fact -> fact.day().equals(LAST.minusDays(2)));
    world.save(project);

    DayRange days = new DayRange(DayRange.MIN, LAST);
    ModelDiff diff =
        project.read(open -> new RunDiff(open, days).of(TestProject.everything())).get(0);

    assertThat(diff.failure()).isEmpty();
    assertThat(project.table("daily")).isEqualTo(before);
    build(project, world, LAST);
    assertThat(diff.table().cellsChanged()).isPositive();
    assertThat(diff.table().added().count() - diff.table().removed().count())
        .isEqualTo(project.table("daily").size() - before.size());
  }

  @Test
  public void anAggregateWithoutStateIsRescanned(@TempDir Path directory) {
    TestProject project = start(Behaviour.RESCANS, directory);
    World world = world(World.Storage.FILES);
    world.define(
        PlainView.of(
            "kinds", Measures.daily(List.of(PlainMetric.TANDEM, PlainMetric.N), "4d"), "city"));
    build(project, world, LAST.minusDays(2));
    world.events().add(events.on(FIRST.plusDays(3)).with("qty", 9L));
    build(project, world, LAST);
  }

  @Test
  public void percentilesOutliveTheirRows(@TempDir Path directory) {
    outliveTheirRows(
        start(Behaviour.PERCENTILES, directory),
        List.of(PlainMetric.MIDDLE, PlainMetric.HEAVY, PlainMetric.BULKY));
  }

  @Test
  public void distinctSumsOutliveTheirRows(@TempDir Path directory) {
    outliveTheirRows(
        start(Behaviour.RETENTION, directory), List.of(PlainMetric.KINDS, PlainMetric.TYPICAL));
  }

  @Test
  public void winningRowsOutliveTheirRows(@TempDir Path directory) {
    outliveTheirRows(start(Behaviour.MAX_BY, directory), List.of(PlainMetric.NEWEST));
  }

  private void outliveTheirRows(TestProject project, List<PlainMetric> metrics) {
    World world = world(World.Storage.FILES);
    world.eventOptions("retention: 5d\nready: always\n");
    PlainView view = PlainView.of("ranks", Measures.daily(metrics, "7d", "all_time"), "country");
    world.define(view);
    build(project, world, LAST.minusDays(1));
    world.keepFrom(LAST.minusDays(4));
    assertThat(build(project, world, LAST).models().get(0).daysRead()).isEqualTo(1);
    PlainQuestion weeks =
        PlainQuestion.of(view, metrics, FIRST, LAST).by("country").per(Grain.WEEK);
    project.read(
        workspace -> {
          assertAnswered(workspace, world, weeks, Answer.Origin.STATE);
          return workspace;
        });
  }

  @Test
  public void anExpiredVersionStillSupersedesAnOlderOne(@TempDir Path directory) {
    TestProject project = start(Behaviour.RETENTION, directory);
    String header = "day,id,version,cents\n";
    project.write("data/1.csv", header + "2024-03-01,1,2,1\n");
    project.write("data/2.csv", header + "2024-03-02,2,1,2\n");
    project.write(
        "sources/raw.yml",
        "file: data/*.csv\ntime: day\nretention: 2d\nunique_key: id\norder_by: version\n");
    project.write("metrics/m.yml", "metrics: [{name: total, sql: SUM(cents)}]");
    project.write("views/v.yml", "base_table: raw\nmetrics: total\n");
    project.run();

    project.delete("data/1.csv");
    project.write("data/3.csv", header + "2024-03-03,1,1,4\n2024-03-03,3,1,8\n");
    project.run();

    assertThat(project.lines("SELECT total FROM {{v}}")).containsExactly("1", "2", "8");
    assertThat(project.verify())
        .extracting(Verdict::outcome)
        .containsExactly(Verdict.Outcome.AGREES);
  }

  @Test
  public void queriesKeysAndTablesCostOnlyTheDaysThatChange(@TempDir Path directory) {
    TestProject project = start(Behaviour.DERIVED_SOURCES, directory);
    String header = "id,happened,kind,cents\n";
    project.write("data/1.csv", header + "1,2024-03-01 09:00:00,a,1\n2,2024-03-01 10:00:00,a,2\n");
    project.write("data/2.csv", header + "3,2024-03-02 09:00:00,b,4\n");
    project.write("data/3.csv", header + "4,2024-03-03 09:00:00,a,8\n");
    project.write("rates.csv", "kind,rate\na,1\nb,1\n");
    project.write("sources/raw.yml", "file: data/*.csv\ntime: happened\nunique_key: id\n");
    project.write("sources/rates.yml", "file: rates.csv\n");
    project.write(
        "sources/rated.yml",
        "time: happened\nsql: SELECT r.happened, r.cents * c.rate AS cents FROM {{raw}} AS r JOIN {{rates}} AS c ON c.kind = r.kind\n");
    project.write(
        "tables/sums.yml",
        "time: day\nby_day: true\nsql: SELECT CAST(happened AS DATE) AS day, SUM(cents) AS cents FROM {{rated}} AS r GROUP BY 1\n");
    project.write("tables/top.yml", "sql: SELECT MAX(cents) AS cents FROM {{sums}} AS s\n");
    project.write(
        "sources/stamped.yml",
        "table: " + prefix + "analytics.sums\ntime: day\nchanged_at: cents\n");
    project.write("metrics/m.yml", "metrics: [{name: total, sql: SUM(cents)}]");
    project.run();
    project.write("views/v.yml", "base_table: stamped\nmetrics: total\n");
    project.run(Request.run(List.of("v"), Optional.empty(), Set.of()));

    project.write("data/4.csv", header + "1,2024-03-04 09:00:00,a,16\n");
    project.write("rates.csv", "kind,rate\na,1\nb,10\n");
    Report report = project.run(Request.run(List.of("top"), Optional.empty(), Set.of()));
    assertThat(report.models().get(0).daysScanned()).isEqualTo(3);
    assertThat(project.table("sums"))
        .containsExactly("2024-03-01|2", "2024-03-02|40", "2024-03-03|8", "2024-03-04|16");
    assertThat(project.table("top")).containsExactly("40");

    // The first day's sum has fallen, against the word of changed_at, and only --recheck sees that.
    assertThat(
            project
                .run(Request.run(List.of("v"), Optional.empty(), Set.of()))
                .models()
                .get(0)
                .daysScanned())
        .isEqualTo(2);
    assertThat(project.table("v")).contains("2024-03-01|3", "2024-03-02|40", "2024-03-04|16");
    project.run(Request.run(List.of("v"), Optional.empty(), Set.of(Request.Option.RECHECK)));
    assertVerified(project);
  }

  @Test
  public void wildcardColumnsSpellValuesAlike(@TempDir Path directory) {
    TestProject project = start(Behaviour.WILDCARD_TEXT, directory);
    project.configure("timezone: America/New_York\n");
    project.write(
        "data/e.csv",
        """
        happened,price,ratio,flag,due,seen
        2024-03-10T04:59:59Z,1.50,2,true,2024-01-02,2024-01-02 03:04:05
        2024-03-11T04:00:00Z,-0.25,0.1,false,,2024-01-02 03:04:05.5
        """);
    project.write(
        "sources/e.yml",
        "file: data/e.csv\ntime: happened\ntypes: {price: 'decimal(9,2)', ratio: double, flag: boolean, due: date, seen: timestamp}");
    project.write(
        "metrics/m.yml", "metrics: [{name: third, sql: SUM(price) / 3, type: 'decimal(9,3)'}]");
    project.write(
        "views/v.yml",
        """
        base_table: e
        metrics: third
        breakdowns: [price, {name: ratio, parent: price}, {name: flag, parent: ratio}, {name: due, parent: flag}, {name: seen, parent: due}]
        derived: [{name: twice, sql: {default: CAST(third * 2000 AS BIGINT), bigquery: CAST(third * 2000 AS INT64)}}]
        """);
    project.run();
    assertThat(
            project.lines(
                "SELECT period_start, price, ratio, flag, due, seen, twice FROM {{v}} WHERE seen <> 'all' OR price = 'all'"))
        .containsExactly(
            "2024-03-09|1.50|2.0|true|2024-01-02|2024-01-02 03:04:05|1000",
            "2024-03-09|all|all|all|all|all|1000",
            "2024-03-11|-0.25|0.1|false|NULL|2024-01-02 03:04:05.5|-166",
            "2024-03-11|all|all|all|all|all|-166");
    assertVerified(project);
  }

  @Test
  public void queriesAreAnsweredFromStateAndFromTheSource(@TempDir Path directory) {
    TestProject project = start(Behaviour.QUERIES, directory);
    World world = world(World.Storage.FILES);
    List<PlainMetric> kept =
        List.of(
            PlainMetric.USERS,
            PlainMetric.BUYERS,
            PlainMetric.TOTAL,
            PlainMetric.MEAN,
            PlainMetric.LOW,
            PlainMetric.KINDS,
            PlainMetric.PER_USER);
    PlainView view =
        PlainView.of("daily", Measures.daily(kept).over("events", "region"), "region", "qty");
    world.define(view);
    LocalDate built = LAST.minusDays(1);
    build(project, world, built);

    // The range begins and ends inside a week, and crosses a month's end and the change of clocks.
    PlainQuestion range = PlainQuestion.of(view, kept, FIRST.plusDays(2), built);
    Map<Answer.Origin, List<PlainQuestion>> questions =
        Map.of(
            Answer.Origin.STATE,
            List.of(
                range,
                range.by("region", "qty"),
                range.by("region").per(Grain.WEEK),
                range
                    .by("region", "qty")
                    .onlyOrNull("qty", 2L)
                    .per(Grain.WEEK)
                    .comparedWithWeeksBefore(1),
                range
                    .per(Grain.MONTH)
                    .where("region = 'south'", fact -> "south".equals(fact.value("region"))),
                range
                    .by("qty")
                    .where("qty > 1", fact -> fact.value("qty") instanceof Long qty && qty > 1),
                range.where("region = 'west'", fact -> false)),
            Answer.Origin.SOURCE,
            List.of(
                range
                    .by("ok")
                    .onlyOrNull("region", "south")
                    .per(Grain.DAY)
                    .comparedWithWeeksBefore(1),
                // A distinct count across values of a breakdown.
                range
                    .per(Grain.MONTH)
                    .where("qty > 1", fact -> fact.value("qty") instanceof Long qty && qty > 1),
                range
                    .by("region")
                    .per(Grain.WEEK)
                    .where("ok", fact -> Boolean.TRUE.equals(fact.value("ok"))),
                PlainQuestion.of(view, List.of(PlainMetric.TANDEM), FIRST, built).by("region"),
                PlainQuestion.of(view, kept, built.minusDays(3), LAST).by("qty").per(Grain.DAY)));
    project.read(
        workspace -> {
          questions.forEach(
              (origin, asked) ->
                  asked.forEach(one -> assertAnswered(workspace, world, one, origin)));
          return workspace;
        });
  }

  @Test
  public void alikeRowsHashedOnceHaveTheFingerprintOfTheirSum(@TempDir Path directory) {
    Relation rows =
        Relation.values(
            List.of("id"),
            IntStream.range(0, 200).mapToObj(i -> List.of(Sql.integer(i % 5))).toList());
    Expr hash = Sql.rowHash(rows.refs());
    Relation sums =
        rows.group(
            rows.col("id"), Sql.sum(hash).as("each"), Sql.hashTimes(hash, Sql.COUNT).as("once"));

    List<Row> found =
        start(Behaviour.LEDGER, directory)
            .read(workspace -> workspace.context().query(sums).rows());

    assertThat(found)
        .hasSize(5)
        .allSatisfy(row -> assertThat(row.integer(2)).isEqualTo(row.integer(1)));
  }

  @Test
  public void cumulativeTablesGrowAreRepairedAndFeedViews(@TempDir Path directory) {
    TestProject project = start(Behaviour.CUMULATIVE_TABLES, directory);
    World world = world(World.Storage.FILES);
    Measures measures =
        Measures.daily(
            List.of(
                PlainMetric.TOTAL,
                PlainMetric.MASS,
                PlainMetric.BULK_CITIES,
                PlainMetric.LAST_LABEL),
            "7d",
            "all_time");
    world.define(
        new PlainCumulative(
            "activity",
            measures,
            List.of("user_id", "country"),
            List.of("label"),
            OptionalInt.of(5),
            OptionalInt.empty(),
            Optional.of("6d")));

    world.define(
        new PlainCumulative(
            "newest",
            Measures.daily(List.of(PlainMetric.TOTAL), "7d"),
            List.of("user_id"),
            List.of(),
            OptionalInt.of(3),
            OptionalInt.of(1),
            Optional.empty()));
    build(project, world, LAST.minusDays(1));
    assertThat(build(project, world, LAST).models().get(0).daysRead()).isEqualTo(1);

    world.events().add(events.on(FIRST.plusDays(2)));
    world.define(
        PlainView.of(
            "growth",
            Measures.daily(List.of(PlainMetric.N, PlainMetric.USERS)).over("activity"),
            "state"));
    build(project, world, LAST);
    assertVerified(project);
  }

  @Test
  public void dimensionsTakeLateRowsAndAreJoinedAsOfATime(@TempDir Path directory) {
    TestProject project = start(Behaviour.DIMENSIONS, directory);
    World world = world(World.Storage.FILES);
    world.define(
        new PlainDimension(
            "history",
            "changes",
            "2",
            List.of("city", "ok"),
            Set.of(PlainDimension.Option.PREVIOUS)));
    world.define(
        new PlainDimension("each_day", "snapshots", "daily", List.of("country"), Set.of()));
    build(project, world, LAST.minusDays(3));

    world
        .events()
        .add(events.on(FIRST.plusDays(4)).with("user_id", 1L).with("city", "Graz").with("qty", 1L));
    world.define(
        PlainView.of(
            "by_past", Measures.daily(List.of(PlainMetric.N)).over("events", "past"), "past"));
    build(project, world, LAST);
    assertVerified(project);
  }

  @Test
  public void capturesOfATableOutliveANewDefinition(@TempDir Path directory) {
    TestProject project = start(Behaviour.CAPTURES, directory);
    World world = world(World.Storage.TABLES);
    LongStream.rangeClosed(1, 3)
        .forEach(user -> world.profiles().add(events.on(FIRST).with("user_id", user)));
    world.define(
        new PlainDimension(
            "people", "current", "2", List.of("city"), Set.of(PlainDimension.Option.NULL_END)));
    project.today(FIRST.plusDays(1));
    world.capture(FIRST);
    build(project, world, FIRST);

    world.profiles().remove(0);
    world.profiles().set(0, world.profiles().get(0).with("city", "Graz"));
    world.define(
        new PlainDimension("people", "current", "3", List.of("city", "country"), Set.of()));
    project.today(LAST.plusDays(1));
    world.capture(LAST);
    build(project, world, LAST);
    assertVerified(project);
  }

  @Test
  public void capturedRowsAreDatedByTheirOwnTimes(@TempDir Path directory) {
    TestProject project = start(Behaviour.CAPTURES, directory);
    project.configure("timezone: America/New_York\n");
    project.write("sources/e.yml", "file: e.csv\ntime: changed\n");
    project.write(
        "dimensions/d.yml",
        "base_table: e\ninput: current\nkey: id\ncolumns: tier\nnull_end: true\n");
    project.write(
        "e.csv",
        "id,tier,changed\n1,red,2024-03-01T15:00:00Z\n2,red,\n3,red,2024-03-10T06:00:00Z\n4,red,2024-03-02T15:00:00Z\n");
    project.today(LocalDate.of(2024, 3, 10));
    project.run();
    project.write(
        "e.csv",
        "id,tier,changed\n1,blue,2024-03-05T15:00:00Z\n2,blue,\n3,blue,2024-03-10T06:00:00Z\n");
    project.today(LocalDate.of(2024, 3, 11));
    project.run();
    assertThat(project.lines("SELECT id, tier, valid_from, valid_to FROM {{d}}"))
        .containsExactly(
            "1|blue|2024-03-05 10:00:00-05:00|NULL",
            "1|red|2024-03-01 10:00:00-05:00|2024-03-05 10:00:00-05:00",
            "2|blue|2024-03-10 00:00:00-05:00|NULL",
            "2|red|2024-03-09 00:00:00-05:00|2024-03-10 00:00:00-05:00",
            "3|blue|2024-03-10 01:00:00.000001-05:00|NULL",
            "3|red|2024-03-10 01:00:00-05:00|2024-03-10 01:00:00.000001-05:00",
            "4|red|2024-03-02 10:00:00-05:00|2024-03-10 00:00:00-05:00");
    assertVerified(project);
  }

  @Test
  public void lostDaysStopARunUntilRetentionKeepsThemCounting(@TempDir Path directory) {
    TestProject project = start(Behaviour.RETENTION, directory);
    World world = world(World.Storage.FILES);
    world.define(PlainView.of("totals", Measures.daily(FEW, "2d", "all_time"), "country"));
    build(project, world, LAST.minusDays(1));

    world.keepFrom(LAST.minusDays(4));
    world.save(project);
    assertThat(project.attempt(TestProject.everything()).models().get(0).failure().orElseThrow())
        .hasMessageContainingAll("retention", "--allow-loss");

    world.eventOptions("retention: 5d\n");
    build(project, world, LAST);
    assertThat(assertVerified(project).get(0).notes())
        .singleElement()
        .asString()
        .contains("through 2024-03-08 out of reach", "all_time on all days");
  }

  @Test
  public void aRunThatIsCutBetweenWritesIsFinishedByTheNext(@TempDir Path directory) {
    TestProject project = start(Behaviour.RECOVERY, directory);
    World world = world(World.Storage.FILES);
    world.define(PlainView.of("totals", Measures.daily(FEW, "3d", "all_time"), "country"));
    build(project, world, LAST.minusDays(2));

    world.events().add(events.on(FIRST.plusDays(1)));
    world.save(project);
    Request request = Request.run(List.of(), Optional.of(LAST), Set.of());
    // The writes that upload the changed file are not the run's own.
    project.open(
        EngineSettings.Access.WRITE,
        engine -> engine,
        workspace -> workspace.input("events").rowCounts());
    for (int writes : List.of(2, 5)) {
      Consumer<FaultyEngine.Moment> cut =
          FaultyEngine.crashAt(writes, Set.of(FaultyEngine.Moment.AFTER_WRITE));
      assertThatThrownBy(
              () ->
                  project.open(
                      EngineSettings.Access.WRITE,
                      engine -> new FaultyEngine(engine, FaultyEngine.Commits.SINGLY, cut),
                      workspace -> new Runner(workspace).run(request)))
          .isInstanceOf(FaultyEngine.Crash.class);
    }
    build(project, world, LAST);
  }

  @Test
  public void theLedgerTellsWhatIsBuiltAndGuardsTheWarehouse(@TempDir Path directory) {
    TestProject project = start(Behaviour.LEDGER, directory);
    World world = world(World.Storage.TABLES);
    world.define(PlainView.of("totals", Measures.daily(List.of(PlainMetric.N))));
    project.today(LAST.plusDays(1));
    build(project, world, LAST);
    assertThat(project.run().models().get(0).outcome()).isEqualTo(ModelReport.Outcome.UP_TO_DATE);
    ModelStatus status =
        project.read(workspace -> ModelStatus.of(workspace, workspace.model("totals")));
    assertThat(status.builtThrough()).contains(LAST);
    assertThat(status.runs()).hasSize(1);

    project.write(
        "views/thief.yml", "base_table: events\nmetrics: n\ndataset: raw\ntable: events\n");
    assertThat(
            project
                .attempt(Request.run(List.of("thief"), Optional.empty(), Set.of()))
                .models()
                .get(0)
                .failure()
                .orElseThrow())
        .hasMessageContaining("Accrete did not make it");

    project.tamper(
        workspace ->
            workspace
                .context()
                .ledger()
                .commit(
                    List.of(), "accrete", Map.of("format", Integer.toString(Ledger.FORMAT + 1))));
    assertThatThrownBy(project::run)
        .isInstanceOf(AccreteException.class)
        .hasMessageContainingAll("from a newer Accrete", "Nothing was changed");
  }

  @Test
  public void executedSqlIsAsPlannedAndAsRecorded(@TempDir Path directory) throws IOException {
    TestProject project = start(Behaviour.GOLDEN_SQL, directory);
    World world = world(World.Storage.TABLES);
    world.define(
        PlainView.of(
            "daily",
            Measures.daily(List.of(PlainMetric.TOTAL, PlainMetric.USERS, PlainMetric.LOW), "7d")
                .over("events", "region"),
            "region"));
    world.define(
        new PlainCumulative(
            "activity",
            Measures.daily(List.of(PlainMetric.N), "7d"),
            List.of("user_id"),
            List.of(),
            OptionalInt.of(3),
            OptionalInt.empty(),
            Optional.empty()));
    world.define(new PlainDimension("history", "changes", "2", List.of("city"), Set.of()));
    project.today(LAST.plusDays(1));
    world.save(project);
    GoldenSql golden = new GoldenSql(project);
    golden.run("A backfill", LAST.minusDays(1));
    golden.run("One more day", LAST);
    world.events().add(events.on(LAST.minusDays(3)));
    world.save(project);
    golden.run("A repair", LAST);
    golden.compare(prefix, Path.of("src/test/resources/golden", project.engineName() + ".sql"));
  }

  private TestProject start(Behaviour behaviour, Path directory) {
    String reason = exemptions().get(behaviour);
    if (reason != null) {
      assertThat(reason).as("the reason for not having " + behaviour).isNotBlank();
      abort(reason);
    }
    Map<String, String> target = new HashMap<>(target());
    target.put("dataset_prefix", prefix);
    return project(directory, target);
  }

  private World world(World.Storage storage) {
    World world = new World(ZoneId.of("America/New_York"), DayOfWeek.SUNDAY, storage);
    world.events().addAll(events.between(FIRST, LAST, 40));
    return world;
  }

  /** Runs through a day, and compares every table with the plain one. */
  private static Report build(TestProject project, World world, LocalDate through) {
    world.save(project);
    Report report = project.run(through);
    assertThat(report.models())
        .allSatisfy(model -> assertThat(model.builtThrough()).contains(through));
    assertThat(world.differences(project, through)).isEmpty();
    return report;
  }

  private static void assertAnswered(
      Workspace workspace, World world, PlainQuestion asked, Answer.Origin origin) {
    Answer answer = Answer.to(workspace, asked.question());
    Rows rows = new Rows();
    answer.fetch(workspace, rows);
    PlainTable expected = asked.answer(world);
    assertThat(expected.rows()).as("%s", asked.question()).isNotEmpty();
    assertThat(answer.origin()).as("%s", asked.question()).isEqualTo(origin);
    assertThat(PlainTable.of(expected.identity(), rows).differences(expected))
        .as("%s", asked.question())
        .isEmpty();
  }

  private static List<Verdict> assertVerified(TestProject project) {
    List<Verdict> verdicts = project.verify();
    for (Verdict verdict : verdicts) {
      assertThat(verdict.shown()).isEmpty();
      assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.AGREES);
      assertThat(verdict.rows()).isPositive();
    }
    return verdicts;
  }
}
