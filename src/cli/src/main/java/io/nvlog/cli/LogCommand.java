package io.nvlog.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that reads a log. */
abstract class LogCommand extends ToolCommand {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A ring file or DAX device, an archive's folder, or one segment.")
  Path file;

  @Option(
      names = "--archive",
      paramLabel = "DIR",
      description = "Where the ring's archive is, if it has moved.")
  @Nullable Path archive;
}
