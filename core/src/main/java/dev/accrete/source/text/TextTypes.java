package dev.accrete.source.text;

import dev.accrete.error.AccreteException;
import dev.accrete.error.Reporter;
import dev.accrete.project.Source;
import dev.accrete.source.NamedColumns;
import dev.accrete.source.text.RememberedColumn.Hold;
import dev.accrete.source.text.TextReading.Form;
import dev.accrete.source.text.TextReading.Target;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the one reading of a text column that loses nothing, and never guesses between two. */
public record TextTypes(Source source, Dialect dialect, Reporter reporter) {
  private static final int MOST_DIGITS = 38;

  /**
   * A column in one file.
   *
   * @param listable whether "1,2" is as likely a list there as a number
   */
  public record Seen(String file, boolean listable, TextProfile findings) {}

  /** How a column's text is read, and the type that gives. */
  public record Choice(TextReading reading, ColumnType type, Hold hold) {}

  /** Whether two spellings of one number, as 1.1 and 1.10, may be among the values. */
  public static boolean mayHaveTwins(List<Seen> files) {
    return files.stream().anyMatch(seen -> seen.findings().digits().padded())
        && most(files, TextProfile.Digits::scale) != -most(files, digits -> -digits.leastScale());
  }

  /**
   * The one of two rival forms that the values have shown. With {@code retention}, what expired
   * values showed still holds, since a week of dates may all read both ways.
   */
  public Optional<Form> shown(List<Seen> files, Optional<RememberedColumn> before) {
    long fits = fits(files);
    return Stream.of(Form.POINT, Form.COMMA, Form.DAY_FIRST, Form.MONTH_FIRST)
        .filter(form -> form.isIn(fits) && !form.rival().isIn(fits))
        .findFirst()
        .or(() -> before.flatMap(RememberedColumn::shown))
        .filter(form -> source.retentionDays().isPresent());
  }

  /** Chooses for the files in which the column has values, of which there is at least one. */
  public Choice choose(String column, List<Seen> files, Optional<RememberedColumn> before) {
    Doubts doubts = new Doubts(source, column);
    long fits = fits(files) & ~shown(files, before).map(form -> form.rival().bits(15)).orElse(0L);
    Optional<Form> form =
        Arrays.stream(Form.values())
            .filter(each -> each != Form.WORD && each.isIn(fits))
            .findFirst();
    boolean readable = form.isPresent() || TextReading.BOOLEAN.isIn(fits);
    Seen witness =
        files.stream()
            .filter(
                seen ->
                    readable ? !seen.findings().example().isEmpty() : seen.findings().fits() == 0)
            .min(
                (a, b) ->
                    Boolean.compare(
                        a.findings().example().isEmpty(), b.findings().example().isEmpty()))
            .orElse(files.get(files.size() - 1));
    String example = readable || witness.findings().fits() == 0 ? witness.findings().example() : "";
    Optional<DeclaredType> declared = NamedColumns.declared(source, column);
    boolean time =
        declared.map(type -> type.kind().isTime()).orElse(NamedColumns.isTime(source, column));
    Optional<RememberedColumn> floor = before.filter(known -> known.binds() && declared.isEmpty());
    boolean wasText = !time && floor.filter(known -> kind(known) == TypeKind.STRING).isPresent();
    if (!readable) {
      if (TextReading.TEXT.isIn(fits)) {
        return text(Hold.FIRM);
      }
      if (declared.isPresent() || time) {
        throw refusal(
            witness,
            example.isEmpty()
                ? doubts.mixed(time)
                : declared
                    .map(type -> doubts.misfit(example, type))
                    .orElse(doubts.noTime(example)));
      }
      long meaningful = ~(TextReading.TEXT.bit() | TextReading.UNMARKED);
      return files.stream()
              .map(Seen::findings)
              .anyMatch(found -> found.doubtful() || (found.fits() & meaningful) != 0)
          ? warned(witness, doubts.asText(example), Hold.DOUBTFUL)
          : text(Hold.FIRM);
    }
    if (wasText) {
      String now = form.map(each -> each.isTime() ? "times" : "numbers").orElse("booleans");
      return warned(witness, doubts.staysText(now), Hold.FIRM);
    }
    if (form.isEmpty()) {
      return new Choice(TextReading.BOOLEAN, dialect.type(TypeKind.BOOLEAN), Hold.FIRM);
    }
    if (TextReading.leavesOrderOpen(fits)) {
      throw refusal(witness, doubts.openOrder(example));
    }
    if (TextReading.leavesDecimalOpen(fits)) {
      throw refusal(witness, doubts.openDecimal(example));
    }
    if (form.get().isTime()) {
      return time(form.get(), fits, floor);
    }
    if (declared.isPresent()) {
      return declared(form.get(), fits, declared.get(), files, doubts);
    }
    if (form.get() == Form.COMMA
        && source.csv().decimal().isEmpty()
        && files.stream().anyMatch(Seen::listable)) {
      return warned(witness, doubts.decimalComma(), Hold.DOUBTFUL);
    }
    return number(form.get(), fits, files, floor)
        .orElseGet(() -> warned(witness, doubts.tooLong(), Hold.DOUBTFUL));
  }

