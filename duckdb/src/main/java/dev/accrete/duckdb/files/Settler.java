package dev.accrete.duckdb.files;

import dev.accrete.duckdb.Types;
import dev.accrete.duckdb.files.Shape.Field;
import dev.accrete.duckdb.files.Shape.Format;
import dev.accrete.duckdb.files.Shape.Storage;
import dev.accrete.engine.EngineException;
import dev.accrete.error.AccreteException;
import dev.accrete.error.Reporter;
import dev.accrete.project.Name;
import dev.accrete.project.Source;
import dev.accrete.source.ColumnUses;
import dev.accrete.source.DataFile;
import dev.accrete.source.NamedColumns;
import dev.accrete.source.text.RememberedColumn;
import dev.accrete.source.text.RememberedColumn.Hold;
import dev.accrete.source.text.TextProfile;
import dev.accrete.source.text.TextReading;
import dev.accrete.source.text.TextTypes;
import dev.accrete.source.text.TextTypes.Choice;
import dev.accrete.source.text.TextTypes.Seen;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import dev.accrete.sql.Typed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives each column of a source's files one type and one reading. */
final class Settler {
  /**
   * A column of all the files together.
   *
   * @param text how it is read where it is text
   * @param nested how it is read where it is JSON
   * @param twins whether it tells rows apart, and may have one number in two spellings
   */
  record Settled(Column column, Optional<Choice> text, Optional<Nested> nested, boolean twins) {
    /** Its value in a file that stores it as {@code field}, before all files agree on a type. */
    Typed own(FileSource from, Field field, String stored) {
      Typed value =
          field.isText() && text.isPresent()
              ? from.forms().read(stored, text.get())
              : new Typed(stored, field.type());
      if (field.storage() == Storage.NESTED && nested.isPresent()) {
        value = new Typed(nested.get().read(stored, from.dialect()), nested.get().type);
      }
      return from.conversions().apply(field.name(), value);
    }

    String value(FileSource from, Field field, String stored) {
      Typed own = own(from, field, stored);
      return own.type().equals(column.type())
          ? own.sql()
          : from.dialect().cast(from.dialect().inMicros(own), column.type());
    }
  }

  /** A column in the first file of one shape. */
  private record Occurrence(DataFile file, Field field, Seen seen) {}

  private final FileSource from;
  private final Source source;
  private final Map<String, RememberedColumn> before = new LinkedHashMap<>();
  private final Map<Shape, DataFile> firstFiles = new LinkedHashMap<>();
  final List<Settled> settled = new ArrayList<>();
  final List<RememberedColumn> remembered = new ArrayList<>();

  Settler(FileSource from, Map<DataFile, Shape> shapes, List<RememberedColumn> known) {
    this.from = from;
    this.source = from.source();
    known.forEach(each -> before.put(Name.key(each.column().name()), each));
    Set<Shape> met = Collections.newSetFromMap(new IdentityHashMap<>());
    shapes.entrySet().stream()
        .filter(each -> met.add(each.getValue()))
        .forEach(each -> firstFiles.put(each.getValue(), each.getKey()));
    Map<String, List<Occurrence>> columns = new LinkedHashMap<>();
    firstFiles.forEach(
        (shape, file) -> {
          for (int i = 0; i < shape.fields().size(); i++) {
            Field field = shape.fields().get(i);
            Seen seen =
                new Seen(
                    file.name(), shape.layout().delimiter().matches(",?"), shape.findings().get(i));
            if (seen.findings().hasValues() || !field.name().startsWith(CsvHeader.UNNAMED)) {
              String column = Name.key(field.name().split(Nested.STEP, 2)[0]);
              columns
                  .computeIfAbsent(column, key -> new ArrayList<>())
                  .add(new Occurrence(file, field, seen));
            }
          }
        });
    if (columns.isEmpty() && before.isEmpty()) {
      throw shapes.keySet().iterator().next().fault("is empty: it has neither a header nor rows");
    }
    List<String> names =
        new ArrayList<>(
            columns.values().stream().map(found -> found.get(0).field().name()).toList());
    // A column that only expired rows had is still part of their history.
    before.forEach(
        (key, each) -> {
          if (!key.contains(Nested.STEP)
              && !columns.containsKey(key)
              && (columns.isEmpty()
                  || keeps(each)
                  || (source.retentionDays().isPresent()
                      && NamedColumns.declared(source, key).isPresent()))) {
            names.add(each.column().name());
          }
        });
    NamedColumns.require(source, names);
    if (!columns.isEmpty() && firstFiles.keySet().stream().noneMatch(Shape::hasRows)) {
      from.warn(
          shapes.keySet().iterator().next(),
          "has a header and no rows; only types"
              + from.where()
              + " can say what its columns will hold");
    }
    names.forEach(
        name -> settled.add(settle(name, columns.getOrDefault(Name.key(name), List.of()))));
  }

