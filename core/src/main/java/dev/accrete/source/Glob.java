package dev.accrete.source;

import dev.accrete.error.AccreteException;
import dev.accrete.error.ProjectException;
import dev.accrete.project.Source;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Lists the files that a pattern matches. */
final class Glob {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://");

  // Editors' backups, unfinished downloads, checksums and what file managers keep.
  private static final Pattern LEFT_OVER =
      Pattern.compile(
          "(?i).*~|#.*#|.*zone\\.identifier|thumbs\\.db|desktop\\.ini|[^=]*\\.(bak|bck|backup|old|orig|save|sw[op]|te?mp"
              + "|(file)?part|partial|(cr|op)?download|aria2|!ut|!qb|inprogress|_copying_|md5|sha\\d+|crc)");

  private final List<String> segments;
  private final SortedMap<String, DataFile> found = new TreeMap<>();
  private final Set<String> entered = new HashSet<>();

  private Glob(List<String> segments) {
    this.segments = segments;
  }

  static boolean hasScheme(String path) {
    return SCHEME.matcher(path).lookingAt();
  }

  static boolean namesOneFile(Path project, String pattern) {
    return !isWild(pattern) && !Files.isDirectory(project.resolve(pattern));
  }

  /** The files in the order of their names. A folder without wildcards stands for all below it. */
  static List<DataFile> list(Path project, Source.FileOrigin origin) {
    try {
      String pattern = origin.glob().replace(project.getFileSystem().getSeparator(), "/");
      if (!isWild(pattern) && Files.isDirectory(project.resolve(pattern))) {
        pattern += "/**";
      }
      pattern = (pattern.endsWith("**") ? pattern + "/*" : pattern).replaceAll("/+", "/");
      Glob glob = new Glob(List.of(pattern.split("/", -1)));
      glob.walk(project.toAbsolutePath(), "", 0);
      return List.copyOf(glob.found.values());
    } catch (PatternSyntaxException | InvalidPathException e) {
      throw new ProjectException(
          origin.at(), "'" + origin.glob() + "' is not a valid pattern of files");
    } catch (IOException e) {
      throw new AccreteException(
          AccreteException.Kind.FAILED,
          "cannot list the files of " + origin.glob() + ": no access to " + e.getMessage(),
          e);
    }
  }

  private void walk(Path path, String name, int depth) throws IOException {
    if (depth == segments.size()) {
      add(path, name.substring(1));
      return;
    }
    String segment = segments.get(depth);
    if (depth == 0 && (segment.isEmpty() || segment.endsWith(":"))) {
      walk(path.resolve(segment + "/"), "/" + segment, 1);
    } else if (!isWild(segment) || isPlainName(path, segment)) {
      walk(path.resolve(segment), name + "/" + segment, depth + 1);
    } else if (segment.equals("**")) {
      // Links may lead to one folder twice, or in a circle.
      if (Files.isDirectory(path) && entered.add(depth + " " + path.toRealPath())) {
        walk(path, name, depth + 1);
        for (Path child : children(path, "*")) {
          walk(child, name + "/" + child.getFileName(), depth);
        }
      }
    } else if (Files.isDirectory(path)) {
      for (Path child : children(path, segment)) {
        walk(child, name + "/" + child.getFileName(), depth + 1);
      }
    }
  }

  private void add(Path path, String name) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (file.isRegularFile()) {
        String version =
            file.size() + "@" + nanos(file.lastModifiedTime()) + "@" + identity(path, file);
        found.put(name, new DataFile(name, path, 0, file.size(), version));
      }
    } catch (IOException e) {
      // A path that leads nowhere matches nothing, but a file that is out of reach must not vanish.
      boolean belowAFile = path.getParent() != null && Files.isRegularFile(path.getParent());
      if (!(e instanceof NoSuchFileException) && !belowAFile) {
        throw e;
      }
    }
  }

  // Copying and unpacking keep a file's time of modification, but cannot set these.
  private static String identity(Path path, BasicFileAttributes file) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return Long.toString(nanos(file.creationTime()));
    }
    Map<String, Object> status = Files.readAttributes(path, "unix:ctime,ino");
    return nanos((FileTime) Objects.requireNonNull(status.get("ctime"))) + "@" + status.get("ino");
  }

  private static long nanos(FileTime time) {
    return time.to(TimeUnit.NANOSECONDS);
  }

  private static List<Path> children(Path folder, String pattern) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, pattern)) {
      for (Path child : entries) {
        String name = String.valueOf(child.getFileName());
        if ((!isHousekeeping(name) || pattern.startsWith("."))
            && !(pattern.endsWith("*") && LEFT_OVER.matcher(name).matches())) {
          children.add(child);
        }
      }
    }
    Collections.sort(children);
    return children;
  }

  // Such as .DS_Store, ~$orders.csv, _SUCCESS and _temporary.
  private static boolean isHousekeeping(String name) {
    return name.startsWith(".")
        || name.startsWith("~$")
        || (name.startsWith("_") && !name.contains(".") && !name.contains("="));
  }

  // Such as "export [1].csv".
  private static boolean isPlainName(Path folder, String segment) {
    return !segment.contains("*")
        && !segment.contains("?")
        && Files.exists(folder.resolve(segment));
  }

  private static boolean isWild(String text) {
    return text.contains("*") || text.contains("?") || text.contains("[") || text.contains("{");
  }
}
