package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PruneCommandTest {
  private static final String TABLES =
      "SELECT table_name FROM duckdb_tables() WHERE table_name <> 'ledger' ORDER BY 1";

  @TempDir Path project;

  @BeforeEach
  void build() throws IOException {
    write("accrete.yml", "name: shop");
    write("e.csv", "day,amount\n2024-03-01,1\n2024-03-02,2\n2024-03-03,3\n");
    write("sources/whole.yml", "{file: e.csv, time: day}");
    write("sources/brief.yml", "{file: e.csv, time: day, retention: 2d}");
    write("metrics/m.yml", "metrics: [{name: n, sql: COUNT(*)}, {name: top, sql: MAX(amount)}]");
    write("views/plain.yml", "{base_table: whole, metrics: n}");
    write("views/old.yml", "{base_table: brief, metrics: [n, top]}");
    call("run").exits(0);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(project.resolve(path).getParent());
    Files.writeString(project.resolve(path), text);
  }

  private Call call(String... args) {
    return Call.in(project, args);
  }

  @Test
  void historyThatCannotBeComputedAgainGoesOnlyWithAllowLoss() throws IOException {
    Files.delete(project.resolve("views/plain.yml"));
    Files.delete(project.resolve("views/old.yml"));
    String all = Call.csv(project, TABLES);

    assertThat(call("status").exits(0).out()).contains("old", "plain", "prune");
    assertThat(call("prune", "--dry-run", "--allow-loss").exits(0).out())
        .containsPattern("old +analytics.old +would be dropped +2024-03-01 to 2024-03-02");
    assertThat(Call.csv(project, TABLES)).isEqualTo(all);

    assertThat(call("prune").exits(0).err()).contains("--allow-loss");
    assertThat(Call.csv(project, TABLES)).contains("\nold\n").doesNotContain("plain");

    call("prune", "--allow-loss").exits(0);
    assertThat(Call.csv(project, TABLES)).isEqualTo("table_name\n");
    assertThat(call("prune").exits(0).out()).contains("nothing to drop");
  }

  @Test
  void theHistoryOfAMetricThatWasTakenOutGoesOnlyWithAllowLoss() throws IOException {
    write("views/old.yml", "{base_table: brief, metrics: n}");
    call("run").exits(0);
    String all = Call.csv(project, TABLES);

    assertThat(call("prune").exits(0).out()).containsPattern("old +kept");
    assertThat(Call.csv(project, TABLES)).isEqualTo(all);
    call("prune", "old", "--allow-loss").exits(0);
    assertThat(Call.csv(project, TABLES)).isNotEqualTo(all);

    write("views/old.yml", "{base_table: brief, metrics: [n, top]}");
    call("run").exits(0);
    assertThat(Call.csv(project, "SELECT n, top FROM {{old}} ORDER BY period_start"))
        .isEqualTo("n,top\n1,\n1,\n1,3\n");
  }

  @Test
  void aModelWithAMistakeHasNotGone() throws IOException {
    write("views/plain.yml", "{base_table: whole, metrics: nn}");

    call("prune", "--allow-loss").exits(2);

    assertThat(Call.csv(project, TABLES)).contains("\nplain\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sources/frozen.yml | {table: analytics.plain, time: period_start}",
        "sources/frozen.yml | {sql: 'SELECT * FROM warehouse.Analytics.\"plain\"'}",
        "views/frozen.yml | {base_table: whole, metrics: n, filters: amount IN (SELECT n FROM analytics.plain)}"
      })
  void aTableThatTheProjectStillReadsIsKept(String path, String reader) throws IOException {
    Files.delete(project.resolve("views/plain.yml"));
    write(path, reader);

    Call kept = call("prune", "--allow-loss").exits(0);
    assertThat(kept.out()).containsPattern("plain +analytics.plain +kept");
    assertThat(kept.err()).contains("analytics.plain is kept, since frozen reads it");
    assertThat(Call.csv(project, "SELECT SUM(n) AS n FROM analytics.plain")).isEqualTo("n\n3\n");

    write(path, reader.replace("plain", "old"));
    call("prune").exits(0);
    assertThat(Call.csv(project, TABLES)).doesNotContain("plain");
  }

  @Test
  void aTableThatIsLeftAloneIsNotReportedAsDropped() throws IOException {
    call("sql", "ALTER TABLE analytics.plain ADD COLUMN note VARCHAR").exits(0);
    Files.delete(project.resolve("views/plain.yml"));

    Call pruned = call("prune").exits(0);

    assertThat(pruned.out()).containsPattern("plain +dropped").doesNotContain("analytics.plain");
    assertThat(pruned.err()).contains("analytics.plain is left alone");
    assertThat(Call.csv(project, TABLES)).contains("\nplain\n").doesNotContain("plain__");
  }

  @Test
  void theTablesThatWereKeptAboutASourceGoWithIt() throws IOException {
    String before = Call.csv(project, TABLES);
    addKeyedSources();
    call("run").exits(0);
    assertThat(call("prune").exits(0).out()).contains("nothing to drop");
    String all = Call.csv(project, TABLES);
    assertThat(all).contains("_audit_", "unique_", "keys_", "lookup_");

    removeKeyedSources();
    assertThat(call("prune", "--dry-run").exits(0).out())
        .containsPattern("keyed +_accrete._audit_\\w+ +would be dropped");
    assertThat(Call.csv(project, TABLES)).isEqualTo(all);
    call("prune", "--allow-loss").exits(0);
    assertThat(Call.csv(project, TABLES)).isEqualTo(before);

    addKeyedSources();
    call("run").exits(0);
    assertThat(Call.csv(project, "SELECT SUM(n) AS n FROM {{joined}}")).isEqualTo("n\n2\n");
  }

  @Test
  void theTablesAboutAnotherProjectsSourcesStay() throws IOException {
    String shop = "name: shop\ntargets: {local: {engine: duckdb, path: shop.duckdb}}";
    String other = shop.replace("name: shop", "name: other\ndataset: other");
    for (String owner : List.of(shop, other)) {
      write("accrete.yml", owner);
      addKeyedSources();
      call("run").exits(0);
      String all = Call.csv(project, TABLES);
      removeKeyedSources();

      write("accrete.yml", owner.equals(shop) ? other : shop);
      call("prune").exits(0);
      assertThat(Call.csv(project, TABLES)).isEqualTo(all);

      write("accrete.yml", owner);
      call("prune").exits(0);
      assertThat(Call.csv(project, TABLES)).doesNotContain("_audit_", "unique_", "lookup_");
    }
  }

  private void addKeyedSources() throws IOException {
    write("sizes.csv", "amount,size\n1,small\n3,large\n");
    write("sources/sizes.yml", "{file: sizes.csv}");
    write(
        "sources/keyed.yml",
        "{file: e.csv, time: day, unique_key: amount, audits: [{unique: day}]}");
    write(
        "joins/size.sql",
        "SELECT b.*, s.size FROM {{base_table}} b JOIN {{sizes}} s ON s.amount = b.amount");
    write("views/joined.yml", "{base_table: keyed, joins: size, metrics: n}");
    write("tables/newest.yml", "{sql: 'SELECT * FROM {{whole}}', time: day, unique_key: amount}");
  }

  private void removeKeyedSources() throws IOException {
    for (String file :
        List.of(
            "sources/sizes.yml",
            "sources/keyed.yml",
            "joins/size.sql",
            "views/joined.yml",
            "tables/newest.yml")) {
      Files.delete(project.resolve(file));
    }
  }
}
