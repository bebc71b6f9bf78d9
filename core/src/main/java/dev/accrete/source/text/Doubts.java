package dev.accrete.source.text;

import dev.accrete.project.Source;
import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.TypeKind;
import java.util.regex.Pattern;

/** What is said about a column whose values cannot be read, or can be read in two ways. */
public record Doubts(Source source, String column) {
  private static final int LONGEST_EXAMPLE = 60;
  private static final Pattern WITH_UNIT =
      Pattern.compile(
          "[(-]?\\p{Sc}\\h?[(-]?\\d[\\d.,'\\h]*\\)?|[(-]?\\d[\\d.,'\\h]*[\\p{Sc}%]\\)?|\\(\\d[\\d,]*\\.\\d+\\)");

  /** Whether a value is a number with a currency or percent sign, or in brackets. */
  static boolean hasUnit(String value) {
    return WITH_UNIT.matcher(value).matches();
  }

  static String shorten(String value) {
    return value.codePointCount(0, value.length()) <= LONGEST_EXAMPLE
        ? value
        : value.substring(0, value.offsetByCodePoints(0, LONGEST_EXAMPLE)) + "...";
  }

  /** A value that is not of its column's declared type. */
  public String misfit(String value, DeclaredType type) {
    if (type.kind() == TypeKind.INTEGER && value.matches("(?i)[\\d.,]+e\\+?\\d+")) {
      return "%s, which does not fit its type %s. A spreadsheet writes a long number so, and may have cut its last digits. Export it again in full, or give the column the type string%s"
          .formatted(has(value), type, where());
    }
    String option =
        type.kind().isTime()
            ? formatOption(value) + " or nulls"
            : type.kind().isNumber() && value.matches(".*\\d.*[.,].*")
                ? "decimal or nulls"
                : "nulls";
    return "%s, which does not fit its type %s. Mend the value, change the type, or set %s under csv%s"
        .formatted(has(value), type, option, where());
  }

  /** A value that the type of the other files would change. */
  public String rounded(String value, String type) {
    return "%s, which would lose digits as %s, the type that its files have in common. Give it a type that holds every value under types%s"
        .formatted(has(value), type, where());
  }

  /** Two spellings of one number, in a column that tells rows apart. */
  public String twins(String one, String other) {
    return "column '%s' has the values '%s' and '%s', which are one number, and is used as a key or a group. Set types: {%1$s: string}%s to keep them apart, or double to take them as one"
        .formatted(column, one, other, where());
  }

  String noTime(String value) {
    return "%s, which is not a date or a timestamp in a known form. Mend the value, or set %s or nulls under csv%s"
        .formatted(has(value), formatOption(value), where());
  }

  /** Values that can each be read, but not all in one way. */
  String mixed(boolean time) {
    String forms =
        time
            ? "day-first and month-first dates. Write them in one order, and name it with date_format"
            : "decimal points and decimal commas. Write them in one way, and name it with decimal";
    return "column '" + column + "' mixes " + forms + " under csv" + where();
  }

  String currencies(String signs) {
    return "column '%s' has amounts in different currencies (%s), which do not add up. Give it the type string%s, and convert them in SQL"
        .formatted(column, signs, where());
  }

  String openOrder(String value) {
    return "%s, and all its dates read both day-first and month-first. Say which with csv: {date_format: \"%%d%s%%m%2$s%%Y\"} or \"%%m%2$s%%d%2$s%%Y\"%s"
        .formatted(has(value), value.replaceFirst("(?s)\\d+(.).*", "$1"), where());
  }

  String openDecimal(String value) {
    return has(value)
        + ", which may have a decimal mark or a thousands mark. Name the decimal mark with csv: {decimal: \".\"} or \",\", or give the column the type string,"
        + where();
  }

  /** Why a column of numbers or times but for a few values is text. */
  String asText(String value) {
    if (hasUnit(value)) {
      return has(value)
          + ", a number with a unit, so it is read as text. "
          + (value.endsWith("%")
              ? "Give it the type string" + where() + ", and take the unit off in SQL"
              : "To read it as a number, give it the type decimal(18,2)" + where());
    }
    String cause =
        value.isEmpty()
            ? "column '"
                + column
                + "' has values of different kinds, so it is read as text. Give it another type, or set decimal, date_format or nulls under csv"
            : has(value)
                + " among its numbers, dates or booleans, so it is read as text. If that means no value, list it under csv: {nulls: [...]}";
    return cause + where() + "; if text is right, give the column the type string";
  }

  String decimalComma() {
    return "column '%s' is read as text. If its commas are decimal marks, set csv: {decimal: \",\"}%s; if not, give the column the type string"
        .formatted(column, where());
  }

  String tooLong() {
    return "column '%s' has numbers with more digits than any type holds, so it is read as text. To round them, give it the type double%s"
        .formatted(column, where());
  }

  String staysText(String type) {
    return "column '%s' stays text, as it was, though its values would now pass as %s. Give it either type under types%s"
        .formatted(column, type, where());
  }

  private String has(String value) {
    return "column '" + column + "' has the value '" + shorten(value) + "'";
  }

  private String where() {
    return " in " + source.name().at().path();
  }

  private static String formatOption(String value) {
    if (value.matches("\\d{9,16}(\\.\\d+)?")) {
      int digits = value.replaceFirst("\\..*", "").length();
      return "date_format, timestamp_format (epoch_"
          + (digits < 12 ? "seconds" : digits < 15 ? "millis" : "micros")
          + " for a count since 1970)";
    }
    return value.contains(":") ? "date_format, timestamp_format" : "date_format";
  }
}
