package dev.accrete.source;

import dev.accrete.engine.Partitioning;
import dev.accrete.engine.SourceTable;
import dev.accrete.error.ProjectException;
import dev.accrete.error.Suggestions;
import dev.accrete.input.Context;
import dev.accrete.input.DailyRowCounts;
import dev.accrete.input.Inputs;
import dev.accrete.input.Trust;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.sql.Column;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.usersql.Tokenizer;
import java.util.List;
import java.util.Optional;

/** A table of the target. */
final class TableInput extends EngineInput {
  private final Source.TableOrigin origin;
  private final Lazy<Optional<SourceTable>> table = new Lazy<>(this::askTable);
  private final Lazy<Optional<PartitionIndex>> index =
      new Lazy<>(() -> partitioning().map(parts -> new PartitionIndex(this, parts)));
  private final Lazy<ChangeTokens> tokens = new Lazy<>(() -> reading(this::askTokens));
  private final Memo<Optional<ChangedRows>> changed =
      new Memo<>(
          context.trust()::level,
          () ->
              source
                  .changedAt()
                  .map(column -> reading(() -> ChangedRows.of(this, column, context))));

  TableInput(Source source, Source.TableOrigin origin, Context context, Inputs inputs) {
    super(source, origin.table().at(), context, inputs);
    this.origin = origin;
  }

  @Override
  List<String> origin() {
    return List.of(
        "table", Tokenizer.canonical(origin.table().text(), context.dialect().lexicon()));
  }

  @Override
  String storedRelation() {
    return table.get().map(SourceTable::relation).orElseGet(this::path);
  }

  @Override
  List<Column> askColumns() {
    List<Column> columns = table.get().map(SourceTable::columns).orElseGet(super::askColumns);
    origin.partition().ifPresent(name -> named(name, columns));
    return columns;
  }

  @Override
  public String relation(DaySet days) {
    return holding(days.union(DaySet.through(DayRange.MIN)));
  }

  @Override
  public String select(DaySet days) {
    return onDays(holding(days), days);
  }

  @Override
  public ChangeTokens tokens() {
    return changed.get().map(ChangedRows::tokens).orElseGet(tokens::get);
  }

  @Override
  DailyRowCounts count() {
    return changed.get().map(ChangedRows::rowCounts).orElseGet(super::count);
  }

  @Override
  public Optional<String> whyWhole() {
    return tokens().isKnown()
        ? Optional.empty()
        : Optional.of(
            "metadata cannot tell what changed in "
                + name()
                + " ('changed_at' would find it"
                + (source.time().isPresent() && source.uniqueKey().isEmpty()
                    ? ", and 'late' limits the search)"
                    : ")"));
  }

  private String holding(DaySet days) {
    return index
        .get()
        .filter(some -> !days.isEmpty() && !days.equals(DaySet.ALL))
        .map(some -> converted(reading(() -> some.holding(days))))
        .orElseGet(this::relation);
  }

  private String path() {
    return Tokenizer.embeddable(origin.table().text(), context.dialect().lexicon());
  }

  private Optional<SourceTable> askTable() {
    // Whether the time is converted shows only from its type, which is not known yet.
    Optional<String> time =
        source
            .time()
            .map(Name::text)
            .filter(
                name -> source.zone().isEmpty() && NamedColumns.declared(source, name).isEmpty());
    return describing(() -> context.engine().sourceTable(path(), time));
  }

  private Optional<Partitioning> partitioning() {
    if (source.time().isEmpty()) {
      return Optional.empty();
    }
    // The engine's own partitions come first, since only they have versions.
    return table
        .get()
        .flatMap(SourceTable::partitioning)
        .or(
            () ->
                origin
                    .partition()
                    .map(
                        name ->
                            new ColumnPartitioning(
                                context.dialect(),
                                storedRelation(),
                                named(name, storedColumns()))));
  }

  private Column named(Name name, List<Column> columns) {
    Column column =
        Column.find(columns, name.text())
            .orElseThrow(
                () ->
                    new ProjectException(
                        name.at(),
                        "source "
                            + name()
                            + " has no column '"
                            + name
                            + "'"
                            + (name.text().startsWith("_")
                                ? "; partitions that the engine keeps under such a name need no 'partition'"
                                : Suggestions.didYouMean(name.text(), Column.names(columns)))));
    if (!ColumnPartitioning.suits(column.type())) {
      throw new ProjectException(
          name.at(),
          "a partition is a date, a timestamp, an integer or a text, and '"
              + name
              + "' is "
              + column.type().sql());
    }
    return column;
  }

  private ChangeTokens askTokens() {
    // Looking through the few days that can still change costs the same however long the table
    // grows.
    if (context.engine().scansForParts() && Trust.late(source).isPresent()) {
      return ChangeTokens.UNKNOWN;
    }
    // Partitions tell the days only of a time that is used as it is stored.
    Optional<Column> time =
        source
            .time()
            .flatMap(name -> Column.find(columns(), name.text()))
            .filter(storedColumns()::contains);
    return index
        .get()
        .flatMap(PartitionIndex::parts)
        .or(() -> context.engine().parts(path(), time))
        .map(ChangeTokens::of)
        .orElse(ChangeTokens.UNKNOWN);
  }
}
