package dev.accrete.run;

import dev.accrete.engine.TableSpec;
import dev.accrete.engine.Write;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.input.DailyRowCounts;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Claim;
import dev.accrete.ledger.ModelState;
import dev.accrete.ledger.Placement;
import dev.accrete.ledger.Progress;
import dev.accrete.plan.Change;
import dev.accrete.plan.Job;
import dev.accrete.plan.ModelPlanner;
import dev.accrete.plan.StateNames;
import dev.accrete.plan.Step;
import dev.accrete.project.Name;
import dev.accrete.sql.Column;
import dev.accrete.sql.Hashes;
import dev.accrete.sql.TableName;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Starts, replaces and clears away the builds of one model, and guards the table's place. */
final class Generations {
  private static final long FULL_PARTITION = 1_000_000;
  private static final long MOST_PARTITIONS = 1_500;

  private final Workspace workspace;
  private final Context context;
  private final ModelPlanner planner;
  private final ModelState state;
  private final TableName table;
  private final boolean tableExists;
  private final Set<String> stateTables;

  Generations(Workspace workspace, ModelPlanner planner, ModelState state) {
    this.workspace = workspace;
    this.context = workspace.context();
    this.planner = planner;
    this.state = state;
    this.table = context.project().table(planner.model());
    this.tableExists = workspace.exists(table);
    this.stateTables =
        context
            .ledger()
            .tables()
            .beginningWith(
                context.project().target().stateDataset(), StateNames.stem(state.key()) + "__");
  }

  /** Whether a build is of the present definition and has all its tables. */
  boolean usable(Build build) {
    return build.signature().equals(planner.signature())
        && hasState(build)
        && (build.output().equals(table) ? tableExists : workspace.exists(build.output()));
  }

  /** Whether the state tables that a build made and needs are all there. */
  boolean hasState(Build build) {
    return build.placement().created() && stateTables.containsAll(build.placement().stateTables());
  }

  /** A build without the shortcuts whose tables are gone. */
  Build resumed(Build build) {
    return planner.resumed(build, names(build), stateTables);
  }

  StateNames names(Build build) {
    return StateNames.of(context, planner.model(), build.generation());
  }

  /** A build that nothing has been written for. */
  Build fresh() {
    int generation =
        1 + state.progress().builds().stream().mapToInt(Build::generation).max().orElse(0);
    TableName hidden =
        context.engine().swapsAcrossDatasets()
            ? StateNames.of(context, planner.model(), generation).draft()
            : new TableName(table.dataset(), "_accrete_next_" + StateNames.stem(state.key()));
    // Days that will be lost are worth keeping for a window that is added later.
    boolean fleeting =
        workspace.upstream(planner.model()).sources().stream()
            .anyMatch(source -> source.retentionDays().isPresent());
    return Build.begin(
        generation,
        planner.signature(),
        Placement.planned(
            state.live().isPresent() ? hidden : table,
            columnsHash(planner.columns()),
            partitions(planner.rows().base().rowCounts())),
        fleeting ? DayRange.MIN : planner.firstDay());
  }

  /** Refuses to write over a table that this model did not make. */
  void requireOwnTable() {
    if (!tableExists) {
      return;
    }
    String columns = columnsHash(context, table);
    Optional<Build> here = state.live().filter(build -> same(build.output(), table));
    if (here.filter(build -> build.placement().columns().equals(columns)).isPresent()
        || state.live().stream()
            .anyMatch(build -> build.placement().replacedBy().contains(identity(columns)))) {
      return;
    }
    Optional<Claim> maker = maker(context, table, state.key());
    throw AccreteException.failed(
        "the table "
            + table
            + " exists, and "
            + maker
                .map(this::madeBy)
                .orElse(
                    here.isPresent()
                        ? "its columns are not the ones that Accrete made"
                        : "Accrete did not make it")
            + ". It is left as it is: drop or rename it, or give this model another 'table' or 'dataset'."
            + maker
                .filter(claim -> context.project().find(claim.model()).isEmpty())
                .map(claim -> " If this is that model, add 'renamed_from: " + claim.model() + "'.")
                .orElse(""));
  }

  /** The model, other than that of a key, whose table this is. */
  static Optional<Claim> maker(Context context, TableName table, String besides) {
    return context.ledger().modelKeys().stream()
        .filter(key -> !key.equals(besides))
        .map(context.ledger()::model)
        .filter(other -> other.live().filter(build -> same(build.output(), table)).isPresent())
        .map(ModelState::claim)
        .findFirst();
  }

  private String madeBy(Claim claim) {
    boolean other = claim.namesAProject() && !claim.isOf(context.project());
    return "the model "
        + claim.model()
        + (other ? " of the project " + claim.project() : "")
        + " made it";
  }

