package dev.accrete.plan;

import dev.accrete.engine.TableSpec;
import dev.accrete.error.Problem;
import dev.accrete.ledger.Build;
import dev.accrete.ledger.Fingerprints;
import dev.accrete.ledger.Signature;
import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.rows.ModelRows;
import dev.accrete.rows.Suspect;
import dev.accrete.sql.Column;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TableName;
import dev.accrete.sql.Typed;
import dev.accrete.time.DayRange;
import dev.accrete.time.DaySet;
import dev.accrete.time.Grain;
import dev.accrete.time.Periods;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A model bound to an engine's types: what its table looks like and how it is kept. A run hands it
 * the days that changed, in batches, and then asks it to bring the table up to date; a daily run, a
 * backfill and a repair differ only in those days.
 */
public interface ModelPlanner {
  /** Whether the user has agreed to give up history. */
  enum Loss {
    REFUSED,
    ALLOWED
  }

  Model model();

  /** The joined, filtered rows that it is computed from. */
  ModelRows rows();

  List<Column> columns();

  Signature signature();

  /**
   * The signature that it would have with the types in a build's state, where those are numbers
   * that have since become wider, and without columns that its input has gained. Such a state can
   * be {@link #seed handed on}.
   */
  Signature signatureBeforeWidening(Build old);

  /** Its table, under the given name. */
  TableSpec table(TableName name, Grain partitions);

  /** The time of its rows for a model that reads it as a base table; empty if they have none. */
  Optional<Typed> time();

  /** Which of its rows such a model sees. */
  default String baseCondition(LocalDate builtThrough) {
    return "TRUE";
  }

  /** A condition on its table for the rows whose {@link #time} is one of the days. */
  default String onDays(Dialect dialect, DaySet days) {
    return Conditions.onDays(dialect, time().orElseThrow(), days);
  }

  /** The periods that it writes. */
  Periods periods();

  /** The earliest day of the base table that matters to it. */
  default LocalDate firstDay() {
    return DayRange.MIN;
  }

  /** The day to build through, where the user asks for {@code wanted}. */
  default LocalDate goal(LocalDate wanted) {
    return wanted;
  }

  /** Does what must precede a look at its inputs. A run calls it, and a plan does not. */
  default void prepare(Loss loss, Consumer<List<Step>> run) {}

  /** For a plan: refuses what {@link #prepare} would refuse to lose, and changes nothing. */
  default void foresee(Loss loss) {}

  /** The expressions over {@link #rows} whose values decide its state. */
  List<Typed> fingerprinted();

  /** A metric or a column that reads a table in a way that no fingerprint shows. */
  default Optional<Name> unwatched() {
    return Optional.empty();
  }

  /** The fingerprints that these days now have, as {@link #absorb} would record them. */
  default Fingerprints fingerprints(DaySet days) {
    return rows().fingerprints(days, fingerprinted());
  }

  /** Its state tables. */
  List<TableSpec> stateTables(StateNames names, Grain partitions);

  /** A build as it stands where the warehouse has only these of its state tables. */
  default Build resumed(Build build, StateNames names, Set<String> tables) {
    return build;
  }

  /**
   * Works out what a new build takes over, and refuses what would lose published values unasked.
   */
  Succession.Seed seed(Succession succession);

  /** Replaces the state of these days with what the rows now give, ending in {@link Job#absorb}. */
  List<Step> absorb(Job job, DaySet days);

  /** Writes what is stale and what is new through {@link Job#through}, with {@link Job#publish}. */
  List<Step> publish(Job job);

  /** The days whose periods a change on the given days can alter. */
  DaySet reach(DaySet changed);

  /** Those of the days whose periods are in a table that is built through {@code through}. */
  DaySet writable(DaySet days, LocalDate through);

  /** The days whose rows are scanned again to write the periods of some days. */
  default DaySet rescans(DaySet written) {
    return DaySet.NONE;
  }

  /** What is allowed in its definition, and probably not meant. */
  default List<Problem> doubts() {
    return List.of();
  }

  /** How each metric is kept. */
  default List<Kept> kept() {
    return List.of();
  }

  /** What {@link #prepare} would write, for a plan. */
  default List<Change> preparation() {
    return List.of();
  }

  /** Queries over these days, each of which runs one more piece of the user's SQL. */
  List<Suspect> suspects(DaySet days);

  /** Refuses what could not be kept right once the source has only its newest days. */
  default void requireRetention(String source, int days) {}
}
