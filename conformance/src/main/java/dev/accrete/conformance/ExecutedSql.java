package dev.accrete.conformance;

import dev.accrete.engine.Engine;
import dev.accrete.engine.RowSink;
import dev.accrete.engine.Staged;
import dev.accrete.engine.Write;
import dev.accrete.engine.WriteScript;
import dev.accrete.engine.WriteSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Notes the SQL that a run hands to its engine, in the form that a plan shows, less that for the
 * ledger and for the keys of joins, which are kept apart from any model's steps.
 */
final class ExecutedSql {
  private static final String KEYS_OF_JOINS = "keydays";

  private final List<String> statements = new ArrayList<>();
  private final Map<String, String> stagedNames = new LinkedHashMap<>();

  List<String> statements() {
    return List.copyOf(statements);
  }

  /** An engine that is the real one, and is overheard. */
  Engine overhear(Engine real) {
    WriteScript sql = real.script();
    WriteSql standard = new WriteSql(real.dialect());
    return new FaultyEngine(real, FaultyEngine.Commits.NATIVE, moment -> {}) {
      @Override
      public void query(String query, RowSink sink) {
        note(query);
        super.query(query, sink);
      }

      @Override
      public Staged stage(String purpose, String query) {
        Staged staged = super.stage(purpose, query);
        if (purpose.equals(KEYS_OF_JOINS)) {
          return staged;
        }
        String name = "_accrete_" + purpose + "_" + (stagedNames.size() + 1);
        if (!isBookkeeping(sql.stage(name, query))) {
          statements.add(sql.stage(name, renamed(query)));
        }
        stagedNames.put(staged.relation(), name);
        return staged;
      }

      @Override
      public void commit(List<Write> writes) {
        writes.stream()
            .filter(write -> standard.of(write).stream().noneMatch(ExecutedSql::isBookkeeping))
            .map(sql::of)
            .flatMap(List::stream)
            .forEach(ExecutedSql.this::note);
        super.commit(writes);
      }
    };
  }

  private static boolean isBookkeeping(String statement) {
    return statement.matches("(?s)[^\\n]*\\b(ledger|(keys|lookup)_[0-9a-f]{16}_[a-z]+)\\b.*");
  }

  private void note(String statement) {
    if (!isBookkeeping(statement)) {
      statements.add(renamed(statement));
    }
  }

  private String renamed(String statement) {
    String known =
        stagedNames.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    return known.isEmpty()
        ? statement
        : Pattern.compile("(" + known + ")(?!\\d)")
            .matcher(statement)
            .replaceAll(name -> stagedNames.get(name.group()));
  }
}
