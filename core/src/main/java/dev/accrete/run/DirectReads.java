package dev.accrete.run;

import dev.accrete.project.Model;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.Source;
import dev.accrete.rules.UsedSql;
import dev.accrete.sql.TableName;
import dev.accrete.usersql.Token;
import dev.accrete.usersql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds where a project names a table of the warehouse itself, and not by a placeholder. */
record DirectReads(Project project) {
  /** A source or a model that may read the table. In doubt it finds one. */
  Optional<Name> reader(TableName table) {
    Stream<Name> sources =
        project.sources().values().stream()
            .filter(source -> sql(source).anyMatch(sql -> names(sql, table)))
            .map(Source::name);
    Stream<Name> models =
        project.models().values().stream()
            .filter(
                model ->
                    UsedSql.of(project, model).keySet().stream()
                        .anyMatch(sql -> names(sql.text(), table)))
            .map(Model::name);
    return Stream.concat(sources, models).findFirst();
  }

  private static Stream<String> sql(Source source) {
    List<String> texts = new ArrayList<>();
    if (source.origin() instanceof Source.TableOrigin origin) {
      texts.add("FROM " + origin.table().text());
    } else if (source.origin() instanceof Source.QueryOrigin origin) {
      texts.add(origin.sql().text());
    }
    if (source.ready().orElse(null) instanceof Source.ReadyQuery ready) {
      texts.add(ready.sql().text());
    }
    return texts.stream();
  }

  // Without its dataset, the engine may find it by a search path.
  private boolean names(String sql, TableName table) {
    String name = Name.key(table.name());
    String full = "." + Name.key(table.dataset()) + "." + name;
    String path = "";
    boolean isTable = false;
    for (Token token : Tokenizer.significant(sql, project.lexicon())) {
      if (token.is(".")) {
        path += ".";
        continue;
      }
      // BigQuery puts a whole path in one pair of quotes.
      path = path.endsWith(".") ? path + token.name() : "." + token.name();
      if (token.isName() && (path.endsWith(full) || (isTable && path.equals("." + name)))) {
        return true;
      }
      isTable = token.is("from") || token.is("join");
    }
    return false;
  }
}
