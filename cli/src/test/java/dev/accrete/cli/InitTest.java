package dev.accrete.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitTest {
  @TempDir Path folder;

  private Path project() {
    return folder.resolve("p");
  }

  private Call init(String file, String text, String... more) throws IOException {
    Folders.write(folder, file, text);
    return Call.in(
        folder,
        Stream.concat(Stream.of("init", "p", "--from", file), Stream.of(more))
            .toArray(String[]::new));
  }

  private String built(String view) {
    Call.in(project(), "run").exits(0);
    return Call.csv(
        project(),
        "SELECT COLUMNS(lambda c: c NOT LIKE '%_7d') FROM {{" + view + "}} ORDER BY ALL");
  }

  @Test
  void choosesTimeSumsPeopleAndABreakdown() throws IOException {
    init(
            "Sales Export.csv",
            """
        Birth Date,Order ID,Paid At,Customer ID,group,Net €,zip
        1990-01-01,1,2024-03-01 10:00,007,a,0.10,10115
        1990-01-01,2,2024-03-01 11:00,007,a,0.20,10115
        1985-05-05,3,2024-03-01 12:00,7,b,5.00,20095
        """)
        .exits(0);

    assertThat(built("daily_sales_export"))
        .isEqualTo(
            """
            period_start,group,row_count,total_net,distinct_customer_id
            2024-03-01,a,2,0.30,1
            2024-03-01,all,3,5.30,2
            2024-03-01,b,1,5.00,1
            """);
    assertThat(project().resolve("sources/sales_export.yml"))
        .content()
        .contains("file: ../Sales Export.csv");
  }

  @Test
  void saysWhyAColumnOfNumbersIsText() throws IOException {
    assertThat(
            init("e.csv", "day,land,goals\n2024-03-01,NA,1\n2024-03-01,DE,NA\n2024-03-02,FR,2\n")
                .exits(0)
                .err())
        .contains("goals has NA among its numbers or dates", "nulls");
    Path source = project().resolve("sources/e.yml");
    Files.writeString(source, Files.readString(source) + "csv: {nulls: [NA]}\n");
    assertThat(Call.csv(project(), "SELECT sum(goals) AS n FROM {{e}}")).isEqualTo("n\n3\n");
  }

  @Test
  void aNumberThatASpreadsheetHasShortenedIsNamedAsOne() throws IOException {
    init("e.csv", "day,basket_id\n2024-03-01,40128123456\n").exits(0);
    Folders.write(
        folder, "e.csv", "day,basket_id\n2024-03-01,40128123456\n2024-03-02,4.0128e+10\n");
    assertThat(Call.in(project(), "run").exits(1).err())
        .contains("A spreadsheet writes a long number so");
    Path source = project().resolve("sources/e.yml");
    Files.writeString(
        source, Files.readString(source).replace("basket_id: integer", "basket_id: string"));
    Call.in(project(), "run").exits(0);
  }

  @Test
  void everyFileNamesASchemaThatIsThere() throws IOException {
    for (String line :
        Call.in(folder, "init").exits(0).out().lines().filter(l -> l.endsWith(".yml")).toList()) {
      Path file = folder.resolve(line.substring("wrote ".length()));
      String schema =
          Files.readAllLines(file).get(0).replace("# yaml-language-server: $schema=", "");
      assertThat(file.resolveSibling(schema)).content().contains("json-schema.org");
    }
    assertThat(folder.resolve(".gitignore")).content().contains("*.duckdb");
  }

  @Test
  void writesNothingWhenAFileIsInTheWay() throws IOException {
    Folders.write(folder, "sources/orders.yaml", "mine");

    assertThat(Call.in(folder, "init").exits(2).err())
        .contains("already has sources/orders.yml; nothing was written");
    assertThat(folder.toFile().list()).containsExactly("sources");
    assertThat(folder.resolve("sources/orders.yaml")).hasContent("mine");
  }

  @Test
  void addsASecondFileToAProjectButNotTheSameTwice() throws IOException {
    init("a.csv", "day,n\n2024-03-01,1\n").exits(0);
    init("b.csv", "day,n\n2024-03-01,2\n").exits(0);

    assertThat(built("daily_b")).isEqualTo("period_start,b_row_count,b_total_n\n2024-03-01,1,2\n");
    assertThat(init("b.csv", "day,n\n2024-03-01,2\n").exits(2).err())
        .contains("already has sources/b.yml");
    assertThat(Call.in(project(), "init").exits(2).err()).contains("is a project already");
  }

  @Test
  void aGlobIsNamedAfterItsFolder() throws IOException {
    Folders.write(folder, "p/visits/2024-03-01.csv", "day\n2024-03-01\n");
    Folders.write(folder, "p/visits/2024-03-02.csv", "day\n2024-03-02\n2024-03-02\n");

    Call.in(project(), "init", "--from", "visits/*.csv").exits(0);

    assertThat(built("daily_visits"))
        .isEqualTo("period_start,row_count\n2024-03-01,1\n2024-03-02,2\n");
  }

  @Test
  void ambiguousDatesAreRefusedUntilTheFormatIsGiven() throws IOException {
    String text = "day,n\n01/03/2024,1\n02/03/2024,2\n";

    assertThat(init("e.csv", text).err()).contains("date_format", "--csv KEY=VALUE");
    assertThat(project()).doesNotExist();

    init("e.csv", text, "--csv", "date_format=%d/%m/%Y").exits(0);
    assertThat(built("daily_e")).contains("2024-03-01,1,1\n2024-03-02,1,2\n");
  }

  @Test
  void datesOfDigitsAreReadAsItAdvises() throws IOException {
    String compact = "n,day\n4,20240301\n";
    assertThat(init("a.csv", compact).exits(2).err())
        .contains("--csv date_format=%Y%m%d", "--csv timestamp_format=epoch_seconds");

    init("a.csv", compact, "--csv", "date_format=%Y%m%d").exits(0);
    init("b.csv", "n,seen\n5,1709251200\n", "--csv", "timestamp_format=epoch_seconds").exits(0);
    init(
            "c.csv",
            "made,paid,n\n2024-01-01,20240301,6\n",
            "--time",
            "paid",
            "--csv",
            "date_format=%Y%m%d")
        .exits(0);

    assertThat(built("daily_a")).endsWith("\n2024-03-01,1,4\n");
    assertThat(built("daily_b")).endsWith("\n2024-03-01,1,5\n");
    assertThat(built("daily_c")).endsWith("\n2024-03-01,1,6\n");
  }

  @Test
  void writesTypesWithMoneyAsDecimalsAndSumsNoLabels() throws IOException {
    init(
            "e.csv",
            """
        ORDERNUMBER,Account Number,InvoiceNo,custid,day,Sales,tip,weight,note,odd
        5001,77,1,9,2024-03-01,9.5,$1.10,0.125,,1
        5002,78,2,8,2024-03-01,4,$2.20,0.5,,x
        """)
        .exits(0);

    assertThat(project().resolve("sources/e.yml"))
        .content()
        .contains(
            "ORDERNUMBER: integer",
            "day: date",
            "Sales: decimal(18,2)",
            "tip: decimal(18,2)",
            "weight: double")
        .doesNotContain("note:", "odd:");
    assertThat(built("daily_e"))
        .isEqualTo(
            "period_start,row_count,total_sales,total_tip,total_weight\n2024-03-01,2,13.50,3.30,0.625\n");
  }

  @Test
  void declaresNoTypeThatRounds() throws IOException {
    String first = "day,fuel,weight\n2024-03-01,$1.125,1.25\n";
    init("e.csv", first).exits(0);
    Folders.write(folder, "e.csv", first + "2024-03-01,$2.50,0.125\n");

    assertThat(built("daily_e")).endsWith("\n2024-03-01,2,3.6250,1.375\n");
  }

  @Test
  void anIdIsNoTimeWhenTheUnitIsWrong() throws IOException {
    String text = "id,seen,n\n1234567890,1709251200000,5\n";
    assertThat(init("e.csv", text, "--csv", "timestamp_format=epoch_seconds").err())
        .contains("column 'seen'", "epoch_millis");

    init("e.csv", text, "--csv", "timestamp_format=epoch_millis").exits(0);
    assertThat(built("daily_e")).endsWith("\n2024-03-01,1,5\n");
  }

  @Test
  void moneyThatWasWholeSoFarTakesCentsLater() throws IOException {
    init("e.csv", "day,price,payment_type\n2024-03-01,10,1\n").exits(0);
    Folders.write(folder, "e.csv", "day,price,payment_type\n2024-03-01,10.25,1\n");

    assertThat(project().resolve("sources/e.yml")).content().contains("payment_type: integer");
    assertThat(built("daily_e")).contains("2024-03-01,1,10.25");
  }

  @Test
  void aColumnWithTheValueAllIsNoBreakdown() throws IOException {
    init("e.csv", "day,scope\n2024-03-01,all\n2024-03-01,all\n2024-03-01,some\n").exits(0);

    assertThat(built("daily_e"))
        .isEqualTo("period_start,row_count,distinct_scope\n2024-03-01,3,2\n");
  }

  @Test
  void naIsNullAmongNumbersUnlessItIsAlsoAName() throws IOException {
    init("a 2024-03-01.csv", "day,n\n2024-03-01,2\n2024-03-01,NA\n").exits(0);
    init("b.csv", "day,n,code\n2024-03-01,2,NA\n2024-03-01,2,NA\n2024-03-01,NA,ZA\n").exits(0);

    assertThat(built("daily_a")).isEqualTo("period_start,row_count,total_n\n2024-03-01,2,2\n");
    assertThat(built("daily_b")).contains("2024-03-01,NA,2\n");
  }

  @Test
  void saysWhyAFileWillNotDo() throws IOException {
    assertThat(init("e.csv", "id,name\n1,a\n").exits(2).err())
        .contains(
            "no column is a date or a timestamp in e.csv, which has id (integer), name (string)");
    assertThat(init("e.csv", "day,n\n").exits(2).err()).contains("e.csv has no rows");
    assertThat(init("e.csv", "paid,n\n2024-03-01,1\n", "--time", "piad").exits(2).err())
        .contains("did you mean 'paid'?");
    assertThat(Call.in(folder, "init", "p", "--from", "gone.csv").exits(2).err())
        .contains("there is no file gone.csv");
    assertThat(project()).doesNotExist();
  }
}
