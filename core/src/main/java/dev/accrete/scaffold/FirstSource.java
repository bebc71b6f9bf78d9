package dev.accrete.scaffold;

import dev.accrete.error.AccreteException;
import dev.accrete.error.Reporter;
import dev.accrete.error.Suggestions;
import dev.accrete.project.CsvOptions;
import dev.accrete.sql.TypeKind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Settles the time, the options and the types of a source for a user's file. */
final class FirstSource {
  private static final Pattern NOT_THE_EVENT =
      Pattern.compile(".*(birth|dob|updated|modified|expir|due|end).*");
  private static final Pattern TIME_LIKE =
      Pattern.compile(".*(date|datum|day|time|epoch|created).*|(.*_)?(ts|dt|at)");

  private final String name;
  private final String path;
  private final Scaffold.Data data;
  private final Reporter reporter;
  private final Map<String, String> csv;
  private final Map<String, String> types = new LinkedHashMap<>();
  private Optional<String> time = Optional.empty();
  private List<Profile> columns;

  FirstSource(String name, String path, Scaffold.Data data, Reporter reporter) {
    this.name = name;
    this.path = path;
    this.data = data;
    this.reporter = reporter;
    this.csv = new LinkedHashMap<>(data.csv());
    columns = withNulls(profile());
    readDigitsAsTime();
    time = Optional.of(chooseTime(columns).name());
    boolean parquet = path.matches("(?i).*\\.(parquet|parq|pq)(\\.gz)?");
    for (Profile column : columns) {
      if (column.priced() && !parquet) {
        declareMoney(column);
      }
    }
    types.clear();
    for (Profile column : columns) {
      if (column.spoilt()) {
        reporter.warning(
            "%s has %s among its numbers or dates, so it is read as text. If that means no value in every column, list it under csv: {nulls: [...]} in sources/%s.yml"
                .formatted(column.name(), String.join(" and ", column.words()), name));
      }
      column
          .settledType()
          .filter(type -> !parquet || column.kind() == TypeKind.DOUBLE)
          .ifPresent(type -> types.put(column.name(), type));
    }
  }

  List<Profile> columns() {
    return columns;
  }

  String time() {
    return time.orElseThrow();
  }

  String yaml(String file) {
    StringJoiner declared =
        new StringJoiner(
                "\n  ", "types: # a decimal rounds; any other misfit stops the run\n  ", "\n")
            .setEmptyValue("");
    types.forEach((column, type) -> declared.add(Yaml.text(column) + ": " + type));
    return "file: "
        + Yaml.line(file)
        + time.map(
                column -> "\ntime: " + Yaml.text(column) + " # the column that puts a row in a day")
            .orElse("")
        + "\n"
        + data.sheet().map(sheet -> "sheet: " + Yaml.text(sheet) + "\n").orElse("")
        + csv()
        + declared;
  }

  // Digits such as 20240301 are a number until their column is said to be a time.
  private void readDigitsAsTime() {
    boolean hasFormat = csv.containsKey("date_format") || csv.containsKey("timestamp_format");
    if (!hasFormat
        || (data.time().isEmpty() && columns.stream().anyMatch(column -> column.kind().isTime()))) {
      return;
    }
    // Any count is a time since 1970, but an id or a small one is hardly meant as one.
    boolean epoch = CsvOptions.microsIn(csv.getOrDefault("timestamp_format", "")).isPresent();
    Predicate<Profile> timeLike = column -> TIME_LIKE.matcher(column.word()).matches();
    Predicate<Profile> likely =
        column ->
            epoch
                ? column.least() >= 100_000_000 && (timeLike.test(column) || !column.isLabel())
                : column.least() >= 0;
    List<Profile> candidates =
        columns.stream()
            .filter(column -> column.values() > 0 && !column.kind().isTime())
            .filter(
                column ->
                    data.time().map(column.name()::equalsIgnoreCase).orElse(likely.test(column)))
            .sorted(Comparator.comparing(timeLike.negate()::test))
            .toList();
    for (Profile candidate : candidates) {
      time = Optional.of(candidate.name());
      try {
        columns = profile();
        return;
      } catch (AccreteException e) {
        // A count that is no time in this unit is one in another, which the message names.
        if (data.time().isPresent() || epoch) {
          throw e;
        }
        time = Optional.empty();
      }
    }
  }

