package dev.accrete.source;

import dev.accrete.engine.EngineSettings;
import dev.accrete.error.ProjectException;
import dev.accrete.input.Context;
import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.DoubleQuotes;
import dev.accrete.input.Input;
import dev.accrete.input.Inputs;
import dev.accrete.input.Macros;
import dev.accrete.input.Readiness;
import dev.accrete.input.Totals;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.project.SqlText;
import dev.accrete.project.TableReference;
import dev.accrete.sql.Column;
import dev.accrete.time.DaySet;
import dev.accrete.usersql.OutsideReads;
import dev.accrete.usersql.Templates;
import dev.accrete.usersql.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A query over other sources and models. A run builds those models as it goes, so nothing that
 * depends on their rows is kept.
 */
public final class QueryInput extends EngineInput {
  private final SqlText sql;
  private final Lazy<QueryParts> parts;
  private final Memo<Survey> survey =
      new Memo<>(() -> context.trust().level() + moment(), () -> reading(this::survey));

  /** Its change tokens and, if it works row by row over tables that have some, its days. */
  private record Survey(ChangeTokens tokens, Optional<DayMap> days) {}

  QueryInput(Source source, SqlText sql, Context context, Inputs inputs) {
    super(source, sql.at(), context, inputs);
    this.sql = sql;
    this.parts =
        new Lazy<>(
            () ->
                new QueryParts(
                    source, sql, context, token -> inputs.input(known(token, sql, context).key())));
  }

  /** A user's SQL with each placeholder replaced by what {@code relation} gives for its input. */
  public static String fill(
      SqlText sql, Context context, Inputs inputs, Function<Input, String> relation) {
    return fillEach(sql, context, inputs, (token, input) -> relation.apply(input));
  }

  private static String fillEach(
      SqlText sql, Context context, Inputs inputs, BiFunction<Token, Input, String> relation) {
    return Templates.fill(
        sql.text(),
        context.dialect().lexicon(),
        token -> {
          TableReference table = known(token, sql, context);
          Input input = inputs.input(table.key());
          return Totals.part(table, input, relation.apply(token, input), context.dialect());
        });
  }

  private static TableReference known(Token placeholder, SqlText sql, Context context) {
    TableReference table = TableReference.of(placeholder, context.project());
    if (context.project().find(table.name()).isEmpty()) {
      throw new ProjectException(
          sql.at(placeholder.offset()), "there is no source or model '" + table.name() + "'");
    }
    return table;
  }

  @Override
  List<String> origin() {
    return List.of("sql", TableReference.canonical(sql, context.project(), context.keys()::of));
  }

  /** What is remembered of its rows must not outlast a macro that made them. */
  @Override
  public String signature() {
    return super.signature()
        + context.descriptions().macros().calledBy(sql.text()).stream()
            .map(Macros::hash)
            .collect(Collectors.joining());
  }

  @Override
  List<Input> upstream() {
    return read().stream().filter(input -> input.definition() instanceof Source).toList();
  }

  @Override
  String storedRelation() {
    return "(" + fill(sql, context, inputs, this::whole) + ")";
  }

  private String whole(Input input) {
    context.scans().add(input.name(), DaySet.ALL);
    return input.relation();
  }

  @Override
  public String select(DaySet days) {
    return onDays(relation(days), days);
  }

  @Override
  public String relation(DaySet days) {
    if (context.trust().doubts() || parts.get().isWhole()) {
      return relation();
    }
    if (source.byDay()) {
      return over(input -> days);
    }
    return survey.get().days().map(map -> over(map.behind(days))).orElseGet(this::relation);
  }

  private String over(Map<String, DaySet> days) {
    return over(input -> days.getOrDefault(Name.key(input.name()), DaySet.NONE));
  }

  /** The query over some days of the tables that it reads by day. */
  private String over(Function<Input, DaySet> days) {
    BiFunction<Token, Input, String> rows =
        (token, input) ->
            parts.get().isReadByDay(token)
                ? "(" + context.sql(new DayRows(input, context).on(days.apply(input))) + ")"
                : whole(input);
    return converted("(" + fillEach(sql, context, inputs, rows) + ")");
  }

  @Override
  DailyRowCounts count() {
    Optional<DayMap> days = context.trust().doubts() ? Optional.empty() : survey.get().days();
    return days.map(DayMap::rowCounts).orElseGet(super::count);
  }

  @Override
  List<Column> askColumns() {
    // Empty stand-ins give the same columns, and open or upload no file.
    String query =
        fill(sql, context, inputs, input -> "(" + context.dialect().empty(input.columns()) + ")");
    new DoubleQuotes(context, "source " + name(), sql)
        .requireNoColumn(
            () -> read().stream().flatMap(input -> input.columns().stream()).toList(),
            Optional.of(query));
    return describe(query);
  }

  @Override
  String moment() {
    return read().stream()
        .map(
            input ->
                input.definition() instanceof Source && input instanceof EngineInput other
                    ? other.moment()
                    : input.tokens().toString())
        .collect(Collectors.joining(","));
  }

  @Override
  public ChangeTokens tokens() {
    return survey.get().tokens();
  }

  private Survey survey() {
    // What is worked out in doubt is of use only to later runs.
    boolean idle = context.trust().doubts() && context.access() == EngineSettings.Access.READ;
    if (idle || readsOutside()) {
      return new Survey(ChangeTokens.UNKNOWN, Optional.empty());
    }
    QueryParts.Tokens read = parts.get().tokens();
    if (source.byDay() || read.drivers().isEmpty()) {
      return new Survey(read.together(), Optional.empty());
    }
    if (!read.together().isKnown()) {
      return new Survey(ChangeTokens.UNKNOWN, Optional.empty());
    }
    DayMap days = new DayMap(context, this, read.drivers(), read.rest(), this::over);
    return new Survey(days.tokens(), Optional.of(days));
  }

  @Override
  public boolean awaitsChange() {
    return read().stream().anyMatch(Input::awaitsChange);
  }

  @Override
  public boolean readsAcrossDays(Source dated) {
    return parts.get().readsAcrossDays(dated);
  }

  private boolean readsOutside() {
    return context
        .descriptions()
        .macros()
        .anywhere(sql.text(), text -> OutsideReads.occurIn(text, context.dialect().lexicon()));
  }

  @Override
  public Optional<String> whyWhole() {
    if (readsOutside()) {
      return Optional.of(
          "metadata cannot tell what changed in "
              + name()
              + " (it reads a table, a file or the clock without a {{placeholder}}; a source for each table would spare that)");
    }
    Optional<String> inherited =
        read().stream().flatMap(input -> input.whyWhole().stream()).findFirst();
    return tokens().isKnown() ? parts.get().whyWhole().or(() -> inherited) : inherited;
  }

  @Override
  public Readiness readiness() {
    if (source.ready().isPresent() || source.time().isEmpty()) {
      return super.readiness();
    }
    Readiness inherited =
        read().stream()
            .map(Input::readiness)
            .reduce(Readiness::earlier)
            .orElseGet(super::readiness);
    // What has no time is always ready, and cannot tell that the newest day is cut short.
    boolean undated =
        read().stream()
            .allMatch(input -> input.definition() instanceof Source && input.time().isEmpty());
    return undated ? unfinishedDay().orElse(inherited) : inherited;
  }

  private List<Input> read() {
    return Templates.placeholders(sql.text(), context.dialect().lexicon()).stream()
        .map(token -> known(token, sql, context).key())
        .distinct()
        .map(inputs::input)
        .toList();
  }
}
