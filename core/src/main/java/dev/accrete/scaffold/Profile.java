package dev.accrete.scaffold;

import dev.accrete.engine.Engine;
import dev.accrete.engine.EngineSettings.Access;
import dev.accrete.engine.Row;
import dev.accrete.error.Reporter;
import dev.accrete.input.Input;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.ProjectLoader;
import dev.accrete.run.Workspace;
import dev.accrete.sql.Column;
import dev.accrete.sql.TypeKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What one column of a user's file holds.
 *
 * @param sql how SQL names it
 * @param values how many are not NULL
 * @param places the decimal places of a double, up to 5
 * @param least the smallest of its numbers, or 0
 * @param doubt what a run would say about it, if anything
 * @param words those of its values that stand for NULL in some files, or for all of a breakdown
 * @param spoilt whether it is text only because of the words for NULL
 */
record Profile(
    Column column,
    String sql,
    long values,
    long distinct,
    long places,
    long least,
    String doubt,
    List<String> words,
    boolean spoilt) {
  static final List<String> NULL_WORDS =
      List.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N");
  private static final Pattern LABEL =
      Pattern.compile(
          "(.*_)?(id|key|no|nr|num|ref|sku|ean|upc|isbn|iban|zip|year|quarter|qtr|month|week|day|hour|minute|lat|latitude|lon|lng|longitude|index|rank)"
              + "|.*(number|nummer|nbr|code|phone)|(id|nr|no)_(?!of_).*|column\\d*|unnamed_\\d+"
              + "|(.*_)?(order|invoice|account|acct|customer|cust|client|user|product|item|store|shop|ticket|transaction|receipt|employee|session|serial|line)(id|key|no|nr|num|ref)?");
  private static final Pattern MONEY =
      Pattern.compile(
          "(.*(amount|price|cost|revenue|sales|payment|profit|balance|salary|discount"
              + "|betrag|preis|umsatz|montant|prix|importe|precio)"
              + "|(.*_)?(fee|tax|paid|spend|fare|tip|net|gross|(sub)?total|dollar|usd|eur|gbp|chf))s?(_(usd|eur|gbp|chf|paid|due|total))?");
  private static final Pattern PERSON =
      Pattern.compile(
          ".*(user|customer|client|household|account|member|guest|buyer|visitor|player).*");

  /** Reads a source, given as YAML, in a project of its own that is gone afterwards. */
  static List<Profile> of(String name, String source) {
    String file = "sources/" + name + ".yml";
    try {
      Path folder = Files.createTempDirectory("accrete-init");
      try {
        Scaffold.write(folder, Map.of("accrete.yml", "name: init\n", file, source));
        Project project = ProjectLoader.loadInMemory(folder).orThrow();
        List<String> warnings = new ArrayList<>();
        Reporter listener =
            new Reporter() {
              @Override
              public void warning(String message) {
                warnings.add(message);
              }
            };
        try (Workspace workspace =
            Workspace.open(project, Access.READ, Optional.empty(), listener)) {
          return of(workspace.input(name), workspace.context().engine(), warnings);
        }
      } finally {
        for (String part : List.of(file, "sources", "accrete.yml", "")) {
          Files.deleteIfExists(folder.resolve(part));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Profile> of(Input input, Engine engine, List<String> warnings) {
    Set<String> keywords =
        engine
            .query(
                "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'")
            .rows()
            .stream()
            .map(row -> row.text(0))
            .collect(Collectors.toSet());
    String nulls =
        NULL_WORDS.stream().map(engine.dialect()::string).collect(Collectors.joining(", "));
    List<Column> columns = input.columns();
    StringJoiner select =
        new StringJoiner(", ", "SELECT ", " FROM " + input.relation() + " AS file");
    for (Column column : columns) {
      String value = engine.dialect().quote(column.name());
      select.add("COUNT(" + value + ")");
      select.add("COUNT(DISTINCT " + value + ")");
      select.add(
          column.type().kind() == TypeKind.DOUBLE
              ? "coalesce(max(CASE WHEN %1$s IS NULL THEN 0 WHEN NOT abs(%1$s) < 1e12 THEN 5 ELSE len([p FOR p IN range(5) IF abs(round(%1$s * 10 ** p) / 10 ** p - %1$s) > 1e-14 * abs(%1$s)]) END), 0)"
                  .formatted(value)
              : "0");
      select.add(
          column.type().kind().isNumber()
              ? "coalesce(TRY_CAST(min(" + value + ") AS BIGINT), 0)"
              : "0");
      if (column.type().kind() == TypeKind.STRING) {
        select.add(
            "string_agg(DISTINCT %1$s, ' ') FILTER (%1$s IN ('all', %2$s))"
                .formatted(value, nulls));
        select.add(
            "coalesce(bool_and(TRY_CAST(%1$s AS DOUBLE) IS NOT NULL OR TRY_CAST(%1$s AS DATE) IS NOT NULL) FILTER (%1$s NOT IN (%2$s)) AND bool_or(%1$s IN (%2$s)), FALSE)"
                .formatted(value, nulls));
      } else {
        select.add("NULL").add("FALSE");
      }
    }
    Row row = engine.query(select.toString()).only();
    List<Profile> profiles = new ArrayList<>();
    for (Column column : columns) {
      int at = 6 * profiles.size();
      String name = column.name();
      boolean plain = Yaml.isIdentifier(name) && !keywords.contains(Name.key(name));
      profiles.add(
          new Profile(
              column,
              plain ? name : engine.dialect().quote(name),
              row.integer(at),
              row.integer(at + 1),
              row.integer(at + 2),
              row.integer(at + 3),
              warnings.stream()
                  .filter(text -> text.contains("column '" + name + "'"))
                  .findFirst()
                  .orElse(""),
              List.of(row.text(at + 4).split(" ", -1)),
              row.bool(at + 5)));
    }
    return profiles;
  }

  static String describe(List<Profile> columns) {
    return columns.stream()
        .map(column -> column.name() + " (" + Name.key(column.kind().name()) + ")")
        .collect(Collectors.joining(", "));
  }

  /** Whether it is money that has had no cents so far, or is text because of a currency sign. */
  boolean priced() {
    return doubt.contains("decimal(18,2)") || (kind() == TypeKind.INTEGER && isMoney());
  }

  private boolean isMoney() {
    return MONEY.matcher(word()).matches() && !isLabel();
  }

  /** The type to declare; none where that would hide a doubt, or there is no word for it. */
  Optional<String> settledType() {
    if (values == 0 || !doubt.isEmpty() || kind() == TypeKind.ARRAY || kind() == TypeKind.OTHER) {
      return Optional.empty();
    }
    // A decimal would round the later values of a weight or a rate that has two places so far.
    if (kind() == TypeKind.DOUBLE && isMoney() && places <= 4) {
      return Optional.of(moneyType());
    }
    return Optional.of(Name.key(kind() == TypeKind.DECIMAL ? column.type().sql() : kind().name()));
  }

  /** A decimal that holds its values. */
  String moneyType() {
    return places <= 2 ? "decimal(18,2)" : places <= 4 ? "decimal(18,4)" : "decimal(38,12)";
  }

  String name() {
    return column.name();
  }

  TypeKind kind() {
    return column.type().kind();
  }

  /** Its name as part of a metric's. */
  String word() {
    return Yaml.identifier(name(), "column");
  }

  /** Whether its name says that its numbers label things, so that a sum would mean nothing. */
  boolean isLabel() {
    return LABEL.matcher(word()).matches() || name().endsWith("#");
  }

  boolean isPerson() {
    return PERSON.matcher(word()).matches();
  }

  boolean repeats() {
    return distinct > 1 && distinct < values;
  }
}
