package io.nvlog.cli;

import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.output.Progress;
import io.nvlog.cli.output.Terminal;
import io.nvlog.internal.medium.Disk;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command has. */
abstract class ToolCommand {
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Prints JSON Lines: one object a line.")
  boolean json;

  @Option(
      names = {"-q", "--quiet"},
      description = "Shows no progress.")
  boolean quiet;

  /** Does the work, and returns the exit code. */
  abstract int run(Terminal terminal, Disk disk) throws IOException;

  Meter meter(Terminal terminal) {
    return quiet ? Meter.SILENT : new Progress(terminal, System::nanoTime);
  }

  void require(boolean holds, String problem) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), problem);
    }
  }
}
