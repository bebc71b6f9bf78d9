package dev.accrete.rows;

import dev.accrete.error.Position;
import dev.accrete.error.ProjectException;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Inputs;
import dev.accrete.input.Macros;
import dev.accrete.input.Readiness;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.project.Join;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Rule;
import dev.accrete.project.SqlText;
import dev.accrete.project.TableReference;
import dev.accrete.relation.Dates;
import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Sql;
import dev.accrete.rules.MacroRules;
import dev.accrete.rules.UsedSql;
import dev.accrete.source.JoinedKeys;
import dev.accrete.source.QueryInput;
import dev.accrete.sql.Column;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import dev.accrete.time.DaySet;
import dev.accrete.usersql.KeyedJoin;
import dev.accrete.usersql.OutsideReads;
import dev.accrete.usersql.Templates;
import dev.accrete.usersql.Token;
import dev.accrete.usersql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A model's base table after its joins and filters, for any set of days. */
public sealed class ModelRows permits StackedRows {
  /** The column that holds each row's day. */
  public static final String DAY = "_accrete_day";

  /** The column that holds each row's time. */
  public static final String TIME = "_accrete_time";

  private final Context context;
  private final Dialect dialect;
  private final Model model;
  private final Inputs inputs;
  private final Supplier<Input> base;
  private final Typed time;
  private final List<JoinText> joins;
  private final Meanings meanings;
  private final Collations collations;
  private final List<List<Column>> stages = new ArrayList<>();

  /** Checks the joins against the engine. {@link #checkFilters} checks the rest. */
  public ModelRows(Context context, Model model, Inputs inputs, Supplier<Input> base) {
    this(context, model, inputs, base, new Meanings(context, model));
  }

  /** The same for one of several facts, which share their meanings. */
  public ModelRows(
      Context context, Model model, Inputs inputs, Supplier<Input> base, Meanings meanings) {
    this.context = context;
    this.dialect = context.dialect();
    this.model = model;
    this.inputs = inputs;
    this.base = base;
    this.meanings = meanings;
    this.collations = new Collations(context, model, inputs, () -> on(DaySet.NONE));
    Attempts.raise(MacroRules.check(context, model));
    Typed baseTime =
        base()
            .time()
            .orElseThrow(
                () ->
                    new ProjectException(
                        model.baseTable().at(),
                        "the base table " + model.baseTable() + " has no time"));
    this.time = new Typed(TIME, baseTime.type());
    this.joins =
        model.joins().stream().map(join -> new JoinText(join, context.project(), dialect)).toList();
    List<Column> columns = new ArrayList<>(base().columns());
    columns.add(new Column(TIME, time.type()));
    columns.add(new Column(DAY, dialect.type(TypeKind.DATE)));
    stages.add(columns);
    joins.forEach(
        join ->
            stages.add(new JoinCheck(context, model, inputs, time).columnsAfter(join, columns())));
  }

  /** Rows that a subclass makes, with these columns and an instant for a time. */
  ModelRows(
      Context context,
      Model model,
      Inputs inputs,
      Supplier<Input> base,
      Meanings meanings,
      List<Column> own) {
    this.context = context;
    this.dialect = context.dialect();
    this.model = model;
    this.inputs = inputs;
    this.base = base;
    this.meanings = meanings;
    this.collations = new Collations(context, model, inputs, () -> on(DaySet.NONE));
    this.time = new Typed(TIME, dialect.type(TypeKind.TIMESTAMPTZ));
    this.joins = List.of();
    stages.add(
        Stream.concat(
                own.stream(),
                Stream.of(
                    new Column(TIME, time.type()), new Column(DAY, dialect.type(TypeKind.DATE))))
            .toList());
  }

  public Input base() {
    return base.get();
  }

  /** Its base table, or that of each fact. */
  public List<Input> bases() {
    return List.of(base());
  }

  /** The column {@link #TIME}. */
  public Typed time() {
    return time;
  }

  /** The columns after the joins, with {@link #TIME} and {@link #DAY}. */
  public List<Column> columns() {
    return stages.get(stages.size() - 1);
  }

  public Probe probe() {
    return new Probe(
        context, columns(), collations::added, new UnlistedJoins(context, model, inputs)::hint);
  }

  public Dialect dialect() {
    return dialect;
  }

  public Meanings meanings() {
    return meanings;
  }

  /** Finds the mistakes in the filters, and returns them as conditions. */
  public List<String> checkFilters() {
    return probe()
        .conditions(
            model.filters().stream()
                .map(f -> new Probe.Piece("filter", f, filter(f, this::nothing)))
                .toList());
  }

