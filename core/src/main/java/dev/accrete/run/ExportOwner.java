package dev.accrete.run;

import dev.accrete.error.AccreteException;
import dev.accrete.error.Reporter;
import dev.accrete.project.Name;
import dev.accrete.project.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Keeps the targets of a project from replacing each other's rows in one exported file. A hidden
 * file beside it names the target that wrote it.
 */
record ExportOwner(Path file, Target target, Reporter reporter) {
  /**
   * Whether the target may write the file, which is then its own. One with a prefix is for trying
   * things, and gives way to one without.
   */
  boolean claim() throws IOException {
    Path note = file.resolveSibling("." + file.getFileName() + ".target");
    List<String> own = List.of(Name.key(target.name()), target.datasetPrefix());
    List<String> owner =
        Files.exists(file) && Files.exists(note) ? Files.readAllLines(note) : List.of();
    if (owner.size() == own.size() && !owner.get(0).equals(own.get(0))) {
      String held = file + " has the rows of the target " + owner.get(0);
      if (owner.get(1).isEmpty() == target.datasetPrefix().isEmpty()) {
        throw AccreteException.failed(
            held + ". Name the target that exports, as in export: {" + owner.get(0) + ": FILE}");
      }
      if (owner.get(1).isEmpty()) {
        reporter.info(held + ", and is left as it is");
        return false;
      }
    }
    if (!owner.equals(own)) {
      Files.createDirectories(Objects.requireNonNull(note.getParent()));
      Files.write(note, own);
    }
    return true;
  }
}
