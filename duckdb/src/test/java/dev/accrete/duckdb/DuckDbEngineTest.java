package dev.accrete.duckdb;

import static dev.accrete.duckdb.Lines.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.EngineSettings;
import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.engine.Rows;
import dev.accrete.engine.Staged;
import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.error.Reporter;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TableName;
import dev.accrete.sql.TypeKind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbEngineTest {
  private static final ColumnType NUMBER = new ColumnType(TypeKind.INTEGER, "BIGINT");
  private static final TableSpec T = spec("t");

  @TempDir Path directory;

  /** Holds a warehouse from another process until its input ends. */
  static final class Holder {
    public static void main(String[] arguments) throws IOException {
      try (Engine engine =
          open(Path.of(arguments[0]), Access.WRITE, Map.of(), Duration.ZERO, Reporter.SILENT)) {
        engine.commit(List.of(new Write.Create(T), new Write.Append(T.name(), "SELECT 1")));
        engine.atomically(
            () -> {
              engine.commit(List.of(new Write.Append(T.name(), "SELECT 2")));
              System.out.println("holding");
              try {
                System.in.readAllBytes();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
      }
    }

    private Holder() {}
  }

  private static TableSpec spec(String name) {
    return TableSpec.internal(
        new TableName("d", name), List.of(new Column("n", NUMBER)), Optional.empty());
  }

  private static Engine open(
      Path directory,
      Access access,
      Map<String, String> options,
      Duration patience,
      Reporter reporter) {
    return new DuckDbProvider()
        .open(
            new EngineSettings(
                "test",
                directory,
                ZoneId.of("Asia/Tokyo"),
                options,
                "_accrete",
                access,
                patience,
                reporter));
  }

  private Engine open(Access access) {
    return open(directory, access, Map.of(), Duration.ZERO, Reporter.SILENT);
  }

  private Engine open(Map<String, String> options) {
    return open(directory, Access.WRITE, options, Duration.ZERO, Reporter.SILENT);
  }

  @Test
  void makesAndKeepsAFileOfTheOldestStorageVersion() {
    Map<String, String> options = Map.of("path", "new folder/it's.duckdb");
    for (Write write : List.of(new Write.Create(T), new Write.Append(T.name(), "SELECT 1"))) {
      try (Engine engine = open(options)) {
        engine.commit(List.of(write));
      }
    }
    try (Engine engine = open(directory, Access.READ, options, Duration.ZERO, Reporter.SILENT)) {
      assertThat(
              lines(
                  engine,
                  "SELECT tags['storage_version'] FROM duckdb_databases() WHERE path IS NOT NULL"))
          .containsExactly("v1.0.0+");
    }
    assertThat(directory.resolve("new folder/it's.duckdb")).exists();
    assertThat(directory.resolve("new folder/it's.duckdb.wal")).doesNotExist();
  }

  @Test
  void addsSmallRowGroupsWithoutRunLengthsToAFileThatAnotherClientMade() throws SQLException {
    String runs = "SELECT i // 1000 * 1000003 FROM range(200000) AS r(i)";
    String storage = " FROM pragma_storage_info('d.t') WHERE segment_type = 'BIGINT'";
    try (Connection client =
            DriverManager.getConnection("jdbc:duckdb:" + directory.resolve("warehouse.duckdb"));
        Statement statement = client.createStatement()) {
      statement.execute("CREATE SCHEMA d; CREATE TABLE d.t (n BIGINT); INSERT INTO d.t " + runs);
    }
    try (Engine engine = open(Access.WRITE)) {
      assertThat(lines(engine, "SELECT DISTINCT compression" + storage)).containsExactly("RLE");
      engine.commit(
          List.of(
              new Write.Replace(T.name(), "n % 2 = 0", runs + " WHERE i // 1000 % 2 = 0"),
              new Write.Create(spec("u")),
              new Write.Append(spec("u").name(), runs)));
    }
    try (Engine engine = open(Access.READ)) {
      assertThat(lines(engine, "SELECT count(*), count(DISTINCT n), sum(n) FROM d.t"))
          .containsExactly("200000|200|19900059700000");
      assertThat(
              lines(
                  engine,
                  "SELECT max(count), bool_or(compression = 'RLE')"
                      + storage.replace("d.t", "d.u")))
          .containsExactly("61440|false");
    }
  }

  @Test
  void readAccessStagesButNeitherCreatesNorWrites() {
    try (Engine engine = open(Access.READ)) {
      assertThat(engine.tables("d")).isEmpty();
    }
    assertThat(directory).isEmptyDirectory();
    try (Engine engine = open(Access.WRITE)) {
      engine.commit(List.of(new Write.Create(T), new Write.Append(T.name(), "SELECT 1")));
    }
    try (Engine engine = open(Access.READ);
        Engine second = open(Access.READ);
        Staged staged = engine.stage("copy", "FROM d.t")) {
      assertThat(lines(engine, "FROM " + staged.relation())).containsExactly("1");
      assertThat(second.tables("D")).containsExactly("t");
      assertThatThrownBy(() -> engine.query("DELETE FROM d.t")).hasMessageContaining("read-only");
      assertThatThrownBy(() -> engine.commit(List.of(new Write.Drop(T.name()))))
          .hasMessageContaining("reading only");
    }
  }

  @Test
  void appliesOptionsTheZoneAndTheProjectsFolder() throws IOException {
    Files.writeString(directory.resolve("beside.csv"), "n\n7\n");
    try (Engine engine =
        open(
            Map.of(
                "path",
                ":memory:",
                "threads",
                "1",
                "memory_limit",
                "512MiB",
                "temp_directory",
                "spill"))) {
      assertThat(
              lines(
                  engine,
                  "SELECT current_setting('threads'), current_setting('memory_limit'), TIMESTAMPTZ '2024-03-01 20:00:00Z'::DATE, n FROM 'beside.csv'"))
          .containsExactly("1|512.0 MiB|2024-03-02|7");
      assertThat(engine.query("SELECT current_setting('temp_directory')").only().text(0))
          .startsWith(directory.resolve("spill").toString());
    }
    assertThatThrownBy(() -> open(Map.of("threads", "many")))
        .hasMessageContaining("threads must be a number");
    assertThatThrownBy(() -> open(Map.of("memory_limit", "2")))
        .hasMessageContaining("memory_limit must be a size");
  }

  @Test
  void aProjectsFileWinsOverOneInTheWorkingDirectory() throws IOException {
    assertThat(Path.of("pom.xml")).exists();
    Files.writeString(directory.resolve("pom.xml"), "own");
    Files.writeString(directory.resolve("b"), "too");
    try (Engine engine = open(Access.READ)) {
      assertThat(
              lines(
                  engine,
                  "SELECT content, 'a.csv' IS DISTINCT FROM 'a.csv' FROM read_text(['b', 'pom.xml'])"))
          .containsExactly("too|false", "own|false");
    }
  }

  @Test
  void refusesAFileThatIsNoWarehouse() throws IOException {
    Files.writeString(directory.resolve("orders.csv"), "n\n7\n");
    assertThatThrownBy(() -> open(Map.of("path", "orders.csv")))
        .hasMessageStartingWith("cannot open the warehouse");
    assertThat(directory.resolve("orders.csv")).hasContent("n\n7\n");
  }

  @Test
  void appliesEveryKindOfWrite() {
    TableSpec described =
        new TableSpec(
            new TableName("d", "final"),
            T.columns(),
            Optional.empty(),
            List.of(),
            "It's\nall",
            Map.of("n", "A number"));
    try (Engine engine = open(Access.WRITE)) {
      engine.commit(
          List.of(
              new Write.Create(T),
              new Write.Append(T.name(), "SELECT unnest([1, 2, 3, 4, NULL])"),
              new Write.Create(T),
              new Write.Delete(T.name(), "n = 1"),
              new Write.Replace(T.name(), "n BETWEEN 2 AND 3", "SELECT 3"),
              new Write.ReplaceKeys(
                  T.name(), List.of("n"), "(SELECT unnest([4, NULL]) AS n)", "SELECT 5"),
              new Write.Create(described),
              new Write.Swap(T.name(), described),
              new Write.AddColumns(described.name(), List.of(new Column("m", NUMBER))),
              new Write.Drop(new TableName("absent", "t"))));
      assertThat(lines(engine, "FROM d.final ORDER BY n")).containsExactly("3|NULL", "5|NULL");
      assertThat(engine.tables("d")).containsExactly("final");
      String comments =
          "SELECT t.comment, c.comment FROM duckdb_tables() t JOIN duckdb_columns() c USING (table_oid) WHERE column_name = 'n'";
      assertThat(lines(engine, comments)).containsExactly("It's\nall|A number");
      engine.commit(List.of(new Write.Describe(spec("final"))));
      assertThat(lines(engine, comments)).containsExactly("NULL|NULL");
    }
  }

  @Test
  void aFailureUndoesTheWholeTransactionAndLeavesNothingStaged() {
    try (Engine engine = open(Access.WRITE)) {
      engine.commit(List.of(new Write.Create(T)));
      Staged before = engine.stage("before", "SELECT 1");
      Runnable work =
          () -> {
            try (before;
                Staged inside = engine.stage("inside", "SELECT 2")) {
              engine.commit(List.of(new Write.Append(T.name(), "FROM " + inside.relation())));
              engine.commit(
                  List.of(new Write.Append(T.name(), "SELECT 'x' || range FROM range(1)")));
            }
          };
      assertThatThrownBy(() -> engine.atomically(work))
          .hasMessageContaining("'x0'")
          .hasNoSuppressedExceptions();
      assertThat(lines(engine, "FROM d.t")).isEmpty();
      assertThat(lines(engine, "SELECT table_name FROM duckdb_tables() WHERE temporary")).isEmpty();
    }
  }

  @Test
  void aSwallowedFailureDoesNotPassForACommit() {
    try (Engine engine = open(Access.WRITE)) {
      Runnable work =
          () -> {
            engine.commit(List.of(new Write.Create(T)));
            assertThatThrownBy(() -> engine.query("SELECT error('no')")).hasMessage("no");
          };
      assertThatThrownBy(() -> engine.atomically(work)).hasMessageContaining("aborted");
      assertThat(engine.tables("d")).isEmpty();
    }
  }

  @Test
  void errorsAreShortAndSayWhoIsAtFault() {
    try (Engine engine = open(Map.of("memory_limit", "20MB", "threads", "1"))) {
      assertThatThrownBy(() -> engine.describe("SELECT amont FROM (SELECT 1 AS amount)"))
          .isInstanceOfSatisfying(
              EngineException.class, e -> assertThat(e.aboutStatement()).isTrue())
          .hasMessage(
              "Referenced column \"amont\" not found in FROM clause! Candidate bindings: \"amount\"");
      assertThatThrownBy(() -> engine.query("SELECT sum('a'::VARCHAR)"))
          .hasMessageContaining("sum(VARCHAR)")
          .hasMessageNotContaining("HUGEINT");
      assertThatThrownBy(() -> engine.query("SELECT len(list(range)) FROM range(50000000)"))
          .isInstanceOfSatisfying(
              EngineException.class, e -> assertThat(e.aboutStatement()).isFalse())
          .hasMessageStartingWith("DuckDB ran out of memory; raise memory_limit");
    }
  }

  @Test
  void describedTypesCanBeStored() {
    String query =
        "SELECT NULL AS a, (1, ('x', NULL)) AS b, [NULL] AS c, 'x'::ENUM('x', 'TUPLE(') AS d, now() AS e, sum(1) AS f";
    try (Engine engine = open(Access.WRITE)) {
      List<Column> columns = engine.describe(query);
      engine.commit(
          List.of(
              new Write.Create(TableSpec.internal(T.name(), columns, Optional.empty())),
              new Write.Append(T.name(), query)));
      assertThat(engine.describe("FROM d.t"))
          .isEqualTo(columns)
          .isEqualTo(engine.describe(engine.dialect().empty(columns)));
    }
  }

  @Test
  void valuesComeInPlainTypes() {
    try (Engine engine = open(Access.READ)) {
      assertThat(
              engine
                  .query(
                      "SELECT 1::TINYINT, 2::HUGEINT, 0.1::FLOAT, [DATE '1500-01-01', NULL], TIMESTAMP '2024-03-10 02:30', TIMESTAMPTZ '2024-03-01 00:00:00Z'")
                  .only()
                  .values())
          .containsExactly(
              1L,
              2L,
              0.1,
              Arrays.asList(LocalDate.parse("1500-01-01"), null),
              LocalDateTime.parse("2024-03-10T02:30"),
              OffsetDateTime.parse("2024-03-01T09:00+09:00"));
    }
  }

  @Test
  void cancelStopsAStatement() throws InterruptedException {
    try (Engine engine = open(Access.READ)) {
      CountDownLatch ended = new CountDownLatch(1);
      CompletableFuture<Rows> endless =
          CompletableFuture.supplyAsync(
                  () -> engine.query("SELECT sum(hash(range)) FROM range(1000000000000)"))
              .whenComplete((rows, failure) -> ended.countDown());
      do {
        engine.cancel();
      } while (!ended.await(50, TimeUnit.MILLISECONDS));
      assertThatThrownBy(endless::join).cause().hasMessage("the statement was cancelled");
      assertThat(lines(engine, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void waitsForAnotherEngineOfThisProcess() {
    Engine holder = open(Access.WRITE);
    assertThatThrownBy(() -> open(Access.READ))
        .hasMessageStartingWith(
            "warehouse.duckdb is in use by another run in this process; gave up after 0 s");
    List<String> heard = new ArrayList<>();
    try (Engine engine =
        open(
            directory,
            Access.WRITE,
            Map.of(),
            Duration.ofMinutes(1),
            onInfo(heard, holder::close))) {
      assertThat(engine.tables("d")).isEmpty();
    }
    assertThat(heard)
        .containsExactly(
            "warehouse.duckdb is in use by another run in this process; waiting up to 60 s");
  }

  @Test
  void waitsForAnotherProcessAndOutlivesItsDeath() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process holder =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                "-Djava.io.tmpdir=" + directory,
                Holder.class.getName(),
                directory.toString())
            .start();
    List<String> heard = new ArrayList<>();
    try (BufferedReader output = holder.inputReader()) {
      assertThat(output.readLine()).isEqualTo("holding");
      try (Engine engine =
          open(
              directory,
              Access.READ,
              Map.of(),
              Duration.ofMinutes(1),
              onInfo(heard, holder.toHandle()::destroyForcibly))) {
        assertThat(lines(engine, "FROM d.t")).containsExactly("1");
      }
    } finally {
      holder.destroyForcibly();
    }
    assertThat(heard)
        .singleElement()
        .asString()
        .startsWith("warehouse.duckdb is in use by another process");
  }

  private static Reporter onInfo(List<String> heard, Runnable reaction) {
    return new Reporter() {
      @Override
      public void info(String message) {
        heard.add(message);
        reaction.run();
      }
    };
  }

  @Test
  void anInstanceThatWasStartedAheadTakesTheSettingsOfOneTarget() {
    Runnable release = new DuckDbProvider().preload();
    String settings =
        "SELECT current_setting('threads'), current_setting('TimeZone'), current_setting('enable_external_file_cache')";
    try (Engine first = open(Map.of("path", ":memory:", "threads", "3"));
        Engine second = open(Map.of("path", ":memory:", "threads", "5"))) {
      release.run();
      assertThat(lines(first, settings)).containsExactly("3|Asia/Tokyo|false");
      assertThat(lines(second, settings)).containsExactly("5|Asia/Tokyo|false");
    }
  }
}