  private Settled settle(String name, List<Occurrence> all) {
    checkPresence(name);
    Optional<RememberedColumn> known = Optional.ofNullable(before.get(Name.key(name)));
    boolean declared = NamedColumns.declared(source, name).isPresent();
    List<Occurrence> filled =
        all.stream()
            .filter(
                found ->
                    found.seen().findings().hasValues() && found.field().storage() != Storage.INNER)
            .toList();
    List<Seen> texts =
        filled.stream().filter(found -> found.field().isText()).map(Occurrence::seen).toList();
    TextTypes chooser = new TextTypes(source, from.dialect(), from.context().reporter());
    Optional<Choice> text =
        texts.isEmpty() ? Optional.empty() : Optional.of(chooser.choose(name, texts, known));
    boolean twins =
        text.filter(choice -> !declared && choice.type().kind().isNumber()).isPresent()
            && TextTypes.mayHaveTwins(texts)
            && ColumnUses.tellsRowsApart(name, from.context().project());
    Settled parts =
        new Settled(
            new Column(name, from.dialect().type(TypeKind.STRING)),
            text,
            declared || text.isPresent() ? Optional.empty() : nested(name, all),
            twins);
    Map<ColumnType, DataFile> types = new LinkedHashMap<>();
    Set<Field> met = new HashSet<>();
    filled.stream()
        .filter(found -> met.add(found.field()))
        .forEach(
            found -> types.putIfAbsent(parts.own(from, found.field(), "v").type(), found.file()));
    Optional<ColumnType> stored =
        all.stream()
            .map(Occurrence::field)
            .filter(field -> field.storage() == Storage.TYPED)
            .map(Field::type)
            .findFirst();
    ColumnType type =
        !types.isEmpty()
            ? common(
                name, types, known.filter(each -> each.binds() && !declared && texts.isEmpty()))
            : withoutValues(name, known, stored);
    Hold hold =
        filled.isEmpty()
            ? known
                .filter(each -> type.kind() != TypeKind.STRING || keeps(each))
                .map(RememberedColumn::hold)
                .orElse(Hold.NONE)
            : text.map(Choice::hold).orElse(Hold.FIRM);
    // What was inferred before a type was declared holds again if that is taken back.
    Optional<RememberedColumn> kept = known.filter(each -> declared);
    remembered.add(
        new RememberedColumn(
            kept.map(RememberedColumn::column).orElse(new Column(name, type)),
            kept.map(RememberedColumn::hold).orElse(declared ? Hold.NONE : hold),
            chooser.shown(texts, known)));
    return new Settled(new Column(name, type), text, parts.nested(), twins);
  }

  private Optional<Nested> nested(String name, List<Occurrence> all) {
    if (all.stream().noneMatch(found -> found.field().storage() == Storage.NESTED)) {
      return Optional.empty();
    }
    Nested root = new Nested();
    before.forEach(
        (key, each) -> {
          if (key.startsWith(Name.key(name) + Nested.STEP) && source.retentionDays().isPresent()) {
            root.add(each.column().name(), -1);
          }
        });
    all.stream()
        .filter(found -> found.field().storage() == Storage.INNER)
        .forEach(found -> root.add(found.field().name(), found.seen().findings().fits()));
    root.type = from.typeOf(List.of(root.settle(name + Nested.STEP, from.dialect(), this::inner)));
    return Optional.of(root);
  }