  /** Text as it stands. */
  public Choice text(Hold hold) {
    return new Choice(TextReading.TEXT, dialect.type(TypeKind.STRING), hold);
  }

  private Choice time(Form form, long fits, Optional<RememberedColumn> floor) {
    // A source's own zone makes instants of plain timestamps, which need not be read as such.
    TypeKind least = floor.map(TextTypes::kind).orElse(TypeKind.DATE);
    Target target =
        least == TypeKind.TIMESTAMPTZ && source.zone().isEmpty()
            ? Target.INSTANT
            : !least.isTime() || least == TypeKind.DATE
                ? first(form, fits, Target.DATE, Target.TIMESTAMP, Target.INSTANT).orElseThrow()
                : first(form, fits, Target.TIMESTAMP, Target.INSTANT).orElseThrow();
    return new Choice(new TextReading(form, target), dialect.type(target.kind), Hold.FIRM);
  }

  private Choice declared(
      Form form, long fits, DeclaredType type, List<Seen> files, Doubts doubts) {
    String signs = "";
    for (Seen seen : files) {
      signs =
          (signs + seen.findings().currencies())
              .codePoints()
              .distinct()
              .mapToObj(Character::toString)
              .collect(Collectors.joining());
      if (signs.codePointCount(0, signs.length()) > 1) {
        throw refusal(seen, doubts.currencies(String.join(" and ", signs.split("", 0))));
      }
    }
    Target target = first(form, fits, Target.INTEGER, Target.WHOLE).orElse(Target.DECIMAL);
    return new Choice(new TextReading(form, target), dialect.type(type), Hold.NONE);
  }

  private Optional<Choice> number(
      Form form, long fits, List<Seen> files, Optional<RememberedColumn> floor) {
    TypeKind least = floor.map(TextTypes::kind).orElse(TypeKind.INTEGER);
    boolean exact =
        !new TextReading(form, Target.DOUBLE).isIn(fits)
            || floor.filter(known -> known.hold() == Hold.EXACT).isPresent();
    long ruledOut =
        (exact ? Target.DOUBLE.bit : 0)
            | (least == TypeKind.DOUBLE || least == TypeKind.DECIMAL
                ? Target.INTEGER.bit | Target.WHOLE.bit
                : 0);
    int scale =
        Math.max(
            most(files, TextProfile.Digits::scale),
            least == TypeKind.DECIMAL
                ? Integer.parseInt(
                    floor.orElseThrow().column().type().sql().replaceAll(".*,|\\D", ""))
                : 0);
    boolean roomy = most(files, TextProfile.Digits::whole) + scale <= MOST_DIGITS;
    return first(
            form,
            fits & ~form.bits(ruledOut),
            Target.INTEGER,
            Target.DOUBLE,
            Target.WHOLE,
            Target.DECIMAL)
        .filter(target -> target != Target.DECIMAL || roomy)
        .map(
            target ->
                new Choice(
                    new TextReading(form, target),
                    target == Target.DECIMAL
                        ? dialect.type(new DeclaredType(TypeKind.DECIMAL, MOST_DIGITS, scale))
                        : dialect.type(target.kind),
                    exact ? Hold.EXACT : Hold.FIRM));
  }

  private static Optional<Target> first(Form form, long fits, Target... targets) {
    return Arrays.stream(targets)
        .filter(target -> new TextReading(form, target).isIn(fits))
        .findFirst();
  }

  private static long fits(List<Seen> files) {
    return files.stream().mapToLong(seen -> seen.findings().fits()).reduce(-1, (a, b) -> a & b);
  }

  private static int most(List<Seen> files, ToIntFunction<TextProfile.Digits> length) {
    return files.stream().map(seen -> seen.findings().digits()).mapToInt(length).max().orElse(0);
  }

  private static TypeKind kind(RememberedColumn known) {
    return known.column().type().kind();
  }

  private Choice warned(Seen where, String message, Hold hold) {
    reporter.warning(where.file() + ": " + message);
    return text(hold);
  }

  private static AccreteException refusal(Seen where, String message) {
    return AccreteException.failed(where.file() + ": " + message);
  }
}
