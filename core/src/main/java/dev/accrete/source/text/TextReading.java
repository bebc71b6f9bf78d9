package dev.accrete.source.text;

import dev.accrete.sql.TypeKind;
import java.util.Arrays;

/** A way to read a text. The ways that fit a value are kept as bits, one for each pair. */
public record TextReading(Form form, Target target) {
  /** Leaves the text as it is. Its bit marks digits that a number would spoil, such as 007. */
  public static final TextReading TEXT = new TextReading(Form.WORD, Target.TEXT);

  public static final TextReading BOOLEAN = new TextReading(Form.WORD, Target.BOOLEAN);

  /** The bit of a number without a point or a comma, on which the forms cannot disagree. */
  static final long UNMARKED = Form.WORD.bits(4);

  /** How values are spelt, in the order of preference. */
  public enum Form {
    WORD(0),
    /** 1234.5 */
    PLAIN(1),
    /** 1,234.5 or 1'234.5 or 1 234.5 */
    POINT(2),
    /** 1.234,5 and its like */
    COMMA(3),
    /** 2024-03-24, or the source's own format */
    ISO(4),
    /** That or any other date that reads one way, such as 24 Mar 2024 */
    SPELT(5),
    /** Those or 24.03.2024 */
    DAY_FIRST(6),
    /** Those or 3/24/2024 */
    MONTH_FIRST(7);

    // The ledger keeps the bits, so other places need a new version of the reader.
    private final int shift;

    Form(int place) {
      shift = 4 * place;
    }

    /** The bits of these targets in this form. */
    public long bits(long targets) {
      return targets << shift;
    }

    boolean isIn(long fits) {
      return (fits & bits(15)) != 0;
    }

    /** The form that reads some of its values in another way. */
    Form rival() {
      return switch (this) {
        case POINT -> COMMA;
        case COMMA -> POINT;
        case DAY_FIRST -> MONTH_FIRST;
        case MONTH_FIRST -> DAY_FIRST;
        default -> this;
      };
    }

    boolean isTime() {
      return shift >= ISO.shift;
    }

    /** What a value's targets are multiplied by where it has all these forms. */
    static long all(Form... forms) {
      return Arrays.stream(forms).mapToLong(form -> form.bits(1)).sum();
    }
  }

  /** What values become, in the order of preference. None loses a digit of a value that fits it. */
  public enum Target {
    BOOLEAN(TypeKind.BOOLEAN, 1),
    TEXT(TypeKind.STRING, 2),
    INTEGER(TypeKind.INTEGER, 1),
    DOUBLE(TypeKind.DOUBLE, 2),
    /** An integer that may be written as 42.0. */
    WHOLE(TypeKind.INTEGER, 4),
    DECIMAL(TypeKind.DECIMAL, 8),
    DATE(TypeKind.DATE, 1),
    TIMESTAMP(TypeKind.TIMESTAMP, 2),
    INSTANT(TypeKind.TIMESTAMPTZ, 4);

    final TypeKind kind;
    final int bit;

    Target(TypeKind kind, int bit) {
      this.kind = kind;
      this.bit = bit;
    }
  }

  public long bit() {
    return form.bits(target.bit);
  }

  public boolean isIn(long fits) {
    return (fits & bit()) != 0;
  }

  static boolean leavesOrderOpen(long fits) {
    return Form.DAY_FIRST.isIn(fits) && Form.MONTH_FIRST.isIn(fits) && !Form.SPELT.isIn(fits);
  }

  static boolean leavesDecimalOpen(long fits) {
    return Form.POINT.isIn(fits) && Form.COMMA.isIn(fits) && (fits & UNMARKED) == 0;
  }
}
