package dev.accrete.source.text;

import dev.accrete.project.CsvOptions;
import dev.accrete.project.Source;
import dev.accrete.source.Conversions;
import dev.accrete.source.text.TextReading.Form;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * SQL that recognises and reads dates and timestamps. Every form is first rewritten to ISO, which
 * passes through unchanged, so that files with different forms can share a column.
 */
final class TimeForms {
  private static final String DAY = "\\d{4}(-\\d\\d?-|/\\d\\d?/)\\d\\d?";
  private static final String CLOCK = "[T ]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?";
  private static final String OFFSET = " ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)";
  private static final String MERIDIEM = "[ \u00A0\u202F]?[AaPp][Mm]";
  private static final String ANY_CLOCK =
      "(,?" + CLOCK + "(" + MERIDIEM + "|" + OFFSET + "| GMT)?)?";
  private static final String WEEKDAY = "(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final String MONTH =
      "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?";
  private static final String NTH = "(\\d\\d?)(?:st|nd|rd|th|\\.)?";
  private static final List<String> CLOCKS =
      List.of(" %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M:%S %p", " %I:%M %p");

  /** How a date begins, and how its groups make an ISO date. */
  private record Spelling(String pattern, String iso) {}

  private static final String YEAR_LAST = "^(\\d\\d?)[./-](\\d\\d?)[./-](\\d{4})";
  private static final Spelling DAY_FIRST = new Spelling(YEAR_LAST, "\\3-\\2-\\1");
  private static final Spelling MONTH_FIRST = new Spelling(YEAR_LAST, "\\3-\\1-\\2");
  private static final List<Spelling> SPELT =
      List.of(
          new Spelling(WEEKDAY + MONTH + "[ /-]" + NTH + ",?[ /-](\\d{4})", "\\3-\\1-\\2"),
          new Spelling(WEEKDAY + NTH + "[ /-]?" + MONTH + ",?[ /-]?(\\d{4})", "\\3-\\2-\\1"),
          new Spelling("(?i)^(\\d{4})[ /-]" + MONTH + "[ /-](\\d\\d?)", "\\1-\\2-\\3"),
          new Spelling("^(\\d{4})[./-](\\d\\d?)[./-](\\d\\d?)", "\\1-\\2-\\3"));

  private final TextSql sql;
  private final Dialect dialect;
  private final Source source;
  private final CsvOptions options;
  private final Conversions conversions;

  TimeForms(TextSql sql, Source source, Conversions conversions) {
    this.sql = sql;
    this.dialect = sql.dialect();
    this.source = source;
    this.options = source.csv();
    this.conversions = conversions;
  }

  /** Whether a value that begins with a letter may be a time. */
  String mayBeginWithLetter(String v) {
    return hasFormat() ? "TRUE" : sql.matches(v, "[A-Za-z]{3}.*\\d{4}.*");
  }

  /** The readings that fit a value. */
  String fits(String v) {
    String t = formatted(v);
    long oneWay = Form.all(Form.SPELT, Form.DAY_FIRST, Form.MONTH_FIRST);
    long all = oneWay + Form.ISO.bits(1);
    CaseExpression tests =
        new CaseExpression()
            .when(sql.matches(t, DAY), valid(t, TypeKind.DATE, 7 * all))
            .when(sql.matches(t, DAY + CLOCK), valid(t, TypeKind.TIMESTAMP, 6 * all))
            .when(sql.matches(t, DAY + CLOCK + OFFSET), valid(t, TypeKind.TIMESTAMPTZ, 4 * all));
    if (options.dateFormat().isPresent()) {
      return tests.otherwise(0);
    }
    // A timestamp_format leaves only bare dates to infer.
    String clock = hasFormat() ? "" : ANY_CLOCK;
    String targets =
        new CaseExpression()
            .when(v + " NOT LIKE '%:%'", 7)
            .when(sql.matches(v, ".*" + CLOCK + "(" + MERIDIEM + ")?"), 6)
            .otherwise(4);
    List<String> spelt =
        SPELT.stream().map(each -> sql.matches(v, each.pattern() + clock)).toList();
    return tests
        .when(
            sql.matches(v, YEAR_LAST + clock),
            "%s * (%s + %s)"
                .formatted(
                    targets,
                    valid(iso(v, List.of(DAY_FIRST)), TypeKind.TIMESTAMPTZ, Form.DAY_FIRST.bits(1)),
                    valid(
                        iso(v, List.of(MONTH_FIRST)),
                        TypeKind.TIMESTAMPTZ,
                        Form.MONTH_FIRST.bits(1))))
        .when(
            isMistakable() ? "FALSE" : String.join(" OR ", spelt),
            targets + " * " + valid(iso(v, SPELT), TypeKind.TIMESTAMPTZ, oneWay))
        .otherwise(0);
  }

