package dev.accrete.duckdb.files;

import dev.accrete.project.Source;
import dev.accrete.source.NamedColumns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The row that names a CSV file's columns. DuckDB's sniffer is not asked: it takes the rows above a
 * broken one for a title, and drops them without a word.
 *
 * @param skip the lines above it
 * @param breaks the line breaks inside its cells and those above it
 * @param support how well the file's first lines agree that this is the header
 */
record CsvHeader(String delimiter, int skip, long breaks, List<String> cells, long support) {
  /** The start of the name of a column whose header is blank. */
  static final String UNNAMED = "_column";

  private static final Pattern VALUE = Pattern.compile("\\s*[+-]?\\d[\\d.,:/ TZ+-]*");

  /** Chooses among the first lines of a file; there is none if they are blank. */
  static Optional<CsvHeader> find(String head, Source source, Optional<String> delimiter) {
    // Excel's own way to name the delimiter.
    Optional<String> named =
        Optional.of(head)
            .filter(text -> text.matches("(?s)sep=.\n.*"))
            .map(text -> text.substring(4, 5));
    int skip = Math.max(source.csv().skip().orElse(0), named.isPresent() ? 1 : 0);
    return delimiter
        .or(() -> named)
        .map(Stream::of)
        .orElse(Stream.of(",", ";", "\t", "|"))
        .flatMap(each -> under(each, head, skip, source).stream())
        .max(Comparator.comparing(CsvHeader::support).thenComparing(header -> header.cells.size()));
  }

  private static Optional<CsvHeader> under(String delimiter, String head, int skip, Source source) {
    List<List<String>> lines = new ArrayList<>(List.of(new ArrayList<>()));
    Matcher cell =
        Pattern.compile(
                "(?: *\"((?:[^\"]++|\"\")*+)\" *|([^\n]*?))(\n|" + Pattern.quote(delimiter) + ")")
            .matcher(head);
    while (cell.find()) {
      lines
          .get(lines.size() - 1)
          .add(cell.group(1) == null ? cell.group(2) : cell.group(1).replace("\"\"", "\""));
      if (cell.group(3).equals("\n")) {
        lines.add(new ArrayList<>());
      }
    }
    List<List<String>> rows = lines.stream().skip(skip).filter(row -> filled(row) > 0).toList();
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    // Cells that are empty in every row, as after a last comma, are no part of the table.
    int used = rows.stream().mapToInt(CsvHeader::used).max().orElseThrow();
    ToIntFunction<List<String>> width = row -> Math.min(used, row.size());
    Map<Integer, Integer> counts = new TreeMap<>(Comparator.reverseOrder());
    rows.forEach(row -> counts.merge(width.applyAsInt(row), row.size() > 1 ? 1 : 0, Integer::sum));
    int usual = Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    Predicate<List<String>> naming =
        row ->
            NamedColumns.all(source).stream()
                .anyMatch(
                    name ->
                        row.stream().map(CsvHeader::clean).anyMatch(name.text()::equalsIgnoreCase));
    Predicate<List<String>> wordy = row -> row.stream().noneMatch(VALUE.asMatchPredicate());
    // A title is narrower than the table, or has little in it but its first cell.
    Optional<List<String>> wide =
        rows.stream()
            .filter(
                row ->
                    row.size() >= usual
                        && (row.get(0).isBlank()
                            || filled(row) > Math.min(2, width.applyAsInt(row) / 2)))
            .findFirst();
    List<String> header =
        wide.filter(naming)
            .or(() -> rows.stream().filter(naming.and(wordy)).findFirst())
            .or(() -> wide.filter(wordy))
            .or(() -> rows.stream().filter(row -> used(row) > 1).findFirst())
            .filter(row -> source.csv().skip().isEmpty())
            .orElse(rows.get(0));
    List<List<String>> table = rows.subList(rows.indexOf(header), rows.size());
    long agreeing =
        table.stream().filter(row -> width.applyAsInt(row) == width.applyAsInt(header)).count();
    // In a file of one column, a stray delimiter does not make the lines above it a title.
    boolean stray =
        table.size() < rows.size()
            && (agreeing == 1 || table.stream().filter(row -> row.size() == 1).count() >= agreeing);
    long support =
        (naming.test(header) ? head.length() : 0)
            + (stray ? -1 : header.size() == 1 ? 0 : agreeing);
    int narrowest = table.stream().mapToInt(List::size).min().orElseThrow();
    List<String> cells = header.subList(0, Math.max(used(header), narrowest));
    int above = skip + lines.subList(skip, lines.size()).indexOf(header);
    long breaks = lines.subList(0, above + 1).toString().lines().count() - 1;
    return Optional.of(new CsvHeader(delimiter, above, breaks, cells, support));
  }

  /** Whether a file's lines, down to the header's last, end in more than one way. */
  boolean mixesLineEnds(List<String> lines) {
    return lines.stream()
            .limit(skip + breaks + 1)
            .map(line -> line.replaceAll("[^\r\n]+", ""))
            .distinct()
            .count()
        > 1;
  }

  boolean isPadded() {
    return cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
  }

  List<String> names(Consumer<String> warn) {
    List<String> names = new ArrayList<>();
    for (String cell : cells) {
      String given = clean(cell).isEmpty() ? UNNAMED + (names.size() + 1) : clean(cell);
      String name = given;
      for (int copy = 2; names.stream().anyMatch(name::equalsIgnoreCase); copy++) {
        name = given + "_" + copy;
      }
      if (!name.equals(given)) {
        warn.accept(
            "two columns are named '" + given + "'; the later one is read as '" + name + "'");
      }
      names.add(name);
    }
    return names;
  }

  private static long filled(List<String> row) {
    return row.stream().filter(cell -> !cell.isBlank()).count();
  }

  private static int used(List<String> row) {
    return IntStream.rangeClosed(1, row.size())
        .filter(i -> !row.get(i - 1).isBlank())
        .max()
        .orElse(0);
  }

  private static String clean(String cell) {
    return cell.replace('\u00A0', ' ').replace('\n', ' ').strip();
  }
}
