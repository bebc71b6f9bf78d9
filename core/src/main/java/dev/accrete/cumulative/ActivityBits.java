package dev.accrete.cumulative;

import dev.accrete.sql.BitArrays;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An entity's active periods as bits, in words of 63. Bit 0 of the first word is the newest period
 * of a span; a snapshot that is older starts further in.
 */
record ActivityBits(Dialect dialect, int words) {
  /** The word of the newest periods. */
  static final String FIRST = column(0);

  private static final int WORD = BitArrays.BITS;

  /** As many words as the snapshots of a span read, of a history of {@code size} periods. */
  static ActivityBits of(Dialect dialect, long periodsInSpan, int size) {
    return new ActivityBits(
        dialect, (int) (Math.min(periodsInSpan - 1 + WORD, size) - 1) / WORD + 1);
  }

  private static String column(int word) {
    return "bits_" + word;
  }

  List<String> columns() {
    return IntStream.range(0, words).mapToObj(ActivityBits::column).toList();
  }

  /** The aggregate that makes a word from each active period's slot. */
  String gather(int word, String slot) {
    String place = word == 0 ? slot : "(" + slot + " - " + word * WORD + ")";
    return "BIT_OR(CASE WHEN %s BETWEEN 0 AND %s THEN %s ELSE 0 END)"
        .formatted(place, WORD - 1, dialect.shiftLeft(integer(1), place));
  }

  /** The 63 bits from slot {@code back} on. */
  String from(String back) {
    List<String> cases = new ArrayList<>();
    for (int word = 0; word < words; word++) {
      String offset = word == 0 ? back : "(" + back + " - " + word * WORD + ")";
      String bits = dialect.shiftRight(column(word), offset);
      if (word + 1 < words) {
        String high =
            "(%s & (%s - 1))".formatted(column(word + 1), dialect.shiftLeft(integer(1), offset));
        // In two moves, since one of 63 places is not allowed.
        bits += " | (" + dialect.shiftLeft(high, "(" + (WORD - 1) + " - " + offset + ")") + " * 2)";
      }
      cases.add("WHEN " + back + " < " + (word + 1) * WORD + " THEN " + bits);
    }
    return "CASE " + String.join(" ", cases) + " END";
  }

  /** A first word, so many idle periods later. */
  String after(String word, String periods) {
    String kept = "(" + word + " & " + dialect.shiftRight(integer(Long.MAX_VALUE), periods) + ")";
    return "CASE WHEN %s < %s THEN %s ELSE 0 END"
        .formatted(periods, WORD, dialect.shiftLeft(kept, periods));
  }

  private String integer(long number) {
    return new DateSql(dialect).integer(Long.toString(number));
  }
}
