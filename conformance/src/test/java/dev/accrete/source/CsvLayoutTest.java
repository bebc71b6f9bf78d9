package dev.accrete.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.input.Input;
import dev.accrete.sql.Column;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest extends SourceTest {
  private static final String CLEAN =
      "day,zone,amount\n2024-03-24,Köln,1.5\n2024-03-25,Bonn,2.25\n";
  private static final List<String> ROWS = List.of("2024-03-24|Köln|1.5", "2024-03-25|Bonn|2.25");

  private Input read(String text, String... options) {
    return write("e.csv", text).source("file: e.csv", "time: day", String.join("\n", options));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "\uFEFFday,zone,amount\r\n2024-03-24,Köln,1.5\r\n2024-03-25,Bonn,2.25",
        "day,zone,amount\r2024-03-24,Köln,1.5\r2024-03-25,Bonn,2.25\r",
        "day,zone,amount\r\n2024-03-24,Köln,1.5\r\n2024-03-25,Bonn,2.25\n",
        "day,zone,amount\n2024-03-24,Köln,1.5\r\n2024-03-25,Bonn,2.25\n",
        "Day;ZONE;Amount\n24.03.2024;Köln;1,50\n;;\n25.03.2024;Bonn;2,25\n",
        "day\tzone\tamount\n2024-03-24\tKöln\t1.5\n2024-03-25\tBonn\t2.25\n",
        "sep=|\nday|zone|amount\n2024-03-24|Köln|1.5\n2024-03-25|Bonn|2.25\n",
        " day ,zone ,amount\n2024-03-24 ,Köln, 1.5\n2024-03-25,Bonn,2.25 \n",
        "day, zone, amount\n2024-03-24, Köln, 1.5\n2024-03-25, \"Bonn\", 2.25\n",
        "\n\nday,zone,amount\n\n2024-03-24,Köln,1.5\n  \n,,,,\n2024-03-25,Bonn,2.25\n\n",
        "Sales, March\nExported,2024-04-01\n\n" + CLEAN,
        "Sales,,\n,,\n" + CLEAN,
        "Sales\r\n" + CLEAN,
        "Sales\n\nday,zone,amount\r\n2024-03-24,Köln,1.5\r\n2024-03-25,Bonn,2.25\r\n",
        "day,zone,\"net\namount\"\r\n2024-03-24,Köln,1.5\r\n2024-03-25,Bonn,2.25\r\n",
        "day,zone,amount\n2024-03-24,Köln,\"1.5\"\r\n2024-03-25,Bonn,2.25\n",
        "day,zone,amount,,\n2024-03-24,Köln,1.5,,\n2024-03-25,Bonn,2.25\n",
        "day,zone,amount\n2024-03-24,Köln,1.5,\n2024-03-25,Bonn,2.25,\n",
        "\"day\",\"zone\",\"amount\"\n\"2024-03-24\",\"Köln\",\"1.5\"\n\"2024-03-25\",\"Bonn\",\"2.25\"\n"
      })
  void givesTheCleanResult(String text) {
    assertThat(rows(read(text))).isEqualTo(ROWS);
    assertThat(warnings()).isEmpty();
    // Without a time, no column's name points to the header.
    assertThat(rows(source("file: e.csv"))).isEqualTo(ROWS);
  }

  @Test
  void keepsQuotesDelimitersAndLineBreaksInValues() {
    String rows = "day,zone\n2024-03-01,\"a,\"\"b\"\"\nc\"\n2024-03-02,5\" disk\n2024-03-03,# x\n";
    for (String title : List.of("", "Title\n")) {
      assertThat(rows(read(title + rows)))
          .containsExactly("2024-03-01|a,\"b\"\nc", "2024-03-02|5\" disk", "2024-03-03|# x");
    }
  }

  @Test
  void namesTheLineOfARaggedRow() {
    assertThatThrownBy(read(CLEAN + "\n2024-03-26,Bonn\n")::columns)
        .hasMessageStartingWith(
            "e.csv: line 5 has too few values for the 3 columns of the header on line 1: 2024-03-26,Bonn.");
    assertThatThrownBy(read(CLEAN + "2024-03-26,Bonn,1,50\n")::columns)
        .hasMessageContaining("line 4 has too many values");
    assertThatThrownBy(read("day,amount\n2024-03-01,1,50\n2024-03-02,2,50\n")::columns)
        .hasMessageContaining("line 2 has too many values");
  }

  @Test
  void refusesQuotesThatWouldSwallowRows() {
    assertThatThrownBy(read(CLEAN + "2024-03-26,Bonn,\"1\n2024-03-27,Bonn,2\n")::columns)
        .hasMessageStartingWith("e.csv: line 4 opens a quote that is never closed");
    assertThatThrownBy(read(CLEAN + "2024-03-26,\"Bo\"nn,1\n")::columns)
        .hasMessageContainingAll("line 4", "has text after a closing quote", "\"Bo\"nn");
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE"})
  void asksForAnotherEncoding(String encoding) {
    write("e.csv", CLEAN.getBytes(Charset.forName(encoding)));
    assertThatThrownBy(source("file: e.csv")::columns)
        .hasMessageContainingAll("e.csv: is not UTF-8 text", "encoding");
    assertThat(rows(source("file: e.csv", "csv: {encoding: " + encoding + "}"))).isEqualTo(ROWS);
  }

  @Test
  void findsABadByteFarDown() {
    String text = "day,zone\n" + "2024-03-01,Bonn\n".repeat(5000) + "2024-03-01,Köln\n";
    write("e.csv", text.getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(source("file: e.csv")::columns).hasMessageContaining("is not UTF-8 text");
  }

  @Test
  void readsGzip() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(CLEAN.getBytes(StandardCharsets.UTF_8));
    }
    assertThat(rows(write("e.csv.gz", bytes.toByteArray()).source("file: e.csv.gz")))
        .isEqualTo(ROWS);
    assertThat(rows(write("part-1", bytes.toByteArray()).source("file: part-1"))).isEqualTo(ROWS);
    write("e.csv.gz", Arrays.copyOf(bytes.toByteArray(), bytes.size() - 12));
    assertThatThrownBy(source("file: e.csv.gz")::columns)
        .hasMessageStartingWith("e.csv.gz: cannot be read");
  }

  @Test
  void aStrayDelimiterLeavesOneColumnWhole() {
    Input input = write("e.csv", "name\nSmith\n\nJones; Ann\n").source("file: e.csv");
    assertThat(rows(input)).containsExactly("Jones; Ann", "Smith");
  }

  @Test
  void rowsThatEndInACommaKeepTheirHeader() {
    Input input = write("e.csv", "code,name\nDE,Germany,\nFR,France,\n").source("file: e.csv");
    assertThat(Column.names(input.columns())).containsExactly("code", "name");
    assertThat(rows(input)).containsExactly("DE|Germany", "FR|France");
  }

  @Test
  void readsZstdAndRefusesItCutShort() throws IOException {
    Path file = path("e.csv.zst");
    String rows = "SELECT DATE '2024-03-01' AS day, hash(range) % 1000 AS n FROM range(200000)";
    open(Access.WRITE).context().engine().query("COPY (" + rows + ") TO '" + file + "'");
    assertThat(source("file: e.csv.zst", "time: day").rowCounts().rows())
        .hasToString("{2024-03-01=200000}");
    write("e.csv.zst", Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
    assertThatThrownBy(source("file: e.csv.zst")::columns).hasMessageStartingWith("e.csv.zst: ");
  }

  @Test
  void zstdIsDecodedLikeOtherTextAndEndsWhereItsFrameDoes() {
    byte[] packed = Zstd.compress(CLEAN.getBytes(StandardCharsets.ISO_8859_1));
    assertThat(
            rows(write("e.csv.zst", packed).source("file: e.csv.zst", "csv: {encoding: latin-1}")))
        .isEqualTo(ROWS);
    // The last whole block ends between two rows.
    packed = Zstd.compress(("n\n" + "1\n".repeat(100_000)).getBytes(StandardCharsets.UTF_8));
    write("e.csv.zst", Arrays.copyOf(packed, packed.length - 2));
    assertThatThrownBy(source("file: e.csv.zst")::columns)
        .hasMessageStartingWith("e.csv.zst: cannot be read");
  }

  @Test
  void followsSkipAndDelimiter() {
    Input input = read("a::b\n\nday::n\n2024-03-01::1\n", "csv: {skip: 2, delimiter: '::'}");
    assertThat(rows(input)).containsExactly("2024-03-01|1");
  }

  @Test
  void takesAHeaderAlone() {
    write("metrics/m.yml", "metrics: [{name: total, sql: SUM(amount)}]");
    Input input = read("day,zone,amount\n");
    assertThat(types(input)).isEqualTo("day DATE, zone VARCHAR, amount BIGINT");
    assertThat(rows(input)).isEmpty();
    assertThat(warnings()).singleElement().asString().startsWith("e.csv: has a header and no rows");

    String signature = read(CLEAN).signature();
    assertThat(read("day,zone,amount\n").signature()).isEqualTo(signature);
  }

  @Test
  void refusesAnEmptyFileAndAnotherFormat() {
    assertThatThrownBy(read("\n")::columns)
        .hasMessage("e.csv: is empty: it has neither a header nor rows");
    assertThatThrownBy(write("e.xls", "x").source("file: e.xls")::columns)
        .hasMessageStartingWith("e.xls: is not CSV");
  }

  @Test
  void namesBlankAndRepeatedHeaders() {
    Input input = read(",day,n,N\n0,2024-03-01,1,2\n");
    assertThat(Column.names(input.columns())).containsExactly("_column1", "day", "n", "N_2");
    assertThat(warnings())
        .containsExactly("e.csv: two columns are named 'N'; the later one is read as 'N_2'");
  }

  @Test
  void keepsNamesAndPathsAsText() {
    write("it's [1].csv", "day,\"a\"\"b\",select\n2024-03-01,1,x\n").write("it's 1.csv", CLEAN);
    Input input = source("file: \"it's [1].csv\"", "time: day");
    assertThat(Column.names(input.columns())).containsExactly("day", "a\"b", "select");
    assertThat(rows(input)).containsExactly("2024-03-01|1|x");
  }
}