  /** Creates the tables of a {@link #fresh} build, with what an older one hands on. */
  Step start(Job job, List<Change> seed) {
    Build build = job.build();
    List<Change> writes = new ArrayList<>(leftovers(job.progress(), state.live()));
    if (state.live().isPresent()) {
      writes.add(Change.drop(build.output()));
    }
    List<TableSpec> specs = planner.stateTables(job.names(), build.placement().partitions());
    specs.forEach(spec -> writes.add(Change.create(spec)));
    writes.add(Change.create(spec(build, build.output())));
    writes.addAll(seed);
    List<String> made = specs.stream().map(spec -> spec.name().name()).toList();
    Build created = build.with(build.placement().created(made, commentsHash(build)));
    return job.commit("Make the tables of a new build", writes, build, created);
  }

  /** Puts a finished build's table in the place of the old one. */
  List<Step> swap(Job job) {
    Build build = job.build();
    Placement place = build.placement();
    Build old = job.progress().live().orElseThrow();
    List<TableName> spent = new ArrayList<>(place.spent());
    spent.add(place.output());
    if (old.placement().renamed() && isAbandoned(old)) {
      spent.add(old.output());
    }
    // The old build says so, since the new one may be abandoned after its table has moved in.
    Build replaced = old.disowned().with(old.placement().replacedBy(identity(place.columns())));
    return List.of(
        new Step.Commit(
            "Put the new table in the place of the old one",
            List.of(new Change.Define(new Write.Swap(place.output(), spec(build, table)))),
            job.progress(),
            job.progress().with(replaced),
            Progress.of(build.with(place.at(table, place.comments(), spent))),
            DaySet.ALL));
  }

  /** Whether a build's table is as it left it, and no model of the project is to write it. */
  private boolean isAbandoned(Build old) {
    return context.project().models().values().stream()
            .noneMatch(model -> same(context.project().table(model), old.output()))
        && stands(workspace, old);
  }

  /** Whether a build's table is there, with the columns that it made. */
  static boolean stands(Workspace workspace, Build build) {
    return workspace.exists(build.output())
        && build.placement().columns().equals(columnsHash(workspace.context(), build.output()));
  }

  private static String columnsHash(Context context, TableName table) {
    return columnsHash(
        context.engine().describe("SELECT * FROM " + context.dialect().table(table)));
  }

  private String identity(String columns) {
    return Hashes.text(List.of(Name.key(table.toString()), columns));
  }

  /** Drops what other builds have left, updates the descriptions, and stores the run's progress. */
  List<Step> tidy(Job job) {
    Build live = job.build();
    List<Change> writes = new ArrayList<>(leftovers(job.progress(), Optional.of(live)));
    live.placement().spent().forEach(name -> writes.add(Change.drop(name)));
    String comments = commentsHash(live);
    if (!live.placement().comments().equals(comments)) {
      writes.add(new Change.Define(new Write.Describe(spec(live, table))));
    }
    return List.of(
        new Step.Commit(
            "Tidy up",
            writes,
            job.progress(),
            job.progress(),
            Progress.of(live.with(live.placement().at(live.output(), comments, List.of()))),
            DaySet.NONE));
  }

  /** Drops the tables of every generation but one's, and what that has on its shelf. */
  private List<Change> leftovers(Progress progress, Optional<Build> kept) {
    StateNames names =
        StateNames.of(context, planner.model(), kept.map(Build::generation).orElse(0));
    Set<String> unused = new TreeSet<>(stateTables);
    unused.removeIf(
        name -> names.generationOf(name).orElse(names.generation()) == names.generation());
    kept.stream()
        .flatMap(build -> build.aggregates().shelf().stream())
        .forEach(shelved -> shelved.tables().forEach(unused::remove));
    return Stream.concat(
            progress.next().map(Build::output).stream(),
            unused.stream().map(name -> new TableName(names.dataset(), name)))
        .map(Change::drop)
        .toList();
  }

  private TableSpec spec(Build build, TableName name) {
    return planner.table(name, build.placement().partitions());
  }

  private static Grain partitions(DailyRowCounts rowCounts) {
    long span = rowCounts.days().span().size();
    long rows = rowCounts.rows().values().stream().mapToLong(Long::longValue).sum();
    if (span > 0 && span < MOST_PARTITIONS && rows / span >= FULL_PARTITION) {
      return Grain.DAY;
    }
    return span < 365 * 30 ? Grain.MONTH : Grain.YEAR;
  }

  private String commentsHash(Build build) {
    TableSpec spec = spec(build, table);
    return Hashes.text(List.of(spec.comment(), new TreeMap<>(spec.comments()).toString()));
  }

  private static String columnsHash(List<Column> columns) {
    return Hashes.text(columns.stream().map(column -> Name.key(column.name())).toList());
  }

  private static boolean same(TableName a, TableName b) {
    return a.toString().equalsIgnoreCase(b.toString());
  }
}