  /** The value of a text that the reading fits. */
  Typed read(String v, TextReading reading) {
    String t = formatted(v);
    Spelling order = reading.form() == Form.DAY_FIRST ? DAY_FIRST : MONTH_FIRST;
    String iso =
        switch (reading.form()) {
          case ISO -> t;
          case SPELT -> iso(t, SPELT);
          default ->
              CaseExpression.either(
                  sql.matches(t, YEAR_LAST + ".*"), iso(t, List.of(order)), iso(t, SPELT));
        };
    Typed value = cast(iso, reading.target().kind);
    if (value.kind() != TypeKind.TIMESTAMPTZ || source.zone().isEmpty()) {
      return value;
    }
    // Values without an offset are in the source's zone.
    return new Typed(
        CaseExpression.either(
            sql.matches(t, ".*" + CLOCK + "(" + OFFSET + "| GMT)"),
            value.sql(),
            conversions.instant(cast(iso, TypeKind.TIMESTAMP)).sql()),
        value.type());
  }

  private Typed cast(String iso, TypeKind kind) {
    ColumnType type = dialect.type(kind);
    return new Typed(dialect.cast(sql.castable(iso, kind), type), type);
  }

  private String valid(String iso, TypeKind kind, long bits) {
    ColumnType type = dialect.type(kind);
    return CaseExpression.either(sql.tryCast(sql.castable(iso, kind), type) + " IS NULL", 0, bits);
  }

  private String iso(String v, List<Spelling> spellings) {
    String iso = v;
    for (Spelling spelling : spellings) {
      iso = sql.replace(iso, spelling.pattern() + ",?", spelling.iso());
    }
    iso = "REPLACE(UPPER(" + iso + "), 'GMT', 'Z')";
    for (Month month : spellings.size() > 1 ? Month.values() : new Month[0]) {
      iso = "REPLACE(%s, '%.3s', '%d')".formatted(iso, month.name(), month.getValue());
    }
    String padded =
        sql.replace(
            iso, "[T ](\\d+:\\d+)(:\\d+)?(\\.\\d{1,6})?\\d*\\D?([AP]M)$", " \\1\\2:00\\3.0 \\4");
    // Seconds and their fraction were added for times without them, and go where there are two.
    String twelve =
        sql.replace(sql.replace(padded, "(:\\d+:\\d+):00", "\\1"), "(\\.\\d+)\\.0 ", "\\1 ");
    return CaseExpression.either(
        sql.matches(v, ".*\\d" + MERIDIEM), sql.parse(twelve, "%Y-%m-%d %I:%M:%S.%f %p"), iso);
  }

  private String formatted(String v) {
    if (!hasFormat()) {
      return v;
    }
    List<String> attempts = new ArrayList<>();
    formats().forEach(format -> attempts.add(parsed(v, format)));
    options
        .dateFormat()
        .filter(format -> !hasClock(format))
        .ifPresent(format -> CLOCKS.forEach(clock -> attempts.add(parsed(v, format + clock))));
    attempts.add(isMistakable() ? CaseExpression.either(v + " IS NULL", "NULL", "'?'") : v);
    return "COALESCE(" + String.join(", ", attempts) + ")";
  }

  private String parsed(String v, String format) {
    Optional<Long> unit = CsvOptions.microsIn(format);
    if (unit.isPresent()) {
      String count = sql.tryCast(v, dialect.type(new DeclaredType(TypeKind.DECIMAL, 28, 9)));
      String micros = "FLOOR(" + count + " * " + unit.get() + ")";
      // After the year 9999, the unit is another.
      return CaseExpression.either(
          "ABS(" + micros + ") < 253402300800000000",
          "(" + sql.sinceEpoch(dialect.cast(micros, dialect.type(TypeKind.INTEGER))) + " || 'Z')",
          "NULL");
    }
    // %f takes no more than six places.
    String text = format.contains("%f") ? sql.replace(v, "(:\\d\\d[.,]\\d{6})\\d+", "\\1") : v;
    // %Y takes 24 for the year 24, which nobody means.
    String time = "NULLIF(" + sql.replace(sql.parse(text, format), "^0.*", "") + ", '')";
    return hasClock(format) ? time : "SUBSTR(" + time + ", 1, 10)";
  }

  private Stream<String> formats() {
    return Stream.concat(options.dateFormat().stream(), options.timestampFormat().stream());
  }

  private boolean hasFormat() {
    return formats().findAny().isPresent();
  }

  // Where a format looks like ISO and is not, a value that misses it must not pass as ISO.
  private boolean isMistakable() {
    return formats().anyMatch(format -> format.matches("%Y.%-?d.*"));
  }

  private static boolean hasClock(String format) {
    return format.matches(".*%-?[HIXcT].*");
  }
}