  /** The rows of these days, with the {@link #columns}. */
  public Relation on(DaySet days) {
    return filtered(joined(days, joins.size(), Output.none()), days, model.filters());
  }

  /** The base table's {@link Input#parts}, unless each would read some other table again. */
  public List<DaySet> parts(DaySet days, long rows) {
    return joins.isEmpty() && !dependences().containsValue(Dependence.ANY_DAY)
        ? base().parts(days, rows)
        : List.of(days);
  }

  /** The inputs that it reads, by key, the base table too where the project names it. */
  public Map<String, Dependence> dependences() {
    Map<String, Dependence> found = new TreeMap<>();
    found.put(model.baseTable().key(), crossRow() ? Dependence.ANY_DAY : Dependence.SAME_DAY);
    joins.forEach(
        join ->
            join.dependences(inputs).forEach((key, on) -> found.merge(key, on, Dependence::wider)));
    for (SqlText filter : model.filters()) {
      Templates.placeholders(filter.text(), dialect.lexicon())
          .forEach(
              t -> found.put(TableReference.of(t, context.project()).key(), Dependence.ANY_DAY));
    }
    return found;
  }

  /**
   * The change tokens of a joined input by the days that hold its changed keys; empty where those
   * cannot be told.
   */
  public Optional<ChangeTokens> byKeys(String key) {
    boolean filtered =
        model.filters().stream()
            .flatMap(filter -> Templates.placeholders(filter.text(), dialect.lexicon()).stream())
            .anyMatch(token -> TableReference.of(token, context.project()).key().equals(key));
    if (filtered
        || crossRow()
        || base() instanceof DailyVersions
        || key.equals(model.baseTable().key())) {
      return Optional.empty();
    }
    List<Optional<JoinedKeys>> uses = new ArrayList<>();
    boolean intact = true;
    for (JoinText join : joins) {
      for (Optional<KeyedJoin> use : join.keyed(key, base().columns(), inputs)) {
        uses.add(
            intact
                ? use.flatMap(keyed -> JoinedKeys.of(context, base(), input(key), keyed))
                : Optional.empty());
      }
      intact &= !join.mayReplaceColumns();
    }
    return uses.stream().allMatch(Optional::isPresent)
        ? uses.stream().map(use -> use.orElseThrow().tokens()).reduce(ChangeTokens::and)
        : Optional.empty();
  }

  /** An input among the {@link #dependences}. */
  public Input input(String key) {
    return key.equals(model.baseTable().key()) ? base() : inputs.input(key);
  }

  /** The day through which all its inputs are ready. */
  public Readiness readiness() {
    return dependences().keySet().stream()
        .map(key -> input(key).readiness())
        .reduce(Readiness::earlier)
        .orElseThrow();
  }

  /** Whether these rows, or values of them, come from a table that the project does not name. */
  public boolean readsUnnamedTables(List<Typed> values) {
    Macros macros = context.descriptions().macros();
    return Stream.concat(model.joins().stream().map(Join::sql), model.filters().stream())
            .anyMatch(
                sql ->
                    macros.anywhere(
                        sql.text(), text -> OutsideReads.occurIn(text, dialect.lexicon())))
        || values.stream().anyMatch(value -> readsBySubquery(value.sql()));
  }

  /** Whether an expression, or a macro that it calls, has a subquery that reads a table. */
  public boolean readsBySubquery(String expression) {
    return context
        .descriptions()
        .macros()
        .anywhere(expression, text -> OutsideReads.occurInSubquery(text, dialect.lexicon()));
  }

  /** What decides these rows, apart from the inputs' contents. */
  public List<String> definition() {
    List<String> parts =
        new ArrayList<>(
            List.of(
                context.project().zone().getId(),
                base().definitionHash(),
                Boolean.toString(crossRow())));
    dependences().keySet().stream()
        .map(key -> input(key).definitionHash())
        .sorted()
        .forEach(parts::add);
    model.joins().forEach(join -> parts.add(canonical(join.sql())));
    model.filters().stream().map(this::canonical).sorted().forEach(parts::add);
    parts.addAll(meanings.ofMacros(UsedSql.ofRows(context.project(), model)));
    return parts;
  }

  private String canonical(SqlText sql) {
    return TableReference.canonical(sql, context.project(), context.keys()::of);
  }

  /** The fingerprints that these days now have. */
  public Fingerprints fingerprints(DaySet days, List<Typed> values) {
    return Fingerprints.of(context.query(prints(days, values)));
  }

