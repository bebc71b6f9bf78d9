package dev.accrete.cumulative;

import dev.accrete.metric.Partial;
import dev.accrete.rollup.Slot;
import dev.accrete.rollup.Slots;
import dev.accrete.sql.BitArrays;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Select;
import dev.accrete.sql.TypeKind;
import dev.accrete.time.Grain;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * The windows that can be added up from an entity's lists, which are those of exact sums that are
 * no longer than the arrays. The standings leave them out, so that a day that leaves one of them
 * changes no stored row.
 */
record ShortWindows(Dialect dialect, List<Slot> slots) {
  /** {@code length} is the table's array length. */
  static ShortWindows of(Dialect dialect, Slots slots, Grain grain, int length) {
    boolean possible = grain == Grain.DAY && Lists.byBits(dialect, length).isPresent();
    return new ShortWindows(dialect, possible ? slots.ofSumsWithin(length) : List.of());
  }

  /** The count of days with rows, which takes an entity's bits and no list. */
  static Partial activeDays(Dialect dialect) {
    return new Partial(
        "active", "days", dialect.type(TypeKind.INTEGER), Partial.Merge.EXACT_SUM, List.of(), "");
  }

  /** The slots that need a list. */
  List<Slot> listed() {
    return slots.stream().filter(this::isListed).toList();
  }

  private boolean isListed(Slot slot) {
    return !slot.partial().name().equals(activeDays(dialect).name());
  }

  /** All of a relation whose bits start on {@code day}, with the slots on that day. */
  Select on(LocalDate day, String entities, Lists lists) {
    Select rows = Select.from(entities).column("*");
    for (Slot slot : slots) {
      BitArrays arrays = lists.byBits().orElseThrow();
      int days = Math.toIntExact(ChronoUnit.DAYS.between(slot.window().start(day), day) + 1);
      String total =
          isListed(slot)
              ? dialect.cast(
                  arrays.sum(lists.holding(slot.partial()), ActivityBits.FIRST, days),
                  slot.partial().type())
              : arrays.count(ActivityBits.FIRST, days);
      rows.column(total, slot.name());
    }
    return rows;
  }
}
