package dev.accrete.audit;

import dev.accrete.engine.EngineException;
import dev.accrete.engine.Lease;
import dev.accrete.engine.Write;
import dev.accrete.error.AccreteException;
import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Inputs;
import dev.accrete.input.Readiness;
import dev.accrete.ledger.ChangeTokens;
import dev.accrete.project.Audit;
import dev.accrete.project.Source;
import dev.accrete.project.SourceAudit;
import dev.accrete.sql.TableName;
import dev.accrete.time.DaySet;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Audits each source once in a run, on the days that have changed since they last passed. */
public final class SourceAudits {
  private static final String OWNER = "audits:";

  private final Context context;
  private final Inputs inputs;
  private final DaySet doubted;
  private final Duration patience;
  private final Map<String, List<String>> errors = new HashMap<>();

  /**
   * The audits of one run.
   *
   * @param doubted the days to look at whatever metadata and {@code late} say
   * @param patience how long to wait for another run that audits the same source
   */
  public SourceAudits(Context context, Inputs inputs, DaySet doubted, Duration patience) {
    this.context = context;
    this.inputs = inputs;
    this.doubted = doubted;
    this.patience = patience;
  }

  /** Finds the mistakes in a source's audits, and gives those that look at its rows. */
  public static List<String> bind(Context context, Input source) {
    return ((Source) source.definition())
        .audits().stream()
            .filter(audit -> !(audit.check() instanceof SourceAudit.Fresh))
            .map(audit -> new RowAudit(context, source, audit.check()).label())
            .toList();
  }

  /** The tables that the audits of any project may keep, each with the key of its source. */
  public static Map<TableName, String> allTables(Context context) {
    Map<TableName, String> tables = new HashMap<>();
    for (String key : context.ledger().owners(OWNER)) {
      for (String id : context.ledger().read(OWNER + key).keySet()) {
        tables.put(RowAudit.keyTable(context, key, id), key);
      }
    }
    return tables;
  }

  /** Refuses a source that fails an audit. */
  public void require(Source source) {
    String key = source.name().key();
    if (!errors.containsKey(key)) {
      errors.put(key, locked(source));
    }
    List<String> found = errors.getOrDefault(key, List.of());
    if (!found.isEmpty()) {
      throw AccreteException.failed(String.join("\n", found));
    }
  }

  private List<String> locked(Source source) {
    String scoped = context.keys().ofSource(source.name().key());
    String owner = OWNER + scoped;
    if (source.audits().isEmpty() && context.ledger().read(owner).isEmpty()) {
      return List.of();
    }
    Lease lease = context.engine().lock("_accrete_audits_" + scoped, patience, context.reporter());
    try (lease) {
      if (!context.engine().isSoleWriter()) {
        context.ledger().refresh();
      }
      return audit(source, owner);
    }
  }

  private List<String> audit(Source source, String owner) {
    Input input = inputs.input(source.name().text());
    Map<String, String> before = new TreeMap<>(context.ledger().read(owner));
    Map<String, String> after = new TreeMap<>();
    List<String> found = new ArrayList<>();
    for (SourceAudit audit : source.audits()) {
      String place = " of " + source.name() + " (" + audit.at() + ") ";
      Optional<String> fault;
      if (audit.check() instanceof SourceAudit.Fresh fresh) {
        fault = stale(input, fresh).map(why -> "fresh" + place + why);
      } else {
        RowAudit rows = new RowAudit(context, input, audit.check());
        try {
          fault = look(rows, input, owner, after).map(why -> rows.label() + place + why);
        } catch (EngineException e) {
          throw e.aboutStatement()
              ? AccreteException.failed(
                  "the audit " + rows.label() + place + "cannot be computed: " + e.message())
              : e;
        }
      }
      if (audit.severity() == Audit.Severity.ERROR) {
        fault.ifPresent(message -> found.add("the audit " + message));
      } else {
        fault.ifPresent(message -> context.reporter().warning("the audit " + message));
      }
    }
    List<Write> drops =
        before.keySet().stream()
            .filter(id -> !after.containsKey(id))
            .<Write>map(id -> new Write.Drop(RowAudit.keyTable(context, input, id)))
            .toList();
    context.ledger().commit(drops, owner, after);
    return found;
  }

  private Optional<String> stale(Input source, SourceAudit.Fresh fresh) {
    LocalDate wanted = context.today().minusDays(fresh.days());
    Readiness readiness = source.readiness();
    return readiness.through().isBefore(wanted)
        ? Optional.of("fails: " + readiness.describe() + ", and should be through " + wanted)
        : Optional.empty();
  }

  /** Looks at what is due, and puts the outcome among {@code records}. */
  private Optional<String> look(
      RowAudit audit, Input source, String owner, Map<String, String> records) {
    Map<String, String> stored = new TreeMap<>(context.ledger().read(owner));
    AuditRecord last =
        Optional.ofNullable(stored.get(audit.id()))
            .filter(text -> !audit.hasForgotten())
            .map(AuditRecord::parse)
            .orElse(AuditRecord.NONE);
    // Taken before any row is read, so that a later change shows next time.
    ChangeTokens tokens = source.tokens();
    boolean dated = source.time().isPresent();
    long undated = dated ? source.rowCounts().undated() : 0;
    DaySet due = last.due(source, tokens, context).union(doubted);
    if (due.isEmpty() && !last.failed() && undated == last.undated()) {
      records.put(audit.id(), last.text());
      return Optional.empty();
    }
    List<Write> writes = audit.remember(due);
    if (!writes.isEmpty()) {
      // The days stay due if the run ends among the writes.
      stored.put(audit.id(), new AuditRecord(last.seen(), last.withRows(), 0, true, due).text());
      context.ledger().commit(List.of(), owner, stored);
      context.ledger().commit(writes, owner, stored);
    }
    Optional<RowAudit.Fault> fault = audit.find(due);
    DaySet withRows = dated ? source.rowCounts().days() : DaySet.NONE;
    DaySet open = fault.map(RowAudit.Fault::days).orElse(DaySet.NONE);
    records.put(
        audit.id(), new AuditRecord(tokens, withRows, undated, fault.isPresent(), open).text());
    return fault.map(RowAudit.Fault::message);
  }
}
