package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.RowSink;
import dev.accrete.run.ModelReport;
import dev.accrete.run.Request;
import dev.accrete.run.Runner;
import dev.accrete.verify.Verdict;
import java.lang.reflect.Proxy;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the models of one run share. */
class ManyModelsTest extends March {
  private static final String JOINED = "base_table: e\njoins: region\nwindows: 2d\n";

  @BeforeEach
  void threeViewsOfTheSameRows() {
    days(1, 3, 2);
    project.write("regions.csv", "country,region,rate\nDE,north,2\n");
    project.write("sources/regions.yml", "file: regions.csv\n");
    project.write(
        "joins/region.sql",
        "SELECT b.*, r.region, r.rate FROM {{base_table}} b LEFT JOIN {{regions}} r ON r.country = b.country");
    project.write("views/v.yml", JOINED + "metrics: total\nbreakdowns: region\n");
    project.write("views/w.yml", JOINED + "metrics: [users, middle]\n");
    project.write("cumulative/c.yml", JOINED + "key: user_id\nmetrics: n\ncarry: rate\n");
  }

  private List<String> statements() {
    ExecutedSql executed = new ExecutedSql();
    project.open(
        EngineSettings.Access.WRITE,
        executed::overhear,
        workspace -> new Runner(workspace).run(TestProject.everything()));
    return executed.statements();
  }

  private void assertVerified() {
    assertThat(project.verify()).extracting(Verdict::outcome).containsOnly(Verdict.Outcome.AGREES);
  }

  @Test
  void aNewDayIsCheckedAndReadOnce() {
    run();
    days(4, 4, 3);
    assertThat(statements())
        .filteredOn(sql -> sql.contains("-- Join region") && sql.contains("for 2024-03-04"))
        .hasSize(2);
    assertThat(column("total_2d")).contains("50");
    assertVerified();
  }

  @Test
  void modelsThatLackOtherDaysEachGetTheirOwn() {
    project.run(Request.run(List.of("v"), Optional.of(LocalDate.of(2024, 3, 2)), Set.of()));
    run();
    day(2, "7,DE,1\n");
    project.write("views/x.yml", JOINED + "metrics: mean\nbreakdowns: country\n");
    run();
    assertVerified();
  }

  @Test
  void oneThatFailsLeavesTheRowsToTheOthers() {
    project.write("cumulative/c.yml", JOINED + "key: user_id\nmetrics: n\naudits: n < 3\n");
    project.write("views/a.yml", JOINED + "metrics: n\naudits: n < 3\n");
    run();
    days(4, 4, 3);
    project.write("views/z.yml", JOINED + "metrics: n\nbreakdowns: nonesuch\n");
    assertThat(project.attempt(TestProject.everything()).models())
        .filteredOn(model -> model.outcome() == ModelReport.Outcome.BUILT)
        .extracting(ModelReport::name)
        .containsExactlyInAnyOrder("v", "w");
    assertThat(column("total_2d")).contains("50");
  }

  @Test
  void aJoinThatRepeatsRowsStopsEveryOne() {
    project.write("regions.csv", "country,region,rate\nDE,north,2\nDE,south,3\n");
    assertThat(project.attempt(TestProject.everything()).models())
        .hasSize(3)
        .allSatisfy(
            model ->
                assertThat(model.failure().orElseThrow())
                    .hasMessageContaining("turns one row into several"));
  }

  @Test
  void anIdleRunListsTheTablesNoMoreOftenWithMoreModels() {
    run();
    long few = listings();
    project.write("views/plain.yml", VIEW);
    project.write("views/joined.yml", JOINED + "metrics: n\n");
    project.write("tables/copied.yml", "sql: SELECT * FROM {{e}}\ntime: day\n");
    project.write("tables/lands.yml", "sql: SELECT * FROM {{regions}}\n");
    project.write(
        "dimensions/homes.yml", "base_table: e\ninput: changes\nkey: user_id\ncolumns: country\n");
    run();
    assertThat(listings()).isEqualTo(few).isPositive();
  }

  @Test
  void besideOtherWritersAnIdleRunReadsTheWholeLedgerNoMoreOftenEither() {
    run();
    long few = ledgerReads();
    IntStream.range(0, 3).forEach(i -> project.write("views/more" + i + ".yml", VIEW));
    run();
    assertThat(ledgerReads()).isEqualTo(few).isPositive();
  }

  private long ledgerReads() {
    List<String> queries = new ArrayList<>();
    project.open(
        EngineSettings.Access.WRITE,
        engine ->
            new FaultyEngine(engine, FaultyEngine.Commits.SINGLY, moment -> {}) {
              @Override
              public void query(String sql, RowSink sink) {
                queries.add(sql);
                super.query(sql, sink);
              }
            },
        workspace -> new Runner(workspace).run(TestProject.everything()));
    return queries.stream().filter(sql -> sql.endsWith("\"ledger\"")).count();
  }

  private long listings() {
    List<String> calls = new ArrayList<>();
    UnaryOperator<Engine> watched =
        engine ->
            (Engine)
                Proxy.newProxyInstance(
                    Engine.class.getClassLoader(),
                    new Class<?>[] {Engine.class},
                    (proxy, method, arguments) -> {
                      calls.add(method.getName());
                      return method.invoke(engine, arguments);
                    });
    project.open(
        EngineSettings.Access.WRITE,
        watched,
        workspace -> new Runner(workspace).run(TestProject.everything()));
    return calls.stream().filter("tables"::equals).count();
  }
}
