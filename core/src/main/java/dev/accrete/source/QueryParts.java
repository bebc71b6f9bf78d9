package dev.accrete.source;

import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Trust;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.project.Definition;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.project.SqlText;
import dev.accrete.rules.Rules;
import dev.accrete.sql.Column;
import dev.accrete.usersql.KeyedJoin;
import dev.accrete.usersql.RowByRow;
import dev.accrete.usersql.Scopes;
import dev.accrete.usersql.SqlTree;
import dev.accrete.usersql.TableUse;
import dev.accrete.usersql.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Which of the tables in a source's query can be read by day, and which are needed whole. */
final class QueryParts implements KeyedJoin.Tables {
  private final Context context;
  private final Source source;
  private final Function<Token, Input> inputs;
  private final Scopes scopes;
  private final List<Token> placeholders;
  private final Set<Token> dated;
  private final Optional<String> obstacle;

  QueryParts(Source source, SqlText sql, Context context, Function<Token, Input> inputs) {
    this.context = context;
    this.source = source;
    this.inputs = inputs;
    SqlTree tree = new SqlTree(sql.text(), context.dialect().lexicon());
    this.scopes = new Scopes(tree);
    this.placeholders = tree.placeholders().toList();
    RowByRow rowByRow = new RowByRow(tree, this::isDated, this::looksAcrossRows);
    this.obstacle = rowByRow.obstacle();
    this.dated =
        source.time().isEmpty()
            ? Set.of()
            : source.byDay()
                ? placeholders.stream().filter(this::isDated).collect(Collectors.toSet())
                : rowByRow.drivers();
  }

  /** Whether only some days of this placeholder's table are needed for some days of the query. */
  boolean isReadByDay(Token placeholder) {
    return dated.contains(placeholder);
  }

  boolean isWhole() {
    return dated.isEmpty();
  }

  boolean readsAcrossDays(Source other) {
    return placeholders.stream()
        .anyMatch(
            placeholder ->
                dated.contains(placeholder)
                    ? inputs.apply(placeholder).readsAcrossDays(other)
                    : isOrReads(inputs.apply(placeholder).definition(), other));
  }

  private boolean isOrReads(Definition input, Source other) {
    return input.equals(other)
        || (input instanceof Source && context.project().upstream(input).sources().contains(other));
  }

  /**
   * The change tokens of all that the query reads.
   *
   * @param drivers the tables that are read by day, each with the look-up tables that go by its
   *     keys
   * @param rest those of the others, any of whose rows can matter to any day
   */
  record Tokens(List<DayMap.Driver> drivers, ChangeTokens rest) {
    ChangeTokens together() {
      return drivers.stream().map(DayMap.Driver::tokens).reduce(rest, ChangeTokens::and);
    }
  }

  Tokens tokens() {
    Map<String, DayMap.Driver> drivers = new TreeMap<>();
    for (Token placeholder : dated) {
      DayRows rows = new DayRows(inputs.apply(placeholder), context);
      drivers.computeIfAbsent(name(placeholder), key -> new DayMap.Driver(rows, tokens(rows)));
    }
    Map<String, ChangeTokens> whole = new LinkedHashMap<>();
    for (Token placeholder : placeholders) {
      Optional<Keyed> keyed = keyed(placeholder);
      if (keyed.isPresent()) {
        ChangeTokens byKeys = keyed.get().keys().tokens();
        drivers.computeIfPresent(
            keyed.get().driver(),
            (key, driver) -> new DayMap.Driver(driver.rows(), driver.tokens().and(byKeys)));
      } else if (!dated.contains(placeholder)) {
        whole.put(name(placeholder), inputs.apply(placeholder).tokens().spread());
      }
    }
    return new Tokens(
        List.copyOf(drivers.values()),
        whole.values().stream().reduce(ChangeTokens.NONE, ChangeTokens::and));
  }

  private ChangeTokens tokens(DayRows table) {
    Input input = table.input();
    if (!input.tokens().isKnown() && Trust.late(input.definition()).isPresent()) {
      return LateTokens.of(table, source.name(), context);
    }
    return source.byDay() ? input.tokens() : table.tokens();
  }

  /** Why a change can reach all its days, if the SQL is the cause. */
  Optional<String> whyWhole() {
    if (source.time().isEmpty() || placeholders.stream().noneMatch(this::isDated)) {
      return Optional.empty();
    }
    if (isWhole()) {
      return Optional.of(
          source.name()
              + obstacle.map(words -> " has " + words + ", and so").orElse("")
              + " does not work row by row"
              + " ('by_day: true' would spare that, if each day's rows depend only on that day)");
    }
    return placeholders.stream()
        .filter(placeholder -> !dated.contains(placeholder) && keyed(placeholder).isEmpty())
        .findFirst()
        .map(
            placeholder ->
                "the keys by which "
                    + source.name()
                    + " reads "
                    + inputs.apply(placeholder).name()
                    + " cannot be told ("
                    + JoinedKeys.REMEDY
                    + ")");
  }

  private record Keyed(String driver, JoinedKeys keys) {}

  private Optional<Keyed> keyed(Token lookUp) {
    return scopes
        .uses(TableUse.Origin.PLACEHOLDER)
        .filter(use -> use.node().token().equals(lookUp) && !dated.contains(lookUp))
        .findFirst()
        .flatMap(use -> KeyedJoin.of(scopes, use, dated::contains, this))
        .flatMap(
            join ->
                JoinedKeys.of(context, inputs.apply(join.table()), inputs.apply(lookUp), join)
                    .map(keys -> new Keyed(name(join.table()), keys)));
  }

  @Override
  public String name(Token placeholder) {
    return Name.key(inputs.apply(placeholder).name());
  }

  @Override
  public boolean hasColumn(Token placeholder, String column) {
    return Column.find(inputs.apply(placeholder).columns(), column).isPresent();
  }

  // A version holds on later days than its own.
  private boolean isDated(Token placeholder) {
    Input input = inputs.apply(placeholder);
    return DayRows.exist(input)
        && !(input.definition() instanceof Source table && table.valid().isPresent());
  }

  private boolean looksAcrossRows(String function) {
    return context
        .descriptions()
        .macros()
        .anywhere(
            function + "()",
            sql ->
                new SqlTree(sql, context.dialect().lexicon())
                    .nodes()
                    .anyMatch(
                        node ->
                            node.isKeyword("over")
                                || Rules.isAggregate(node.function())
                                || context.dialect().aggregate(node.function()).isPresent()));
  }
}
