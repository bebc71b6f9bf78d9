package dev.accrete.source;

import dev.accrete.source.text.RememberedColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a source's local files, whatever the target.
 *
 * <p>A file's <em>shape</em> is a text, the reader's own, with all that has to be known about the
 * file to give it columns and types. The ledger keeps it, so that a file is looked through once.
 */
public interface FileReader {
  /** Whether lines that are added to the file can be read without those before them. */
  boolean isPlainText(DataFile file);

  /** Looks through whole files, and gives their shapes in the same order. */
  List<String> inspect(List<DataFile> files);

  /** The shape of added lines, given those of the file's parts; none if they need the rest. */
  Optional<String> inspectAdded(DataFile lines, List<String> earlier);

  /** Settles the columns of files with these shapes, and warns about doubtful ones. */
  FileTable combine(Map<DataFile, String> shapes, List<RememberedColumn> remembered);
}
