package dev.accrete.unittest;

import dev.accrete.error.Position;
import dev.accrete.error.ProjectException;
import dev.accrete.project.CsvOptions;
import dev.accrete.project.Definition;
import dev.accrete.project.Dimension;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.project.StoredQuery;
import dev.accrete.project.UnitTest;
import dev.accrete.project.View;
import dev.accrete.source.NamedColumns;
import dev.accrete.sql.DeclaredType;
import dev.accrete.sql.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the source that reads a test's rows in place of a source or a model. */
final class GivenSource {
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern COMMA_FREE_HEADER = Pattern.compile("\\A[^,\\n]*\\n");

  private GivenSource() {}

  static Source of(Definition replaced, Name given, UnitTest.Fixture rows, FixtureFiles files) {
    if (rows instanceof UnitTest.RowsFixture list
        && list.rows().stream().anyMatch(row -> row.containsValue(Optional.of("")))) {
      throw new ProjectException(
          given.at(),
          "rows that are given in a test cannot tell empty text from NULL; write null, or give a JSON Lines file");
    }
    Source real = replaced instanceof Source source ? source : shape((Model) replaced);
    UnitTest.Fixture fixture =
        rows instanceof UnitTest.RowsFixture list && list.rows().isEmpty()
            ? header(real, given)
            : rows;
    Source.FileOrigin origin = files.origin(fixture, "the rows given for " + given, given.at());
    List<Source.TypedColumn> types = real.types();
    CsvOptions csv = real.csv();
    if (!(fixture instanceof UnitTest.FileFixture)) {
      String text = FixtureFiles.csv(fixture);
      String header = Name.key(text.strip().lines().findFirst().orElse(""));
      List<String> columns =
          Stream.of(header.split("[,;\t|]", -1))
              .map(name -> name.replace("\"", "").strip())
              .toList();
      types = types.stream().filter(typed -> columns.contains(typed.column().key())).toList();
      csv =
          typedByHand(
              csv,
              text,
              fixture instanceof UnitTest.RowsFixture ? Optional.of(",") : Optional.empty());
    }
    // A column that the rows lack is the test's mistake, so it is reported there.
    UnaryOperator<Name> here = name -> new Name(name.text(), given.at());
    return alwaysReady(
        new Source(
            real.name(),
            "",
            origin,
            real.time().map(here),
            real.zone(),
            types,
            csv,
            real.valid()
                .map(
                    valid -> new Source.Validity(here.apply(valid.from()), here.apply(valid.to()))),
            Optional.empty(),
            OptionalInt.empty(),
            OptionalInt.empty(),
            false,
            List.of(),
            real.uniqueKey(),
            Optional.empty(),
            false,
            List.of()),
        List.of());
  }

  static Source alwaysReady(Source source, List<Name> reads) {
    return new Source(
        source.name(),
        source.description(),
        source.origin(),
        source.time(),
        source.zone(),
        source.types(),
        source.csv(),
        source.valid(),
        Optional.of(Source.ReadyMode.ALWAYS),
        OptionalInt.empty(),
        OptionalInt.empty(),
        false,
        List.of(),
        source.uniqueKey(),
        Optional.empty(),
        source.byDay(),
        reads);
  }

  /** A source with no more than an origin and types. */
  static Source bare(Name name, Source.Origin origin, List<Source.TypedColumn> types) {
    return Source.of(name, origin, Optional.empty(), Optional.empty(), types);
  }

  static Source.TypedColumn text(Name column) {
    return new Source.TypedColumn(column, DeclaredType.of(TypeKind.STRING));
  }

  /** Of the options for the real files, those that text in a test may follow too. */
  private static CsvOptions typedByHand(CsvOptions real, String text, Optional<String> delimiter) {
    boolean iso = ISO_DATE.matcher(text).find();
    Predicate<String> followed =
        format ->
            !iso || (format.startsWith("%Y-%m-%d ") && !format.matches("%Y-%m-%d %H:%M(:%S)?"));
    return new CsvOptions(
        real.nulls(),
        real.dateFormat().filter(followed),
        real.timestampFormat().filter(followed),
        delimiter,
        real.decimal().filter(mark -> COMMA_FREE_HEADER.matcher(text).find()),
        OptionalInt.empty(),
        Optional.empty());
  }

  /** No rows, under the columns that the definition names. */
  private static UnitTest.Fixture header(Source source, Name given) {
    List<String> columns = NamedColumns.all(source).stream().map(Name::key).distinct().toList();
    if (columns.isEmpty()) {
      throw new ProjectException(
          given.at(),
          "an empty list does not say which columns '" + given + "' has; give a CSV header alone");
    }
    return new UnitTest.RowsFixture(columns, List.of());
  }

  /**
   * A model's table as a source: which of its columns are dates, and the types that are declared.
   */
  private static Source shape(Model model) {
    Position at = model.name().at();
    Optional<Dimension.Shape> type =
        model instanceof Dimension dimension ? Optional.of(dimension.type()) : Optional.empty();
    Optional<Name> time =
        model instanceof StoredQuery table
            ? table.query().time()
            : type.filter(shape -> shape != Dimension.Shape.DAILY).isPresent()
                ? Optional.empty()
                : Optional.of(
                    new Name(model instanceof View ? "period_start" : "snapshot_date", at));
    Optional<Source.Validity> valid =
        type.filter(shape -> shape == Dimension.Shape.TYPE_2)
            .map(
                shape -> new Source.Validity(new Name("valid_from", at), new Name("valid_to", at)));

    return Source.of(model.name(), new Source.FileOrigin("", at), time, valid, List.of());
  }
}
