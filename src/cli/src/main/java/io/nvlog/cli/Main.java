package io.nvlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.cli.output.Terminal;
import io.nvlog.cli.output.Terminal.OutputFailedException;
import io.nvlog.cli.scratch.Scratch;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs its command, and turns any failure into one line and a code. */
@Command(
    name = "java -jar nvlog-cli.jar",
    synopsisSubcommandLabel = "COMMAND",
    description = "Examines, backs up, restores and salvages the logs of nvlog.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done, and no damage was found; what a crash tore is not damage",
      "1:damage was found; salvage wrote its log, and listed the losses",
      "2:bad arguments",
      "3:the work could not be done",
      "130:stopped by Ctrl-C, with no file left half made",
      "141:the reader of the output went away"
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar probe /var/lib/orders",
      "  java -jar nvlog-cli.jar verify orders.nvlog",
      "  java -jar nvlog-cli.jar salvage orders.nvlog rescued.nvlog",
      "  java -jar nvlog-cli.jar dump --help"
    })
public final class Main {
  private static final String DENIED = ": permission denied; run this as the log's owner";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Shows the version.")
  boolean version;

  private Main() {}

  /** Runs one command, and exits with its code. */
  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT); // numbers must come out in digits that can be typed back in
    LogManager.getLogManager().reset(); // what the library warns of, the commands say themselves
    var terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            System.out.charset().equals(UTF_8));
    System.exit(run(terminal, Host.system().disk(), args));
  }

  static int run(Terminal terminal, Disk disk, String... args) {
    try {
      try {
        return dispatch(terminal, disk, args);
      } finally {
        terminal.flush();
      }
    } catch (ParameterException e) {
      terminal.tell(describe(e));
      return Exit.USAGE;
    } catch (IOException e) {
      if (e instanceof OutputFailedException output && output.isClosedPipe()) {
        return Exit.CLOSED_PIPE;
      }
      if (!Scratch.isJvmEnding()) { // then the failure is only that its files are gone
        terminal.tell(describe(e));
      }
      return e instanceof LogDamagedException ? Exit.DAMAGED : Exit.FAILED;
    } catch (OutOfMemoryError e) {
      terminal.tell("out of memory; give java more, as with -Xmx1g");
      return Exit.FAILED;
    } catch (RuntimeException | Error e) {
      // The JVM's own exit code would say "damaged".
      StackTraceElement[] trace = e.getStackTrace();
      terminal.tell("internal error: " + e + (trace.length == 0 ? "" : " at " + trace[0]));
      return Exit.FAILED;
    }
  }

  private static int dispatch(Terminal terminal, Disk disk, String[] args) throws IOException {
    CommandLine root =
        new CommandLine(new Main())
            .addSubcommand(new ProbeCommand())
            .addSubcommand(new InfoCommand())
            .addSubcommand(new DumpCommand())
            .addSubcommand(new TailCommand())
            .addSubcommand(new VerifyCommand())
            .addSubcommand(new SalvageCommand())
            .addSubcommand(new BackupCommand())
            .addSubcommand(new RestoreCommand())
            .registerConverter(Path.class, Main::path)
            .setExpandAtFiles(false);
    ParseResult parsed = root.parseArgs(args);
    CommandLine chosen = parsed.asCommandLineList().getLast();
    if (parsed.isVersionHelpRequested()) {
      String release = Main.class.getPackage().getImplementationVersion();
      terminal.print(
          "nvlog %s, format version %d"
              .formatted(
                  Objects.requireNonNullElse(release, "unpackaged"), SuperblockLayout.VERSION));
      return Exit.OK;
    }
    boolean wantsHelp = root.isUsageHelpRequested() || chosen.isUsageHelpRequested();
    if (!wantsHelp && chosen.getCommand() instanceof ToolCommand command) {
      return command.run(terminal, disk);
    }
    for (String line : chosen.getUsageMessage(Ansi.OFF).lines().toList()) {
      terminal.print(line);
    }
    return wantsHelp ? Exit.OK : Exit.USAGE;
  }

  private static Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "this locale cannot spell '" + name + "'; set LC_ALL=C.UTF-8");
    }
  }

  private static String describe(ParameterException e) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() != null) {
      return e.getMessage() + "; see " + command.getCommandName() + " --help";
    }
    String problem =
        e instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()
            ? "'" + unmatched.getUnmatched().getFirst() + "' is not a command"
            : e.getMessage();
    return problem + "; start with one of " + String.join(", ", command.getSubcommands().keySet());
  }

  /** The JDK names some failures only by their class. */
  private static String describe(IOException e) {
    if (!(e instanceof FileSystemException failure) || failure.getReason() != null) {
      return Objects.requireNonNullElse(e.getMessage(), e.toString())
          .replace(" (Permission denied)", DENIED);
    }
    return failure.getFile()
        + switch (failure) {
          case NoSuchFileException _ -> ": no such file or folder";
          case AccessDeniedException _ -> DENIED;
          case NotDirectoryException _ -> ": not a folder";
          default -> ": " + failure.getClass().getSimpleName();
        };
  }
}
