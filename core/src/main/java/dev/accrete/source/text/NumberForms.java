package dev.accrete.source.text;

import dev.accrete.source.text.TextReading.Form;
import dev.accrete.source.text.TextReading.Target;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import java.util.Optional;

/** SQL that recognises and reads numbers. Values come trimmed, and never empty. */
final class NumberForms {
  private static final String SPACE = "[ \u00A0\u202F]";
  private static final String UNPADDED = "0|[1-9]\\d*";
  private static final String EXPONENT = "([eE][+-]?\\d{1,3})?";
  private static final String DIGITS = "[+-]?\\d+";
  private static final String CURRENCY = SPACE + "*\\p{Sc}" + SPACE + "*";

  /** What every number is like, and no date. */
  static final String ANY = "[+-]?\\d*([.,'’ \u00A0\u202F]\\d{3})*([.,]\\d*)?" + EXPONENT;

  private final TextSql sql;
  private final Optional<String> decimal;

  NumberForms(TextSql sql, Optional<String> decimal) {
    this.sql = sql;
    this.decimal = decimal;
  }

  /** Adds the commonest numbers, which need no further test. */
  CaseExpression common(CaseExpression tests, String v, boolean semicolons) {
    int fraction = Target.DOUBLE.bit + Target.DECIMAL.bit;
    String places = semicolons ? "\\d?" : "\\d{0,5}";
    return tests
        .when(sql.matches(v, "0|-?[1-9]\\d{0,14}"), ofDigits("15") + " + " + TextReading.TEXT.bit())
        .when(
            allows(".") ? sql.matches(v, "-?(0|[1-9]\\d{0,8})\\." + places + "[1-9]") : "FALSE",
            fraction * Form.all(Form.PLAIN, Form.POINT));
  }

  /** The readings that fit a value; with a declared type, those that give one of that type. */
  String fits(String v, Optional<ColumnType> declared, boolean semicolons) {
    String digits = declared.isPresent() ? "\\d+" : UNPADDED;
    // A long run of digits after a plus is a telephone number.
    String integer =
        sql.matches(v, "-?(" + UNPADDED + ")|\\+(0|[1-9]\\d{0,6})") + " AND " + isLong(v);
    String bare = ofDigits(targets(v, declared));
    // 1.234 is in doubt only among semicolons, which are the sign of a decimal comma.
    boolean doubt = semicolons || decimal.isPresent();
    String amount = declared.isPresent() ? withoutCurrency(v) : v;
    String point = allows(".") ? sql.matches(amount, grouped(digits, ".", ",")) : "FALSE";
    String comma =
        allows(",")
            ? sql.matches(amount, grouped(digits, ",", "."))
                + (doubt ? "" : " AND (%1$s LIKE '%%,%%' OR %1$s NOT LIKE '%%.%%')".formatted(v))
            : "FALSE";
    String plain =
        sql.matches(v, "[+-]?((" + digits + ")(\\.\\d*)?|\\.\\d+)" + EXPONENT)
            + (doubt ? " AND NOT " + sql.matches(v, grouped(digits, ",", ".")) : "");
    return new CaseExpression()
        .when(
            sql.matches(v, DIGITS),
            declared.isPresent()
                ? bare
                : CaseExpression.either(integer, bare, 0) + " + " + TextReading.TEXT.bit())
        .when(
            allows(".") ? plain : "FALSE",
            targets(v, declared) + " * " + Form.all(Form.PLAIN, Form.POINT))
        .otherwise(
            String.join(
                " + ",
                in(Form.POINT, point, v, declared),
                in(Form.COMMA, comma, v, declared),
                CaseExpression.either(sql.matches(v, "[^.,]*"), TextReading.UNMARKED, 0)));
  }

  /** The value of a text that the reading fits. */
  Typed read(String v, TextReading reading, ColumnType type) {
    String plain = plain(v, reading.form());
    return new Typed(
        sql.dialect().cast(reading.target() == Target.WHOLE ? whole(plain) : plain, type), type);
  }

  private String in(Form form, String matches, String v, Optional<ColumnType> declared) {
    return CaseExpression.either(
        matches, targets(plain(v, form), declared) + " * " + form.bits(1), 0);
  }

  private String ofDigits(String targets) {
    long forms = Form.all(Form.PLAIN, Form.POINT, Form.COMMA);
    return targets + " * " + forms + " + " + TextReading.UNMARKED;
  }

  private String targets(String plain, Optional<ColumnType> declared) {
    if (declared.isPresent() && declared.get().kind() != TypeKind.INTEGER) {
      return CaseExpression.either(
          sql.tryCast(plain, declared.get()) + " IS NULL", 0, Target.DECIMAL.bit);
    }
    int decimals = declared.isPresent() ? 0 : Target.DECIMAL.bit;
    String fixed =
        new CaseExpression()
            .when(sql.matches(plain, ".*[eE].*"), 0)
            .when(
                "NOT ("
                    + sql.matches(plain, DIGITS + "(\\.0*)?")
                    + " AND "
                    + isLong(whole(plain))
                    + ")",
                decimals)
            .when(plain + " LIKE '%.%'", decimals + Target.WHOLE.bit)
            .otherwise(decimals + Target.WHOLE.bit + Target.INTEGER.bit);
    return declared.isPresent() ? fixed : "(" + fixed + " + " + asDouble(plain) + ")";
  }

  // Any 15 digits come back from a double. More do where a program printed them from one.
  private String asDouble(String plain) {
    ColumnType type = sql.dialect().type(TypeKind.DOUBLE);
    String number = sql.tryCast(plain, type);
    String digits = significant(plain);
    return new CaseExpression()
        .when(sql.matches(plain, "[^eE]{1,15}"), Target.DOUBLE.bit)
        .when(
            digits + " = " + significant(sql.dialect().text(new Typed(number, type))),
            Target.DOUBLE.bit)
        .when(
            digits + " = " + significant(sql.print(number, "LENGTH(" + digits + ")")),
            Target.DOUBLE.bit)
        .otherwise(0);
  }

  private String significant(String number) {
    return sql.replace(sql.replace(number, "[eE].*|\\D", ""), "^0+|0+$", "");
  }

  private String plain(String v, Form form) {
    if (form == Form.PLAIN) {
      return v;
    }
    String mark = form == Form.COMMA ? "," : ".";
    String kept = sql.replace(v, "[^\\deE(+" + mark + "-]", "");
    return "TRANSLATE(" + kept + ", '(,', '-.')";
  }

  // $5, -$5, $-5, 5 €, ($5) and $(5).
  private String withoutCurrency(String v) {
    String unsigned =
        sql.replace(
            v,
            "^([(+-]?)" + CURRENCY + "(.*)$|^(.*\\d\\)?)" + CURRENCY + "(\\)?)$",
            "\\1\\2\\3\\4");
    return sql.replace(unsigned, "^\\((.*)\\)$", "-\\1");
  }

  private String whole(String plain) {
    return sql.replace(plain, "\\.0*$", "");
  }

  private String isLong(String digits) {
    return sql.tryCast(digits, sql.dialect().type(TypeKind.INTEGER)) + " IS NOT NULL";
  }

  private boolean allows(String mark) {
    return decimal.orElse(mark).equals(mark);
  }

  private static String grouped(String digits, String mark, String thousands) {
    return "[+-]?((%s|[1-9]\\d{0,2}(([%s]\\d{3})+|(%s\\d{3})+|(['’]\\d{3})+))([%s]\\d*)?|[%4$s]\\d+)"
            .formatted(digits, thousands, SPACE, mark)
        + EXPONENT;
  }
}
