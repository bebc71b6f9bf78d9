package dev.accrete.audit;

import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Packed;
import dev.accrete.time.DaySet;
import java.util.List;

/**
 * What the ledger remembers of one audit's last look at a source.
 *
 * @param withRows the days that had rows
 * @param undated how many rows had a NULL time
 * @param failed whether it found a fault, on the {@code open} days or in rows that have no day
 */
record AuditRecord(ChangeTokens seen, DaySet withRows, long undated, boolean failed, DaySet open) {
  static final AuditRecord NONE =
      new AuditRecord(ChangeTokens.UNKNOWN, DaySet.NONE, 0, true, DaySet.ALL);

  static AuditRecord parse(String text) {
    List<String> parts = Packed.split(text);
    return new AuditRecord(
        ChangeTokens.parse(parts.get(0)),
        DaySet.parse(parts.get(1)),
        Long.parseLong(parts.get(2)),
        Boolean.parseBoolean(parts.get(3)),
        DaySet.parse(parts.get(4)));
  }

  String text() {
    return Packed.join(
        List.of(seen.toString(), withRows.toString(), "" + undated, "" + failed, open.toString()));
  }

  /**
   * The days to look at again. Where metadata cannot tell, they are all but those that {@code late}
   * has closed for the source's readers, which still take in a day that had no rows.
   */
  DaySet due(Input input, ChangeTokens now, Context context) {
    DaySet changed = seen.differences(now);
    // 'late' says nothing about the days that a model upstream rewrites.
    if (!now.isKnown()
        && input.time().isPresent()
        && context.project().upstream(input.definition()).models().isEmpty()) {
      DaySet filled = input.rowCounts().days().minus(withRows);
      changed = changed.minus(context.trust().settled(input, context).minus(filled));
    }
    return changed.union(open);
  }
}