  /** The type of a place inside JSON, given the readings that fit its values. */
  private ColumnType inner(String path, TextProfile found) {
    Optional<RememberedColumn> known = Optional.ofNullable(before.get(Name.key(path)));
    Choice choice =
        found.hasValues()
            ? new TextTypes(source, from.dialect(), Reporter.SILENT)
                .choose(
                    path,
                    List.of(new Seen("", false, found)),
                    known.filter(
                        each -> each.column().type().kind() != TypeKind.STRING || keeps(each)))
            : new Choice(
                TextReading.TEXT,
                withoutValues(path, known, Optional.empty()),
                known.map(RememberedColumn::hold).orElse(Hold.NONE));
    remembered.add(
        new RememberedColumn(new Column(path, choice.type()), choice.hold(), Optional.empty()));
    return choice.type();
  }

  private boolean keeps(RememberedColumn known) {
    return source.retentionDays().isPresent() && known.binds();
  }

  private ColumnType withoutValues(
      String name, Optional<RememberedColumn> known, Optional<ColumnType> stored) {
    boolean time = NamedColumns.isTime(source, name);
    String word = name.replaceAll("(\u001F\\[)*\u001F$", "").replaceFirst("(?s).*\u001F\\.", "");
    ColumnType type =
        NamedColumns.declared(source, name)
            .map(from.dialect()::type)
            .or(
                () ->
                    known
                        .filter(
                            each -> keeps(each) || each.column().type().kind() != TypeKind.STRING)
                        .map(each -> each.column().type()))
            .or(() -> stored)
            .filter(each -> !time || each.kind().isTime())
            .orElseGet(
                () ->
                    from.dialect()
                        .type(
                            time
                                ? TypeKind.DATE
                                : ColumnUses.isCalculatedWith(word, from.context().project())
                                    ? TypeKind.INTEGER
                                    : TypeKind.STRING));
    return from.conversions().apply(name, new Typed("NULL", type)).type();
  }

  // JSON writers leave out what is null, so only a missing header or schema column is news.
  private void checkPresence(String name) {
    for (Map.Entry<Shape, DataFile> first : firstFiles.entrySet()) {
      // A lone line of several cells may be a row that was taken for a header.
      Shape shape = first.getKey();
      if ((shape.hasRows() || shape.fields().size() > 1) && shape.find(name).isEmpty()) {
        String lack = "has no column '" + name + "', as other files of " + source.name() + " do";
        if (source.time().filter(time -> time.text().equalsIgnoreCase(name)).isPresent()) {
          throw first.getValue().fault(lack + ", and its rows need a time");
        } else if (shape.layout().format() != Format.JSON) {
          from.warn(first.getValue(), lack + "; it is NULL in this file's rows");
          return;
        }
      }
    }
  }

  // Whether the type holds every value is checked later, against the values.
  private ColumnType common(
      String name, Map<ColumnType, DataFile> types, Optional<RememberedColumn> known) {
    Set<ColumnType> all = new LinkedHashSet<>(types.keySet());
    known
        .map(each -> each.column().type())
        .filter(
            was ->
                all.stream()
                    .allMatch(
                        type ->
                            was.kind().isNumber()
                                ? type.kind().isNumber()
                                : was.kind().isTime() && type.kind().isTime()))
        .ifPresent(all::add);
    if (all.size() == 1) {
      return all.iterator().next();
    }
    if (all.stream().allMatch(type -> type.kind().isNumber())
        && all.stream().anyMatch(type -> type.kind() == TypeKind.DOUBLE)) {
      return from.dialect().type(TypeKind.DOUBLE);
    }
    String differing =
        types.entrySet().stream()
            .map(each -> each.getKey().sql() + " in " + each.getValue().name())
            .collect(Collectors.joining(" and ", "column '" + name + "' is ", ""));
    if (all.stream().anyMatch(type -> type.kind() == TypeKind.STRING)) {
      from.context()
          .reporter()
          .warning(differing + ", so it is read as text; give it a type" + from.where());
      return from.dialect().type(TypeKind.STRING);
    }
    try {
      return Types.withScaleOf(all, from.typeOf(all));
    } catch (EngineException e) {
      throw e.aboutStatement()
          ? AccreteException.failed(differing + "; give it a type" + from.where())
          : e;
    }
  }
}
