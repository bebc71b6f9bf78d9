package dev.accrete.conformance.plain;

import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Makes random rows for the source {@code events}, with NULLs, ties and few distinct values. */
public final class Events {
  /** The source's columns, but for its time, with their types. */
  static final List<Map.Entry<String, DeclaredType>> COLUMNS =
      List.of(
          Map.entry("id", DeclaredType.of(TypeKind.INTEGER)),
          Map.entry("user_id", DeclaredType.of(TypeKind.INTEGER)),
          Map.entry("country", DeclaredType.of(TypeKind.STRING)),
          Map.entry("city", DeclaredType.of(TypeKind.STRING)),
          Map.entry("label", DeclaredType.of(TypeKind.STRING)),
          Map.entry("amount", new DeclaredType(TypeKind.DECIMAL, 18, 2)),
          Map.entry("weight", DeclaredType.of(TypeKind.DOUBLE)),
          Map.entry("qty", DeclaredType.of(TypeKind.INTEGER)),
          Map.entry("ok", DeclaredType.of(TypeKind.BOOLEAN)));

  public static final List<String> CITIES = List.of("Lyon", "O'Fallon", "Tromsø");

  // An integer key is stored in one way if it is negative, and in another if not.
  private static final List<Long> USERS = List.of(1L, 0L, -1L, Long.MAX_VALUE);

  private final Random random;
  private long ids;

  public Events(Random random) {
    this.random = random;
  }

  public Fact on(LocalDate day) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    values.put("id", ++ids);
    values.put("user_id", orNull(USERS.get(random.nextInt(USERS.size()))));
    values.put("country", orNull(random.nextBoolean() ? "FR" : "NO"));
    values.put("city", orNull(CITIES.get(random.nextInt(CITIES.size()))));
    values.put("label", random.nextBoolean() ? null : "L" + random.nextInt(5));
    values.put("amount", orNull(BigDecimal.valueOf(random.nextInt(2_500) - 500L, 2)));
    values.put("weight", orNull((random.nextInt(41) - 20) / 10.0));
    values.put("qty", orNull((long) random.nextInt(5)));
    values.put("ok", orNull(random.nextInt(3) > 0));
    return new Fact(
        day.atTime(
            List.of(LocalTime.MIDNIGHT, LocalTime.NOON, LocalTime.of(23, 59, 59))
                .get(random.nextInt(3))),
        values);
  }

  /** Rows on the first and the last day, and at random between them. */
  public List<Fact> between(LocalDate first, LocalDate last, int count) {
    List<Fact> facts = new ArrayList<>(List.of(on(first), on(last)));
    while (facts.size() < count) {
      facts.add(on(first.plusDays(random.nextLong(ChronoUnit.DAYS.between(first, last) + 1))));
    }
    return facts;
  }

  private @Nullable Object orNull(Object value) {
    return random.nextInt(8) == 0 ? null : value;
  }
}
