package dev.accrete.duckdb.files;

import com.github.luben.zstd.ZstdInputStream;
import dev.accrete.duckdb.files.Shape.Format;
import dev.accrete.duckdb.files.Shape.Layout;
import dev.accrete.error.ProjectException;
import dev.accrete.source.DataFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** What DuckDB reads a file's rows from: the file itself, unless it is a part or needs decoding. */
final class PlainText implements AutoCloseable {
  private static final Pattern LINE = Pattern.compile("[^\r\n]*+(\r\n?|\n)|[^\r\n]++");
  private static final int LONGEST_LINE = 2_000_000;

  private final List<Path> temporary = new ArrayList<>();
  private Path path;
  private String compression;

  PlainText(FileSource from, DataFile file, Layout layout) throws IOException {
    path = file.path();
    compression = compression(file);
    try {
      if (layout.format() == Format.WORKBOOK) {
        Workbook.writeCsv(from, file, next());
        return;
      }
      if (file.start() > 0 || Files.size(path) != file.end()) {
        try (FileChannel all = FileChannel.open(path);
            FileChannel part = FileChannel.open(next(), StandardOpenOption.WRITE)) {
          part.transferFrom(all.position(file.start()), 0, file.end() - file.start());
        }
      }
      if (layout.decoded()) {
        try (BufferedReader text = reader(charset(from));
            Writer out = Files.newBufferedWriter(next())) {
          for (String line = text.readLine(); line != null; line = text.readLine()) {
            out.append(line.startsWith("\uFEFF") ? line.substring(1) : line).append('\n');
          }
        }
        compression = "uncompressed";
      } else if (compression.equals("zstd")) {
        // DuckDB does not notice that such a file is cut short.
        try (InputStream bytes = open(path, compression)) {
          bytes.transferTo(OutputStream.nullOutputStream());
        }
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The first arguments of a call of one of DuckDB's readers. */
  String arguments(FileSource from) {
    return from.literal(path) + ", hive_partitioning = false, compression = '" + compression + "'";
  }

  /** The first lines, each with its own end. */
  List<String> head(int count) throws IOException {
    try (Scanner text = new Scanner(reader(StandardCharsets.UTF_8))) {
      List<String> lines = new ArrayList<>();
      while (lines.size() < count && text.findWithinHorizon(LINE, LONGEST_LINE) != null) {
        lines.add(text.match().group());
        if (text.match().group().length() == LONGEST_LINE) {
          throw new IOException("line " + lines.size() + " is longer than 2 MB");
        }
      }
      if (text.ioException() != null) {
        throw text.ioException();
      }
      return lines;
    }
  }

  private BufferedReader reader(Charset charset) throws IOException {
    return new BufferedReader(new InputStreamReader(open(path, compression), charset.newDecoder()));
  }

  // Streams to cloud storage often leave the ending out of a gzipped file's name.
  static String compression(DataFile file) {
    return begins(file, "1f8b")
        ? "gzip"
        : file.name().matches("(?i).*\\.zstd?") ? "zstd" : "uncompressed";
  }

  static boolean begins(DataFile file, String hex) {
    try (InputStream bytes = Files.newInputStream(file.path())) {
      return HexFormat.of().formatHex(bytes.readNBytes(hex.length() / 2)).equals(hex);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  static InputStream open(Path path, String compression) throws IOException {
    InputStream bytes = Files.newInputStream(path);
    return switch (compression) {
      case "gzip" -> new GZIPInputStream(bytes, 1 << 16);
      case "zstd" -> new ZstdInputStream(bytes);
      default -> bytes;
    };
  }

  static Charset charset(FileSource from) {
    String name = from.source().csv().encoding().orElse("utf-8");
    try {
      return Charset.forName(name.replaceFirst("(?i)^latin-1$", "latin1"));
    } catch (IllegalArgumentException e) {
      throw new ProjectException(
          from.source().name().at(),
          "unknown encoding '"
              + name
              + "'; common ones are utf-8, utf-16, windows-1252 and latin-1");
    }
  }

  private Path next() throws IOException {
    path = Files.createTempFile("accrete-", ".txt");
    temporary.add(path);
    return path;
  }

  @Override
  public void close() {
    temporary.forEach(each -> each.toFile().delete());
  }
}
