package dev.accrete.project;

import dev.accrete.error.Position;
import java.util.List;
import java.util.Optional;

/**
 * What a model says about its table. Text that is not given is empty.
 *
 * @param dataset the model's or else the project's, without the target's prefix
 * @param airflow the project's options with the model's own over them
 * @param renamedFrom the model's former name
 */
public record Metadata(
    String description,
    String ownerName,
    String ownerEmail,
    List<String> tags,
    String dataset,
    String table,
    AirflowOptions airflow,
    Optional<Name> renamedFrom,
    Optional<Export> export) {
  /**
   * A file that holds the table's rows. A relative path begins at the project's folder.
   *
   * @param shared whether the project has other targets, and does not say which export
   */
  public record Export(String path, boolean shared, Position at) {}
}
