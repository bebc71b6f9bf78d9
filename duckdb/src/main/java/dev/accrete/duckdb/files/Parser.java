package dev.accrete.duckdb.files;

import dev.accrete.duckdb.files.Shape.Field;
import dev.accrete.duckdb.files.Shape.Format;
import dev.accrete.duckdb.files.Shape.Layout;
import dev.accrete.duckdb.files.Shape.Storage;
import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineException;
import dev.accrete.engine.Row;
import dev.accrete.error.AccreteException;
import dev.accrete.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Has DuckDB parse a text file into a Parquet copy whose columns are all text. */
record Parser(FileSource from, Engine engine, DataFile file, Path copy) {
  /**
   * Writes the copy, and gives the file's layout and fields.
   *
   * @param known those of the file's first part, or only a layout to start from
   */
  Shape parse(Shape known) {
    Layout layout = known.layout();
    try {
      if (layout.format() == Format.GZIPPED_PARQUET) {
        try (InputStream bytes = PlainText.open(file.path(), "gzip")) {
          Files.copy(bytes, copy);
          return known;
        }
      }
      long size = Files.size(file.path());
      try (PlainText text = new PlainText(from, file, layout)) {
        Shape shape =
            layout.format() == Format.JSON ? json(text.arguments(from), layout) : csv(text, known);
        // Lines that came meanwhile belong to the next part.
        return size == file.end() && Files.size(file.path()) > size ? parse(known) : shape;
      }
    } catch (IOException e) {
      throw e instanceof CharacterCodingException ? notText() : file.unreadable(e);
    } catch (EngineException e) {
      if (e.message().contains("reached an invalid state") && !layout.decoded()) {
        return parseDecoded(known);
      }
      throw e.message().contains("Invalid unicode")
          ? notText()
          : file.fault(
              "cannot be read: "
                  + e.message().replaceFirst(" in file \".*\", (at byte \\d+ )?in ", " near "));
    }
  }

  // DuckDB takes mixed line ends only in a mode that also takes broken quotes.
  private Shape parseDecoded(Shape known) {
    Layout was = known.layout();
    Layout layout = new Layout(was.format(), was.delimiter(), was.skip(), was.padded(), true);
    return parse(new Shape(layout, known.fields(), List.of()));
  }

  private Shape csv(PlainText text, Shape known) throws IOException {
    Shape shape = known;
    if (known.fields().isEmpty()) {
      List<String> head = text.head(from.source().csv().skip().orElse(0) + 100);
      Optional<CsvHeader> header = header(head, known.layout());
      // Looking for the first line's kind of end, DuckDB would skip rows along with the header.
      if (header.filter(found -> found.mixesLineEnds(head)).isPresent()
          && !known.layout().decoded()) {
        return parseDecoded(known);
      }
      shape = header.map(found -> shape(found, known.layout())).orElse(known);
    }
    Layout layout = shape.layout();
    List<String> names =
        shape.fields().stream()
            .filter(field -> field.storage() == Storage.TEXT)
            .map(field -> from.dialect().quote(field.name()))
            .toList();
    if (names.isEmpty()) {
      write("SELECT 1 WHERE false");
      return shape;
    }
    engine.query(
        "DROP TABLE IF EXISTS temp._accrete_rejects; DROP TABLE IF EXISTS temp._accrete_scans");
    write(
        """
        SELECT %s FROM read_csv(%s, auto_detect = false, header = %s, skip = %d, delim = %s,
          quote = '"', escape = '"', columns = {%s}, store_rejects = true,
          rejects_table = '_accrete_rejects', rejects_scan = '_accrete_scans')
        WHERE %s"""
            .formatted(
                each(names, layout.padded() ? "trim(%1$s) AS %1$s" : "%s", ", "),
                text.arguments(from),
                file.start() == 0,
                file.start() == 0 ? layout.skip() : 0,
                from.dialect().string(layout.delimiter()),
                each(names, "%s: 'VARCHAR'", ", "),
                each(names, "ltrim(%s) <> ''", " OR ")));
    String blank = from.dialect().string(layout.delimiter() + " \t\r\n");
    for (Row row :
        engine
            .query(
                "SELECT line, error_type, trim(csv_line, chr(10) || chr(13)) FROM temp._accrete_rejects WHERE trim(csv_line, "
                    + blank
                    + ") <> '' ORDER BY 1 LIMIT 1")
            .rows()) {
      if (!layout.decoded()) {
        return parseDecoded(known);
      }
      String line = row.text(2).lines().findFirst().orElse("").replaceFirst("(.{80}).+", "$1...");
      throw switch (row.text(1)) {
        case "MISSING COLUMNS", "TOO MANY COLUMNS" ->
            file.fault(
                "line %s has too %s values for the %d columns of the header on line %d: %s. Mend the line, or set delimiter or skip under csv%s"
                    .formatted(
                        row.text(0),
                        row.text(1).startsWith("TOO") ? "many" : "few",
                        names.size(),
                        layout.skip() + 1,
                        line,
                        from.where()));
        case "LINE SIZE OVER MAXIMUM" ->
            file.fault(
                "line "
                    + row.text(0)
                    + " is longer than 2 MB, or opens a quote that is never closed");
        default ->
            file.fault(
                "line %s opens a quote that is never closed, or has text after a closing quote: %s. Inside a quoted value, a quote is written twice"
                    .formatted(row.text(0), line));
      };
    }
    return shape;
  }