  /** Their query, which reads just what computing these days reads. */
  public Relation prints(DaySet days, List<Typed> values) {
    Relation rows = on(days);
    Expr hash = Sql.rowHash(values.stream().map(Sql::opaque).toList());
    return rows.group(rows.col(DAY), Sql.COUNT.as("row_count"), Sql.sum(hash).as("row_hash"));
  }

  public List<FanOut> fanOuts(DaySet days) {
    List<FanOut> searches = new ArrayList<>();
    Expr id = Sql.constant(Dialect::rowId, Expr.UNKNOWN);
    for (int i = 0; i < joins.size(); i++) {
      searches.add(
          FanOut.of(joins.get(i).join(), joined(days, i + 1, id.as(FanOut.ROW)), stages.get(i)));
    }
    return searches;
  }

  /**
   * The base table, each join and each filter, in the order in which they run. They read only the
   * columns that the model's SQL or its {@code values} name.
   */
  public List<Suspect> suspects(DaySet days, List<Typed> values) {
    Set<String> named =
        Stream.concat(
                UsedSql.of(context.project(), model).keySet().stream().map(SqlText::text),
                Stream.concat(Stream.of(time), values.stream()).map(Typed::sql))
            .flatMap(sql -> Tokenizer.significant(sql, dialect.lexicon()).stream())
            .map(Token::name)
            .collect(Collectors.toSet());
    List<Suspect> suspects = new ArrayList<>();
    for (int i = 0; i <= joins.size(); i++) {
      Relation rows = joined(days, i, Output.none());
      Name name = i == 0 ? base().definition().name() : joins.get(i - 1).join().name();
      suspects.add(
          Suspect.of(
              (i == 0 ? "" : "join ") + name,
              name.at(),
              rows,
              rows.refs().stream().filter(ref -> named.contains(Name.key(ref.name()))).toList()));
    }
    for (int i = 1; i <= model.filters().size(); i++) {
      Relation rows =
          filtered(joined(days, joins.size(), Output.none()), days, model.filters().subList(0, i));
      suspects.add(
          Suspect.of("filter", model.filters().get(i - 1).at(), rows, List.of(rows.col(TIME))));
    }
    return suspects;
  }

  /** A user's expression over these rows, as a suspect. */
  public Suspect suspect(String what, Position at, DaySet days, Typed value) {
    return Suspect.of(what, at, on(days), List.of(Sql.opaque(value)));
  }

  private Relation joined(DaySet days, int joinCount, Output extra) {
    Input table = base();
    Expr baseTime = Sql.opaque(table.time().orElseThrow());
    context.scans().add(table.name(), crossRow() && !days.isEmpty() ? DaySet.ALL : days);
    // A join that looks across rows must see all of them, however the days are batched.
    Relation rows =
        Relation.opaque(table.select(crossRow() ? DaySet.ALL : days), table.columns())
            .extend(baseTime.as(TIME), Dates.dayOf(baseTime).as(DAY), extra)
            .named("_accrete_base", "The rows of " + table.name() + " for " + days.describe());
    for (int i = 0; i < joinCount; i++) {
      JoinText join = joins.get(i);
      rows =
          new Relation.Opaque(
                  List.of(rows),
                  (engine, base) -> join.render(base.get(0), time, inputs, Input::relation),
                  Stream.concat(stages.get(i + 1).stream(), extra.columns().stream()).toList())
              .named("_accrete_join_" + (i + 1), "Join " + join.join().name());
    }
    return rows;
  }

  private Relation filtered(Relation rows, DaySet days, List<SqlText> filters) {
    if (filters.isEmpty() && joins.isEmpty()) {
      return rows;
    }
    // An outer join can add rows that have no day.
    Relation kept =
        rows.where(
            crossRow()
                ? Dates.on(rows.col(DAY), days)
                : joins.isEmpty() ? Sql.TRUE : rows.col(TIME).isNotNull());
    for (SqlText filter : filters) {
      kept = kept.where(Sql.condition(filter(filter, Input::relation)));
    }
    return kept.named("_accrete_kept", "The rows that count");
  }

  private String filter(SqlText filter, Function<Input, String> relation) {
    return QueryInput.fill(filter, context, inputs, relation);
  }

  private boolean crossRow() {
    return !joins.isEmpty() && model.allow().contains(Rule.CROSS_ROW);
  }

  private String nothing(Input input) {
    return "(" + dialect.empty(input.columns()) + ")";
  }
}
