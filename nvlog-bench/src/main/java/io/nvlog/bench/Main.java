package io.nvlog.bench;

import io.nvlog.bench.backup.BackupCommand;
import io.nvlog.bench.demo.DemoCommand;
import io.nvlog.bench.micro.AppendCommand;
import io.nvlog.bench.micro.FileCommand;
import io.nvlog.bench.micro.JmhCommand;
import io.nvlog.bench.micro.TransactionCommand;
import io.nvlog.bench.oltp.OltpCommand;
import io.nvlog.bench.readers.ReadersCommand;
import io.nvlog.bench.report.ReportCommand;
import io.nvlog.bench.scenario.AllocationCommand;
import io.nvlog.bench.scenario.ArchiveCommand;
import io.nvlog.bench.scenario.IdleCommand;
import io.nvlog.bench.scenario.RecoveryCommand;
import io.nvlog.bench.support.BenchException;
import io.nvlog.error.NvLogException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code nvlog-bench.jar}. */
@Command(
    name = "nvlog-bench",
    description = "Measures nvlog beside its baselines. With no arguments, runs 'append'.",
    subcommands = {
      ReportCommand.class,
      AppendCommand.class,
      TransactionCommand.class,
      AllocationCommand.class,
      FileCommand.class,
      IdleCommand.class,
      RecoveryCommand.class,
      ArchiveCommand.class,
      ReadersCommand.class,
      BackupCommand.class,
      OltpCommand.class,
      DemoCommand.class,
      JmhCommand.class
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:success", "1:a check or a run failed", "2:bad arguments"})
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] args) {
    System.exit(run(args));
  }

  static int run(String... args) {
    var commandLine =
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Main::report);
    return commandLine.execute(args.length == 0 ? new String[] {"append"} : args);
  }

  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof BenchException || failure instanceof NvLogException) {
      command.getErr().println("nvlog-bench: " + failure.getMessage());
      return 1;
    }
    throw failure;
  }
}