  private Optional<CsvHeader> header(List<String> lines, Layout layout) {
    String head =
        lines.stream()
            .map(line -> line.replaceAll("^\uFEFF|[\r\n]", "") + "\n")
            .collect(Collectors.joining());
    if (head.indexOf('\0') >= 0) {
      throw notText();
    }
    Optional<String> delimiter =
        layout.format() == Format.WORKBOOK ? Optional.of(",") : from.source().csv().delimiter();
    return CsvHeader.find(head, from.source(), delimiter);
  }

  private Shape shape(CsvHeader header, Layout layout) {
    return new Shape(
        new Layout(
            layout.format(),
            header.delimiter(),
            header.skip(),
            header.isPadded(),
            layout.decoded()),
        header.names(message -> from.warn(file, message)).stream()
            .map(name -> new Field(name, Storage.TEXT))
            .toList(),
        List.of());
  }

  // Keys that differ in letter case are one column, as they are across files.
  private Shape json(String text, Layout layout) {
    String objects = "read_json_objects(" + text + ", format = 'auto')";
    String keys =
        """
        SELECT list(DISTINCT key), bool_and(kind IN ('VARCHAR', 'NULL')), bool_and(kind = 'NULL'),
          bool_and(kind IN ('OBJECT', 'ARRAY', 'NULL')), bool_or(twice), arg_min(key, (first, place))
        FROM (SELECT unnest(keys) AS key, unnest(kinds) AS kind, unnest(range(len(keys))) AS place, first,
            unnest([len([1 FOR k IN keys IF lower(k) = lower(own)]) > 1 AND list_unique(keys) = len(keys) FOR own IN keys]) AS twice
          FROM (SELECT if(json LIKE '{%%', json_keys(json), ['']) AS keys, json_type(json, '$.*') AS kinds, min(number) AS first
            FROM (SELECT json, row_number() OVER () AS number FROM %s) GROUP BY ALL))
        GROUP BY lower(key) ORDER BY min((first, place))""";
    List<Field> fields = new ArrayList<>();
    List<String> paths = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (Row row : engine.query(keys.formatted(objects)).rows()) {
      List<String> spellings =
          ((List<?>) Objects.requireNonNull(row.values().get(0)))
              .stream().map(String::valueOf).sorted().toList();
      if (row.text(5).isEmpty()) {
        throw file.fault(
            "has to hold JSON objects whose keys are not empty, one on each line or all in one array");
      } else if (row.bool(4)) {
        throw file.fault(
            "has the keys '"
                + String.join("' and '", spellings)
                + "' in one object, which would be one column; rename one");
      }
      fields.add(
          new Field(
              row.text(5),
              row.bool(2)
                  ? Storage.TEXT
                  : row.bool(1) ? Storage.QUOTED : row.bool(3) ? Storage.NESTED : Storage.TEXT));
      List<String> cells = new ArrayList<>();
      spellings.forEach(key -> cells.add(cell(paths.size() + cells.size() + 1, key)));
      spellings.forEach(key -> paths.add(Nested.pointer(key)));
      values.add(
          "coalesce(" + String.join(", ", cells) + ") AS " + from.dialect().quote(row.text(5)));
    }
    write(
        fields.isEmpty()
            ? "SELECT 1 WHERE false"
            : "SELECT %s FROM (SELECT json, json_extract_string(json, %s) AS cells FROM %s)"
                .formatted(String.join(", ", values), from.list(paths.stream()), objects));
    return new Shape(layout, fields, List.of());
  }

  // A JSON number has a point whatever the source's text has, so it is given the source's mark.
  private String cell(int place, String key) {
    String cell = "cells[" + place + "]";
    return from.source().csv().decimal().equals(Optional.of(","))
        ? "if(json_type(json, %s) = 'DOUBLE', replace(%s, '.', ','), %2$s)"
            .formatted(from.dialect().string(Nested.pointer(key)), cell)
        : cell;
  }

  private void write(String query) {
    engine.query(
        "COPY (" + query + ") TO " + from.dialect().string(copy.toString()) + " (FORMAT parquet)");
  }

  private AccreteException notText() {
    return file.fault(
        "is not %s text; name its encoding, such as csv: {encoding: windows-1252} or utf-16,%s. If it is compressed with Zstandard, its name has to end in .zst"
            .formatted(PlainText.charset(from), from.where()));
  }

  private static String each(List<String> names, String template, String between) {
    return names.stream().map(template::formatted).collect(Collectors.joining(between));
  }
}
