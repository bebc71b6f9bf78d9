package dev.accrete.project;

import dev.accrete.error.ProjectException;
import dev.accrete.project.yaml.Fields;
import dev.accrete.project.yaml.Problems;
import dev.accrete.project.yaml.Value;
import dev.accrete.time.Calendar;
import dev.accrete.time.Extent;
import dev.accrete.time.Grain;
import dev.accrete.time.Offset;
import dev.accrete.time.Periods;
import dev.accrete.time.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts that the kinds of model have in common, as one file gives them. */
final class ModelFile {
  private static final List<String> KEYS =
      List.of(
          "description",
          "owner",
          "tags",
          "dataset",
          "table",
          "airflow",
          "audits",
          "allow",
          "export",
          "renamed_from");
  private static final List<String> BASE_KEYS = List.of("base_table", "filters");
  private static final List<String> AGGREGATION_KEYS =
      List.of("joins", "metrics", "windows", "derived", "time_scope");

  /** What a model can refer to. */
  record Scope(
      Settings settings,
      Names tables,
      SqlReader sql,
      MetricLibrary metrics,
      JoinLibrary joins,
      Variables variables,
      Problems problems) {}

  private final Scope scope;
  private final Name name;
  private final Fields fields;
  private final Optional<Name> baseTable;
  private final List<Name> reads = new ArrayList<>();
  private @Nullable TimeScope timeScope;

  ModelFile(ProjectFile file, List<String> ownKeys, Scope scope) {
    this(file, BASE_KEYS, ownKeys, scope);
  }

  private ModelFile(ProjectFile file, List<String> baseKeys, List<String> ownKeys, Scope scope) {
    this.scope = scope;
    this.name = file.name();
    this.fields =
        file.fields(
            Stream.of(KEYS, baseKeys, ownKeys).flatMap(List::stream).toList(), scope.problems());
    this.baseTable =
        baseKeys.isEmpty() || fields.has("facts") || fields.isMisspelt("facts")
            ? Optional.empty()
            : fields.required("base_table", scope.tables()::resolve);
    baseTable.ifPresent(reads::add);
  }

  /** That of a model whose own SQL says what it reads. */
  static ModelFile withoutBase(ProjectFile file, List<String> ownKeys, Scope scope) {
    return new ModelFile(file, List.of(), ownKeys, scope);
  }

  static List<String> aggregationKeys(String... ownKeys) {
    return Stream.concat(AGGREGATION_KEYS.stream(), Stream.of(ownKeys)).toList();
  }

  Name name() {
    return name;
  }

  Fields fields() {
    return fields;
  }

  Fields fields(Value map, String... keys) {
    return Fields.of(map, List.of(keys), scope.problems());
  }

  SqlReader sql() {
    return scope.sql();
  }

  Problems problems() {
    return scope.problems();
  }

  /** A name that nothing has, where the file gives none that is known. */
  Name baseTable() {
    return baseTable.orElse(new Name("", name.at()));
  }

  /** What the base table, and the joins and filters read so far, name. */
  List<Name> reads() {
    return Names.distinct(reads);
  }

  Metadata metadata() {
    Optional<Fields> owner = fields.optional("owner", this::owner);
    return new Metadata(
        fields.text("description"),
        owner.map(o -> o.text("name")).orElse(""),
        owner.map(o -> o.text("email")).orElse(""),
        fields.list("tags", Value::text),
        fields.optional("dataset", this::tableName).orElse(scope.settings().dataset()),
        fields.optional("table", this::tableName).orElse(name.text()),
        AirflowReader.read(
            fields, scope.settings().airflow(), scope.settings().targets(), problems()),
        fields.optional("renamed_from", Names::read),
        fields.optional("export", this::export).flatMap(Function.identity()));
  }

