package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.error.AccreteException;
import dev.accrete.error.ProjectException;
import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Input;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.run.Pruner;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileChangesTest extends SourceTest {
  private static final DaySet SECOND = DaySet.parse("2024-03-02");

  private Input days() {
    return source("file: d/*.csv", "time: day");
  }

  private void writeDays(int count) {
    for (int day = 1; day <= count; day++) {
      write("d/" + day + ".csv", "day,n\n2024-03-0" + day + "," + day + "\n");
    }
  }

  @Test
  void unchangedFilesNeedNoQuery() {
    writeDays(3);
    Input first = days();
    List<Object> answers =
        List.of(
            first.columns(),
            first.rowCounts(),
            first.tokens().toString(),
            first.signature(),
            first.readiness());
    Input second = days();
    assertThat(
            List.of(
                second.columns(),
                second.rowCounts(),
                second.tokens().toString(),
                second.signature(),
                second.readiness()))
        .isEqualTo(answers);
    assertThat(statements).isEmpty();
  }

  @Test
  void aNewFileIsTheOnlyOneOpenedAndStored() {
    writeDays(3);
    ChangeTokens before = days().tokens();
    write("d/4.csv", "day,n\n2024-03-04,4\n");
    assertThat(days().tokens().differences(before)).hasToString("2024-03-04");
    assertThat(String.join("\n", statements))
        .contains("4.csv")
        .doesNotContain("1.csv", "2.csv", "3.csv");
  }

  @Test
  void selectOpensOnlyTheFilesOfItsDays() {
    writeDays(3);
    Input input = days();
    assertThat(input.select(SECOND)).containsOnlyOnce(".parquet'");
    assertThat(rows(input.select(SECOND))).containsExactly("2024-03-02|2");
    assertThat(rows(input.select(DaySet.parse("2025-01-01")))).isEmpty();
  }

  @Test
  void seesARewriteOfEqualSizeWithinTheSecond() throws IOException {
    writeDays(3);
    Instant time = Instant.parse("2024-03-05T00:00:00Z");
    Files.setLastModifiedTime(path("d/2.csv"), FileTime.from(time));
    ChangeTokens before = days().tokens();
    write("d/2.csv", "day,n\n2024-03-07,9\n");
    Files.setLastModifiedTime(path("d/2.csv"), FileTime.from(time.plusMillis(1)));
    assertThat(days().tokens().differences(before)).hasToString("2024-03-02,2024-03-07");
  }

  @Test
  void seesAReplacementOfEqualSizeAndTime() throws IOException {
    writeDays(3);
    FileTime time = Files.getLastModifiedTime(path("d/2.csv"));
    ChangeTokens before = days().tokens();
    Files.setLastModifiedTime(write("d/2.csv", "day,n\n2024-03-02,9\n").path("d/2.csv"), time);
    Input after = days();
    assertThat(after.tokens().differences(before)).isEqualTo(SECOND);
    assertThat(rows(after.select(SECOND))).containsExactly("2024-03-02|9");
  }

  @Test
  void refusesAFileOfNoBytesInEveryFormat() throws IOException {
    writeDays(1);
    for (String name : List.of("d/2.csv", "d/2.jsonl", "d/2.parquet", "d/2.csv.gz", "d/2.xlsx")) {
      assertThatThrownBy(write(name, "").source("file: d", "time: day")::columns)
          .isInstanceOfSatisfying(
              AccreteException.class,
              e -> assertThat(e.kind()).isEqualTo(AccreteException.Kind.FAILED))
          .hasMessageStartingWith(name + ": is empty (0 bytes)");
      Files.delete(path(name));
      assertThat(rows(source("file: d", "time: day"))).containsExactly("2024-03-01|1");
    }
  }

  @Test
  void aMarkerAmongTheFilesIsNoEmptyFile() {
    writeDays(2);
    write("d/2024-03-01.done", "");
    Input input = source("file: d", "time: day", "ready: {marker: 'd/{{day}}.done'}");
    assertThat(input.readiness().through()).hasToString("2024-03-01");
  }

  @Test
  void aNeighbourThatTurnsTheDateOrderMovesAFilesDays() {
    write("d/1.csv", "day,n\n03/04/2024,1\n").write("d/2.csv", "day,n\n25/05/2024,1\n");
    ChangeTokens before = days().tokens();
    write("d/2.csv", "day,n\n05/25/2024,10\n");
    Input after = days();
    assertThat(after.rowCounts().days()).hasToString("2024-03-04,2024-05-25");
    assertThat(after.tokens().differences(before)).hasToString("2024-03-04,2024-04-03,2024-05-25");
  }

  @Test
  void undatedRowsReachReadersOfEveryRow() {
    writeDays(1);
    ChangeTokens before = days().tokens().spread();
    write("d/x.csv", "day,n\n,5\n");
    Input after = days();
    assertThat(after.rowCounts().undated()).isEqualTo(1);
    assertThat(after.tokens().spread().differences(before)).isEqualTo(DaySet.ALL);
  }

  @Test
  void aLookUpTableChangesEverywhere() {
    ChangeTokens before = write("e.csv", "a\n1\n").source("file: e.csv").tokens();
    Input after = write("e.csv", "a\n22\n").source("file: e.csv");
    assertThat(after.tokens().differences(before)).isEqualTo(DaySet.ALL);
    assertThat(after.readiness().through()).isEqualTo(DayRange.MAX);
  }

  @Test
  void aGlobThatLostItsFilesKeepsItsColumns() throws IOException {
    assertThatThrownBy(days()::columns)
        .isInstanceOf(ProjectException.class)
        .hasMessage("sources/e.yml:1:7: no file matches 'd/*.csv'");
    writeDays(1);
    String signature = days().signature();
    Files.delete(path("d/1.csv"));
    for (int run = 0; run < 2; run++) {
      Input input = days();
      assertThat(input.signature()).isEqualTo(signature);
      assertThat(rows(input)).isEmpty();
      assertThat(input.rowCounts().rows()).isEmpty();
    }
    assertThatThrownBy(source("file: typo/*.csv", "time: day")::columns)
        .hasMessageEndingWith("no file matches 'typo/*.csv'");
  }

  @Test
  void theSignatureFollowsMeaningAlone() {
    writeDays(1);
    Input plain = days();
    String signature = plain.signature();
    String definition = plain.definitionHash();
    write("moved.csv", "N,Day\n5,2024-03-09\n");
    assertThat(
            source(
                    "file: moved.csv",
                    "time: DAY",
                    "description: x",
                    "ready: next",
                    "late: 3d",
                    "retention: 9d")
                .signature())
        .isEqualTo(signature);
    for (String option : List.of("csv: {nulls: NA}", "timezone: Asia/Tokyo")) {
      assertThat(source("file: d/*.csv", "time: day", option).definitionHash())
          .isNotEqualTo(definition);
    }
    Input declared = source("file: d/*.csv", "time: day", "types: {n: integer}");
    assertThat(declared.signature()).isEqualTo(signature);
    Input wider = source("file: d/*.csv", "time: day", "types: {n: double}");
    assertThat(wider.signature()).isNotEqualTo(signature);
    assertThat(wider.definitionHash()).isEqualTo(definition);
    write("d/2.csv", "day,n\n2024-03-02,1.5\n");
    Input widened = days();
    assertThat(widened.signature()).isNotEqualTo(signature);
    assertThat(widened.definitionHash()).isEqualTo(definition);
  }

  @Test
  void readAccessWritesNothing() {
    writeDays(1);
    write("sources/e.yml", "file: d/*.csv\ntime: day");
    assertThat(rows(open(Access.READ).input("e"))).containsExactly("2024-03-01|1");
    assertThat(path("warehouse.duckdb")).doesNotExist();
  }

  @Test
  void aLongCensusIsStoredInPieces() {
    parquet("e.parquet", "SELECT DATE '1800-01-01' + range::INTEGER AS day FROM range(70000)");
    DailyRowCounts rowCounts = source("file: e.parquet", "time: day").rowCounts();
    assertThat(source("file: e.parquet", "time: day").rowCounts()).isEqualTo(rowCounts);
    assertThat(rowCounts.rows()).hasSize(70_000);
    assertThat(statements).isEmpty();
    assertThat(context().ledger().read("source:e").values())
        .allMatch(entry -> entry.length() < 70_000);
  }

  @Test
  void uploadsOnlyChangedDays() throws IOException {
    actAsRemote();
    writeDays(3);
    assertThat(rows(days())).hasSize(3);
    assertThat(uploadedRows).containsExactly(3L);
    assertThat(days().relation()).isEqualTo("\"_accrete\".\"upload_e\"");
    assertThat(uploadedRows).isEmpty();

    write("d/2.csv", "day,n\n2024-03-02,20\n");
    Files.delete(path("d/3.csv"));
    List<String> expected = List.of("2024-03-01|1", "2024-03-02|20");
    assertThat(rows(open(Access.READ).input("e"))).isEqualTo(expected);
    assertThat(rows("FROM _accrete.upload_e")).hasSize(3);
    assertThat(rows(days())).isEqualTo(expected);
    assertThat(uploadedRows).containsExactly(1L);
  }

  @Test
  void anUploadIsPrunedOnceItsSourceHasGone() throws IOException {
    actAsRemote();
    writeDays(3);
    days().relation();
    assertThat(new Pruner(open(Access.WRITE)).find()).isEmpty();

    Files.delete(path("sources/e.yml"));
    Pruner pruner = new Pruner(open(Access.WRITE));
    pruner.find().forEach(pruner::drop);

    assertThat(context().engine().tables("_accrete")).containsExactly("ledger");
    assertThat(rows(days())).hasSize(3);
  }

  @Test
  void uploadsAllAfterANewTypeUndatedRowsOrALostCopy() {
    actAsRemote();
    writeDays(1);
    days().relation();
    write("d/2.csv", "day,n\n2024-03-02,2.5\n");
    assertThat(rows(days())).containsExactly("2024-03-01|1.0", "2024-03-02|2.5");
    write("d/3.csv", "day,n\n,3\n");
    assertThat(rows(days())).containsExactly("2024-03-01|1.0", "2024-03-02|2.5", "NULL|3.0");
    context().engine().query("DROP TABLE _accrete.upload_e");
    assertThat(rows(days())).hasSize(3);
  }

  @Test
  void uploadsOtherTypesInPortableForm() {
    actAsRemote();
    Input input =
        parquet("e.parquet", "SELECT 1::SMALLINT AS a, 2::UBIGINT AS b, {x: [1]} AS c")
            .source("file: e.parquet");
    assertThat(types(input)).isEqualTo("a BIGINT, b DECIMAL(38,0), c VARCHAR");
    assertThat(rows(input)).containsExactly("1|2|{\"x\":[1]}");
  }
}
