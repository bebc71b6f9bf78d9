package dev.accrete.duckdb.files;

import dev.accrete.ledger.Packed;
import dev.accrete.source.text.TextProfile;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that is remembered about a file. Files of equal shape share one instance. */
record Shape(Layout layout, List<Field> fields, List<TextProfile> findings) {
  enum Format {
    CSV,
    JSON,
    WORKBOOK,
    PARQUET,
    GZIPPED_PARQUET
  }

  /**
   * How a file's bytes make rows.
   *
   * @param skip the lines above the header
   * @param padded whether a space follows each delimiter
   * @param decoded whether the text passes through Java's decoder on its way to DuckDB
   */
  record Layout(Format format, String delimiter, int skip, boolean padded, boolean decoded) {}

  /** What is known about a field's values before any is looked at. */
  enum Storage {
    TYPED,
    TEXT,
    /** JSON strings, which may spell times, but not numbers. */
    QUOTED,
    /** JSON objects or arrays. */
    NESTED,
    /** A place inside those, named by its path. */
    INNER,
    /** One text for the whole file, in a folder's name such as {@code day=2024-03-01}. */
    FOLDER
  }

  /** A column as one file stores it. */
  record Field(String name, Storage storage, ColumnType type) {
    Field(String name, Storage storage) {
      this(name, storage, new ColumnType(TypeKind.STRING, "VARCHAR"));
    }

    boolean isText() {
      return storage == Storage.TEXT || storage == Storage.QUOTED || storage == Storage.FOLDER;
    }
  }

  Optional<Field> find(String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  /** How a JSON key's values are stored; none if they are all null. */
  Optional<Storage> kindOf(String name) {
    return find(name)
        .filter(field -> field.storage() != Storage.TEXT || hasValues(field))
        .map(Field::storage);
  }

  boolean hasValues(Field field) {
    return findings.get(fields.indexOf(field)).hasValues();
  }

  boolean isParquet() {
    return layout.format() == Format.PARQUET || layout.format() == Format.GZIPPED_PARQUET;
  }

  boolean hasRows() {
    return isParquet() || findings.stream().anyMatch(TextProfile::hasValues);
  }

  String pack() {
    List<Object> parts =
        new ArrayList<>(
            List.of(layout.format, layout.delimiter, layout.skip, layout.padded, layout.decoded));
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      parts.addAll(
          List.of(
              field.name,
              field.storage,
              field.type.kind(),
              field.type.sql(),
              findings.get(i).pack()));
    }
    return Packed.join(parts.stream().map(String::valueOf).toList());
  }

  static Shape unpack(String text) {
    List<String> p = Packed.split(text);
    Layout layout =
        new Layout(
            Format.valueOf(p.get(0)),
            p.get(1),
            Integer.parseInt(p.get(2)),
            p.get(3).equals("true"),
            p.get(4).equals("true"));
    Shape shape = new Shape(layout, new ArrayList<>(), new ArrayList<>());
    for (int i = 5; i < p.size(); i += 5) {
      ColumnType type = new ColumnType(TypeKind.valueOf(p.get(i + 2)), p.get(i + 3));
      shape.fields.add(new Field(p.get(i), Storage.valueOf(p.get(i + 1)), type));
      shape.findings.add(TextProfile.unpack(p.get(i + 4)));
    }
    return shape;
  }
}
