package dev.accrete.rollup;

import dev.accrete.engine.Write;
import dev.accrete.sql.Select;
import dev.accrete.sql.With;
import java.util.List;

/** How a span comes by its totals, and what it leaves for the next span to open with. */
public interface Handover {
  /** Adds the steps to what the span works out, which both its rows and its writes need. */
  Select fresh(With with, Opening opening);

  /** Adds any steps from the relation that holds that to the totals of all groups. */
  String totals(With with, Opening opening, String fresh);

  /** The same, for a query that runs after the {@link #writes}. */
  default String totalsOnceStored(With with, Opening opening, String fresh) {
    return totals(with, opening, fresh);
  }

  /** Stores the windows at the end of one of the span's periods. */
  List<Write> writes(Opening opening, String fresh, long period);

  /** What the next span then opens with. */
  Opening leaves();
}
