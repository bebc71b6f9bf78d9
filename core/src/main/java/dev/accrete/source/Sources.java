package dev.accrete.source;

import dev.accrete.input.Context;
import dev.accrete.input.Input;
import dev.accrete.input.Inputs;
import dev.accrete.project.Source;
import dev.accrete.sql.TableName;
import java.util.HashMap;
import java.util.Map;

/** Opens sources. */
public final class Sources {
  private static final String LOCAL = "file://";

  private Sources() {}

  /** The source as an input, which touches neither files nor the engine until it is asked. */
  public static Input open(Source source, Context context, Inputs inputs) {
    Input delivered = delivered(source, context, inputs);
    return source
        .uniqueKey()
        .<Input>map(key -> new UniqueInput(delivered, key, context))
        .orElse(delivered);
  }

  /**
   * The tables that are kept about the inputs of any project, each with the {@link Context#keyOf
   * key} of its input. A run makes any of them again that it misses.
   */
  public static Map<TableName, String> allTables(Context context) {
    Map<TableName, String> tables = new HashMap<>(Cache.allTables(context));
    tables.putAll(UploadedFiles.allTables(context));
    return tables;
  }

  private static Input delivered(Source source, Context context, Inputs inputs) {
    if (source.origin() instanceof Source.QueryOrigin query) {
      return new QueryInput(source, query.sql(), context, inputs);
    }
    if (source.origin() instanceof Source.TableOrigin table) {
      return new TableInput(source, table, context, inputs);
    }
    Source.FileOrigin files = (Source.FileOrigin) source.origin();
    if (files.glob().startsWith(LOCAL) && context.engine().readsLocalFiles()) {
      files =
          new Source.FileOrigin(files.glob().substring(LOCAL.length()), files.sheet(), files.at());
    }
    return Glob.hasScheme(files.glob())
        ? new RemoteFileInput(source, files, context, inputs)
        : new FileInput(source, files, context, inputs);
  }
}