  // Amounts with a currency sign are text so far, and show their places only as numbers.
  private void declareMoney(Profile amounts) {
    String column = amounts.name();
    try {
      types.put(column, "double");
      Profile numbers =
          amounts.kind().isNumber()
              ? amounts
              : profile().stream()
                  .filter(each -> each.name().equals(column))
                  .findAny()
                  .orElseThrow();
      types.put(column, numbers.moneyType());
      columns = profile();
    } catch (AccreteException e) {
      // It keeps its inferred type, and a run says why if that is text.
      types.remove(column);
    }
  }

  private String csv() {
    StringJoiner options = new StringJoiner(", ", "csv: {", "}\n").setEmptyValue("");
    csv.forEach((key, value) -> options.add(Yaml.text(key) + ": " + option(key, value)));
    return options.toString();
  }

  private static String option(String key, String value) {
    if (key.equals("nulls")) {
      return Arrays.stream(value.split(",", -1))
          .map(Yaml::text)
          .collect(Collectors.joining(", ", "[", "]"));
    }
    return key.equals("skip") && value.matches("\\d+") ? value : Yaml.text(value);
  }

  private List<Profile> profile() {
    try {
      return Profile.of(name, yaml(path));
    } catch (AccreteException e) {
      // The source's file that these places are in was never written.
      String message = e.message().replaceAll("(?m)^sources/" + name + "\\.yml:\\d+:\\d+: ", "");
      boolean settles =
          Stream.of("csv:", "_format", "decimal", "delimiter", "encoding", "skip", "nulls")
              .anyMatch(message::contains);
      throw new AccreteException(
          e.kind(),
          message
              + (message.contains("'sheet'")
                  ? "\nGive init a sheet as --sheet NAME."
                  : settles ? "\nGive init a csv option as --csv KEY=VALUE." : ""),
          e);
    }
  }

  // NA means no value among numbers, but among names it may be Namibia, and the option is for both.
  private List<Profile> withNulls(List<Profile> columns) {
    List<String> nulls =
        Profile.NULL_WORDS.stream()
            .filter(
                word ->
                    columns.stream()
                        .filter(column -> column.words().contains(word))
                        .map(Profile::spoilt)
                        .distinct()
                        .toList()
                        .equals(List.of(true)))
            .toList();
    boolean isCsv = !path.matches("(?i).*\\.(parquet|jsonl?|ndjson)(\\.gz|\\.zst)?");
    if (nulls.isEmpty() || !isCsv || csv.containsKey("nulls")) {
      return columns;
    }
    csv.put("nulls", String.join(",", nulls));
    reporter.info("Taking " + String.join(" and ", nulls) + " to mean no value.");
    return profile();
  }

  private Profile chooseTime(List<Profile> columns) {
    List<Profile> candidates = columns;
    if (data.time().isPresent()) {
      String wanted = data.time().get();
      candidates =
          columns.stream().filter(column -> column.name().equalsIgnoreCase(wanted)).toList();
      if (candidates.isEmpty()) {
        throw AccreteException.invalid(
            data.file()
                + " has no column '"
                + wanted
                + "'"
                + Suggestions.didYouMean(wanted, columns.stream().map(Profile::name).toList()));
      }
    }
    if (columns.stream().allMatch(column -> column.values() == 0)) {
      throw AccreteException.invalid(
          data.file() + " has no rows, so there is no telling what its columns hold");
    }
    return candidates.stream()
        .filter(column -> column.kind().isTime())
        .min(
            Comparator.comparing((Profile column) -> NOT_THE_EVENT.matcher(column.word()).matches())
                .thenComparingLong(column -> -column.values()))
        .orElseThrow(
            () ->
                AccreteException.invalid(
                    data.time()
                            .map(wanted -> wanted + " is not a date or a timestamp")
                            .orElse("no column is a date or a timestamp")
                        + " in "
                        + data.file()
                        + ", which has "
                        + Profile.describe(columns)
                        + ".\nA view needs one. If dates are written in another way, say how, as in --csv date_format=%Y%m%d or --csv timestamp_format=epoch_seconds."));
  }
}
