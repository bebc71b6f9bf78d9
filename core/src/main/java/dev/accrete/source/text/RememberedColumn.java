package dev.accrete.source.text;

import dev.accrete.source.text.TextReading.Form;
import dev.accrete.sql.Column;
import java.util.Optional;

/**
 * A column as it was last settled, and how far that binds the next time.
 *
 * @param shown the order of day and month, or the decimal mark, that its values have shown
 */
public record RememberedColumn(Column column, Hold hold, Optional<Form> shown) {
  /** How a type holds when the values that called for it are gone. */
  public enum Hold {
    /** Not at all: it was declared, or there were no values. */
    NONE,
    /** It is text because of values that the user may yet mend. */
    DOUBTFUL,
    /** It may only widen. */
    FIRM,
    /** It may only widen, and has held numbers that a double would round. */
    EXACT
  }

  public boolean binds() {
    return hold == Hold.FIRM || hold == Hold.EXACT;
  }
}
