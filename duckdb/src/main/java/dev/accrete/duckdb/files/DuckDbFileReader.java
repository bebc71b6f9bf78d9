package dev.accrete.duckdb.files;

import dev.accrete.duckdb.DuckDbDialect;
import dev.accrete.duckdb.files.Shape.Format;
import dev.accrete.duckdb.files.Shape.Layout;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.project.Source;
import dev.accrete.source.DataFile;
import dev.accrete.source.FileCache;
import dev.accrete.source.FileReader;
import dev.accrete.source.FileReaderProvider;
import dev.accrete.source.FileTable;
import dev.accrete.source.text.RememberedColumn;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads files with DuckDB, and infers types from all their rows. */
public final class DuckDbFileReader implements FileReader {
  private final FileSource from;

  private DuckDbFileReader(FileSource from) {
    this.from = from;
  }

  /** What ServiceLoader finds. */
  public static final class Provider implements FileReaderProvider {
    @Override
    public int version() {
      return 2;
    }

    @Override
    public FileReader open(Source source, Context context, FileCache cache) {
      return new DuckDbFileReader(
          new FileSource(source, context, cache, new DuckDbDialect(context.project().zone())));
    }
  }

  @Override
  public boolean isPlainText(DataFile file) {
    return (format(file) == Format.CSV || format(file) == Format.JSON)
        && PlainText.compression(file).equals("uncompressed")
        && PlainText.charset(from).encode("\n").limit() == 1;
  }

  @Override
  public List<String> inspect(List<DataFile> files) {
    return inspect(
        files,
        file -> {
          Format format = format(file);
          // DuckDB does not see a JSON array behind a byte order mark.
          boolean decoded =
              !PlainText.charset(from).equals(StandardCharsets.UTF_8)
                  || (format == Format.JSON && PlainText.begins(file, "efbbbf"));
          return new Shape(new Layout(format, "", 0, false, decoded), List.of(), List.of());
        });
  }

  @Override
  public Optional<String> inspectAdded(DataFile lines, List<String> earlier) {
    Shape first = Shape.unpack(earlier.get(0));
    // One column may yet turn out to be a title.
    if (first.fields().size() < 2) {
      return Optional.empty();
    }
    try {
      String text = inspect(List.of(lines), file -> first).get(0);
      Shape added = Shape.unpack(text);
      return first.layout().format() != Format.JSON
              || earlier.stream().allMatch(each -> readsAlone(added, Shape.unpack(each)))
          ? Optional.of(text)
          : Optional.empty();
    } catch (AccreteException e) {
      // Reading the whole file finds the fault again, with the right number for its line.
      return Optional.empty();
    }
  }

  @Override
  public FileTable combine(Map<DataFile, String> shapes, List<RememberedColumn> remembered) {
    Map<String, Shape> distinct = new HashMap<>();
    Map<DataFile, Shape> unpacked = new LinkedHashMap<>();
    shapes.forEach(
        (file, text) -> unpacked.put(file, distinct.computeIfAbsent(text, Shape::unpack)));
    return new SettledFiles(from, unpacked, new Settler(from, unpacked, remembered));
  }

  // The kind of a JSON key comes from all its values in a file, and so does having a time.
  private boolean readsAlone(Shape added, Shape earlier) {
    return added.hasRows()
        && from.source().time().map(time -> added.find(time.text()).isPresent()).orElse(true)
        && added.fields().stream()
            .map(
                field ->
                    Stream.of(added, earlier).flatMap(shape -> shape.kindOf(field.name()).stream()))
            .allMatch(kinds -> kinds.distinct().count() < 2);
  }

  private List<String> inspect(List<DataFile> files, Function<DataFile, Shape> known) {
    return from.withEngine(engine -> new Inspector(from, engine).inspect(files, known)).stream()
        .map(Shape::pack)
        .toList();
  }

  private static Format format(DataFile file) {
    String name = file.name().toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|gzip|zstd?)$", "");
    if (name.matches(".*\\.(xls[bm]?|ods|numbers|zip|bz2|xz|orc|avro|duckdb)")) {
      throw file.fault("is not CSV, TSV, JSON, Parquet or .xlsx; save it as one of these");
    }
    // Hive and Spark often give their files no extension, but they begin with PAR1.
    if (PlainText.begins(file, "5041523115")) {
      return Format.PARQUET;
    }
    if (name.matches(".*\\.(parquet|parq|pq)")) {
      return PlainText.compression(file).equals("gzip") ? Format.GZIPPED_PARQUET : Format.PARQUET;
    }
    return name.matches(".*\\.(jsonl|ndjson|json)")
        ? Format.JSON
        : name.endsWith(".xlsx") ? Format.WORKBOOK : Format.CSV;
  }
}