  /** One file for every target, or a map from the targets that export to their files. */
  private Optional<Metadata.Export> export(Value value) {
    if (!(value instanceof Value.Mapping byTarget)) {
      return Optional.of(exportFile(value, scope.settings().targets().size() > 1));
    }
    Optional<Metadata.Export> own = Optional.empty();
    for (Value.Entry entry : byTarget.entries()) {
      Name target = scope.settings().targets().resolve(entry.key());
      if (target.key().equals(Name.key(scope.settings().target().name()))) {
        own = Optional.of(exportFile(entry.value(), false));
      }
    }
    return own;
  }

  private Metadata.Export exportFile(Value value, boolean shared) {
    String path = scope.variables().fill(value);
    if (path.contains("://")) {
      throw value.mistake("an export is a file on this machine, not a URL");
    }
    if (Stream.of(".csv", ".parquet", ".json", ".xlsx").noneMatch(Name.key(path)::endsWith)) {
      throw value.mistake("the name of an export must end in .csv, .parquet, .json or .xlsx");
    }
    return new Metadata.Export(path, shared, value.at());
  }

  List<Join> joins() {
    return joins(fields, List.of(), reads);
  }

  /** Some joins, and then those that a map lists. What these name is added to {@code named}. */
  List<Join> joins(Fields owner, List<Join> before, List<Name> named) {
    List<Join> joins = new ArrayList<>(before);
    owner.list(
        "joins",
        value -> {
          Join join = scope.joins().resolve(value);
          if (joins.stream().anyMatch(other -> other.name().key().equals(join.name().key()))) {
            throw value.mistake("the join '" + join.name() + "' is listed twice");
          }
          named.addAll(join.reads());
          return joins.add(join);
        });
    return List.copyOf(joins);
  }

  List<SqlText> filters() {
    return filters(fields, reads);
  }

  List<SqlText> filters(Fields owner, List<Name> named) {
    return sql().each(owner, "filters", value -> sql().filter(value, named));
  }

  List<Audit> audits() {
    return fields.list("audits", this::audit);
  }

  Set<Rule> allow() {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    rules.addAll(fields.list("allow", value -> value.oneOf("rule", Rule.values())));
    return Collections.unmodifiableSet(rules);
  }

  Window window(Value value) {
    return Literals.window(value, timeScope().periods().calendar());
  }

  List<Window> windows(Fields owner) {
    Set<String> seen = new HashSet<>();
    return owner.list(
        "windows",
        value -> {
          Window window = window(value);
          if (!seen.add(window.label())) {
            throw value.mistake("the window " + value.shown() + " is listed twice");
          }
          return window;
        });
  }

  List<MetricUse> metrics(List<Window> windows) {
    List<MetricUse> uses =
        fields.requiredList("metrics", value -> uses(value, windows)).stream()
            .flatMap(List::stream)
            .toList();
    baseTable.ifPresent(
        base ->
            uses.forEach(
                use -> scope.metrics().checkBase(use.metric(), List.of(base), use.column().at())));
    return uses;
  }

  List<Computed> derived() {
    return fields.list(
        "derived",
        value -> {
          Fields column = fields(value, "name", "sql", "description");
          return computed(column, column.required("sql", sql()::derived));
        });
  }

  TimeScope timeScope() {
    if (timeScope == null) {
      Optional<Fields> given =
          fields.optional(
              "time_scope", value -> fields(value, "grain", "calendar", "start", "partial"));
      Periods periods =
          new Periods(
              given
                  .flatMap(f -> f.optional("grain", value -> value.oneOf("grain", Grain.values())))
                  .orElse(Grain.DAY),
              given
                  .flatMap(f -> f.optional("calendar", this::calendar))
                  .orElse(scope.settings().calendars().ordinary()));
      timeScope =
          new TimeScope(
              periods,
              given.flatMap(f -> f.optional("start", Value::date)),
              given.map(f -> f.flag("partial")).orElse(false));
    }
    return timeScope;
  }

  private Calendar calendar(Value value) {
    Calendars calendars = scope.settings().calendars();
    return calendars
        .find(value.text())
        .orElseThrow(() -> value.mistake(calendars.unknown(value.text())));
  }

