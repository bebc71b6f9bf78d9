package dev.accrete.source;

import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Tally;
import dev.accrete.ledger.Packed;
import dev.accrete.sql.Hashes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the ledger knows about a source's files, brought up to date. A file is opened only if its
 * version is new. One that only grew gains a part, and the parts before it stay as they are.
 */
final class KnownFiles {
  private static final int MOST_PARTS = 1000;
  private static final int FIELDS = 5;

  /**
   * A file, or one of its parts.
   *
   * @param counted the table's {@link FileTable#reading} of it when its row counts were taken
   */
  record Part(DataFile file, String shape, String counted, String rowCounts) {}

  private final List<DataFile> files;
  private final Map<String, List<Part>> parts = new HashMap<>();
  private boolean changed;

  /** {@code stored} is what {@link #pack} gave, or nothing if that no longer holds. */
  KnownFiles(List<DataFile> files, Map<String, String> stored, FileReader reader) {
    this.files = files;
    List<DataFile> unknown = new ArrayList<>();
    for (DataFile file : files) {
      List<String> entry = Packed.split(Packed.read(stored, "file:" + file.name()).orElse(""));
      List<Part> known = unpack(file, entry, stored);
      parts.put(file.name(), known);
      if (known.isEmpty() || !entry.get(0).equals(file.version())) {
        changed = true;
        (reader.isPlainText(file) ? extend(file, known, reader) : Optional.of(file))
            .ifPresent(unknown::add);
      }
    }
    List<String> shapes = unknown.isEmpty() ? List.of() : reader.inspect(unknown);
    for (int i = 0; i < unknown.size(); i++) {
      parts.put(
          unknown.get(i).name(),
          new ArrayList<>(List.of(new Part(unknown.get(i), shapes.get(i), "", ""))));
    }
    changed |=
        stored.keySet().stream().filter(name -> name.startsWith("file:")).count() != files.size();
  }

  List<Part> parts() {
    return files.stream().flatMap(file -> of(file).stream()).toList();
  }

  /** Whether the ledger has yet to learn something. */
  boolean changed() {
    return changed;
  }

  void counted(DataFile file, String reading, DailyRowCounts rowCounts) {
    changed = true;
    of(file)
        .replaceAll(
            part ->
                part.file().equals(file)
                    ? new Part(file, part.shape(), reading, Tally.text(rowCounts))
                    : part);
  }

  // Files share their shapes, which are long, and each has an entry of its own.
  Map<String, String> pack() {
    Map<String, String> packed = new TreeMap<>();
    Map<String, String> shapeNames = new TreeMap<>();
    for (DataFile file : files) {
      List<String> entry = new ArrayList<>(List.of(file.version()));
      for (Part part : of(file)) {
        String shape = shapeNames.computeIfAbsent(part.shape(), text -> Hashes.text(List.of(text)));
        entry.addAll(
            List.of(
                Long.toString(part.file().end()),
                part.file().version(),
                shape,
                part.counted(),
                part.rowCounts()));
      }
      Packed.put(packed, "file:" + file.name(), Packed.join(entry));
    }
    shapeNames.forEach((shape, name) -> Packed.put(packed, "shape:" + name, shape));
    return packed;
  }

  /** Adds what a file has gained to its parts, or gives the whole file to be looked through. */
  private static Optional<DataFile> extend(DataFile file, List<Part> known, FileReader reader) {
    DataFile last = known.isEmpty() ? file.part(0, 0, "") : known.get(known.size() - 1).file();
    Checksums sums = Checksums.of(file, last.end());
    if (sums.atEnd().equals(last.version())) {
      return Optional.empty();
    }
    if (sums.atOldEnd().equals(last.version())
        && sums.betweenLines()
        && known.size() < MOST_PARTS) {
      DataFile added = file.part(last.end(), file.end(), sums.atEnd());
      Optional<String> shape =
          reader.inspectAdded(added, known.stream().map(Part::shape).distinct().toList());
      if (shape.isPresent()) {
        known.add(new Part(added, shape.get(), "", ""));
        return Optional.empty();
      }
    }
    return Optional.of(file.part(0, file.end(), sums.atEnd()));
  }

  private static List<Part> unpack(DataFile file, List<String> entry, Map<String, String> stored) {
    List<Part> known = new ArrayList<>();
    long start = 0;
    for (int i = 1; i < entry.size(); i += FIELDS) {
      // Another run at the same time may have taken the shape away.
      Optional<String> shape = Packed.read(stored, "shape:" + entry.get(i + 2));
      if (shape.isEmpty()) {
        return new ArrayList<>();
      }
      DataFile part = file.part(start, Long.parseLong(entry.get(i)), entry.get(i + 1));
      known.add(new Part(part, shape.get(), entry.get(i + 3), entry.get(i + 4)));
      start = part.end();
    }
    return known;
  }

  private List<Part> of(DataFile file) {
    return Objects.requireNonNull(parts.get(file.name()));
  }
}
