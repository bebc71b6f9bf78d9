package dev.accrete.cli;

import dev.accrete.error.AccreteException;
import dev.accrete.error.ProjectException;
import dev.accrete.error.Suggestions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line: finds the command, runs it and turns its outcome into an exit status. */
public final class Main {
  private static final int CLOSED_PIPE = 141;
  private static final int INVALID = AccreteException.Kind.INVALID.exitStatus();
  private static final int FAILED = AccreteException.Kind.FAILED.exitStatus();

  private Main() {}

  private static Map<String, Class<? extends Subcommand>> commands() {
    Map<String, Class<? extends Subcommand>> commands = new LinkedHashMap<>();
    commands.put("init", InitCommand.class);
    commands.put("check", CheckCommand.class);
    commands.put("ls", LsCommand.class);
    commands.put("plan", PlanCommand.class);
    commands.put("diff", DiffCommand.class);
    commands.put("run", RunCommand.class);
    commands.put("backfill", BackfillCommand.class);
    commands.put("verify", VerifyCommand.class);
    commands.put("status", StatusCommand.class);
    commands.put("ready", ReadyCommand.class);
    commands.put("prune", PruneCommand.class);
    commands.put("sql", SqlCommand.class);
    commands.put("test", TestCommand.class);
    commands.put("airflow", AirflowCommand.class);
    commands.put("docs", DocsCommand.class);
    commands.put("serve", ServeCommand.class);
    commands.put("query", QueryCommand.class);
    commands.put("mcp", McpCommand.class);
    commands.put("completion", CompletionCommand.class);
    return commands;
  }

  public static void main(String[] args) {
    Preload preload = Preload.start(args);
    Shell shell =
        new Shell(
            Path.of("").toAbsolutePath(),
            System.getenv(),
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("accrete.terminal"));
    int status = run(shell, args);
    preload.finish();
    System.exit(status);
  }

  /** Runs one command, and gives its exit status. */
  static int run(Shell shell, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return run(
          shell,
          Stream.concat(Arrays.stream(args).skip(1), Stream.of("--help")).toArray(String[]::new));
    }
    Options options = new Options();
    Session session = new Session(shell, options);
    try (session) {
      return execute(parser(options, args).parseArgs(args), session);
    } catch (ParameterException e) {
      session.console().error(explain(e));
      return INVALID;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return fail(e, session.console(), options);
    }
  }

  /** The parser of every command. */
  static CommandLine parser() {
    return parser(new Options());
  }

  // Reading a command's annotations takes time, so only the one that is called is read.
  private static CommandLine parser(Options options, String... args) {
    Map<String, Class<? extends Subcommand>> commands = commands();
    int at = 0;
    while (at < args.length && args[at].startsWith("--") && !args[at].equals("--help")) {
      at += Options.WITH_VALUE.contains(args[at]) ? 2 : 1;
    }
    if (at < args.length && commands.containsKey(args[at])) {
      commands.keySet().retainAll(Set.of(args[at]));
    }
    CommandLine parser = new CommandLine(options);
    commands.forEach(parser::addSubcommand);
    return parser
        .registerConverter(LocalDate.class, Main::date)
        .registerConverter(Format.class, Format::parse)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100);
  }

  private static int execute(ParseResult parsed, Session session) {
    List<CommandLine> called = parsed.asCommandLineList();
    CommandLine last = called.get(called.size() - 1);
    if (called.stream().anyMatch(CommandLine::isVersionHelpRequested)) {
      session.out().line("accrete " + version());
      return 0;
    }
    if (called.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      session.out().line(usage(last));
      return 0;
    }
    if (last.getCommand() instanceof Subcommand command) {
      return command.run(session);
    }
    session.console().info(usage(last));
    return INVALID;
  }

  private static String usage(CommandLine command) {
    return command.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
  }

  static String version() {
    return Objects.requireNonNullElse(
        Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  private static LocalDate date(String text) {
    try {
      LocalDate day = LocalDate.parse(text);
      if (day.getYear() >= 1 && day.getYear() <= 9999) {
        return day;
      }
      throw new TypeConversionException("'" + text + "' is not in the years 1 to 9999");
    } catch (DateTimeParseException e) {
      throw new TypeConversionException("'" + text + "' is not a date such as 2024-03-31");
    }
  }

  private static String explain(ParameterException e) {
    CommandLine.Model.CommandSpec command = e.getCommandLine().getCommandSpec();
    String message = String.valueOf(e.getMessage());
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      if (word.startsWith("-")) {
        String option = word.split("=", 2)[0];
        message =
            "unknown option '"
                + option
                + "'"
                + Suggestions.didYouMean(option, command.optionsMap().keySet());
      } else if (command.parent() == null) {
        message =
            "unknown command '" + word + "'" + Suggestions.didYouMean(word, commands().keySet());
      } else {
        message = "unexpected argument '" + word + "'";
      }
    }
    return message + "\nSee '" + command.qualifiedName() + " --help'.";
  }

  private static int fail(Throwable failure, Console console, Options options) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Output.ClosedPipe) {
        return CLOSED_PIPE;
      }
    }
    if (failure instanceof ProjectException mistakes) {
      console.info(mistakes.message());
    } else if (failure instanceof AccreteException known) {
      console.error(known.message());
    } else if (failure instanceof UncheckedIOException io) {
      console.error(describe(io.getCause()));
    } else if (failure instanceof OutOfMemoryError) {
      console.error("Java ran out of memory; give it more, as with ACCRETE_OPTS=-Xmx8g");
    } else {
      console.error(
          "a fault in Accrete: " + origin(failure) + "\n--debug shows where it happened.");
    }
    if (options.debug) {
      console.trace(failure);
    }
    return failure instanceof AccreteException known ? known.kind().exitStatus() : FAILED;
  }

  // A library that failed to load on another thread has its reason only as a cause.
  private static Throwable origin(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof LinkageError && cause != null ? origin(cause) : failure;
  }

  // The common file errors have only the path as their message, and the cause as their class.
  private static String describe(@Nullable IOException failure) {
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      String kind = file.getClass().getSimpleName().replace("Exception", "");
      return file.getFile() + ":" + kind.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT);
    }
    return failure == null ? "cannot read or write a file" : String.valueOf(failure.getMessage());
  }
}