  /** A column that is given by its name alone, or as a map. */
  Computed column(Value value) {
    return computed(named(value, "name", "sql", "description"));
  }

  /** A map with these keys, for which a bare value stands for the first. */
  Fields named(Value value, String... keys) {
    if (value instanceof Value.Mapping) {
      return fields(value, keys);
    }
    if (value.isNull()) {
      throw value.mistake("this entry of the list is empty");
    }
    return fields(entry(keys[0], value), keys);
  }

  Computed computed(Fields column) {
    return computed(column, column.optional("sql", sql()::expression));
  }

  private static Computed computed(Fields column, Optional<SqlText> text) {
    String description = column.text("description");
    return new Computed(
        column.required("name", Names::read).orElseThrow(Problems::reportedElsewhere),
        text,
        description);
  }

  private List<MetricUse> uses(Value value, List<Window> inherited) {
    Fields use = named(value, "name", "as", "window", "windows", "offset");
    Optional<Offset> offset = use.optional("offset", this::offset);
    Optional<Name> alias = use.optional("as", Names::read);
    Optional<Window> only = use.optional("window", this::window);
    if (use.has("window") && use.has("windows")) {
      use.refuse(
          "windows",
          "give 'window' for one column, or 'windows' for more beside the period's, not both");
    }
    List<Window> windows =
        use.has("window") ? List.of() : use.has("windows") ? windows(use) : inherited;
    Name reference = use.required("name", Names::read).orElseThrow(Problems::reportedElsewhere);
    List<Metric> metrics = scope.metrics().resolve(reference);
    if (alias.isPresent() && metrics.size() > 1) {
      throw new ProjectException(
          alias.get().at(), "'as' names one column, so it cannot apply to a whole group");
    }
    List<MetricUse> uses = new ArrayList<>();
    for (Metric metric : metrics) {
      Set<Metric> framed = scope.metrics().framed(metric);
      framed.forEach(inner -> checkOffsets(inner, reference));
      uses.add(
          new MetricUse(
              metric,
              alias.orElse(new Name(metric.column(), reference.at())),
              only,
              scope.metrics().isWindowed(metric) ? List.of() : windows,
              offset,
              only.isEmpty()
                  && offset.isEmpty()
                  && framed.stream().allMatch(inner -> inner.frame().extent().equals(Extent.OWN))));
    }
    return uses;
  }

  private Offset offset(Value value) {
    Offset offset = Literals.offset(value, timeScope().periods().calendar());
    if (!offset.fits(timeScope().grain())) {
      throw value.mistake(offset.misfit(timeScope().grain()));
    }
    return offset;
  }

  private void checkOffsets(Metric metric, Name reference) {
    Grain grain = timeScope().grain();
    metric.frame().extent().offsets().stream()
        .filter(offset -> !offset.fits(grain))
        .forEach(
            offset ->
                problems()
                    .add(
                        reference.at(),
                        "in the metric '"
                            + metric.name()
                            + "' ("
                            + metric.name().at()
                            + "), "
                            + offset.misfit(grain)));
  }

  private Audit audit(Value value) {
    Fields audit = named(value, "assert", "severity");
    Audit.Severity severity =
        audit
            .optional("severity", v -> v.oneOf("severity", Audit.Severity.values()))
            .orElse(Audit.Severity.ERROR);
    return new Audit(
        audit.required("assert", sql()::expression).orElseThrow(Problems::reportedElsewhere),
        severity);
  }

  private Fields owner(Value value) {
    return fields(
        value instanceof Value.Mapping
            ? value
            : entry(value.word().matches("\\S+@\\S+") ? "email" : "name", value),
        "name",
        "email");
  }

  private String tableName(Value value) {
    return SettingsReader.tableName(value, scope.variables().fill(value));
  }

  private static Value entry(String key, Value value) {
    return new Value.Mapping(
        List.of(new Value.Entry(new Value.Scalar(key, value.at()), value)), value.at());
  }
}
