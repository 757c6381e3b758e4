package io.nvlog.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says how much of a payload to print. */
final class PayloadOption {
  private static final int DEFAULT_TEXT_BYTES = 64;

  @Option(
      names = "--max-bytes",
      paramLabel = "N",
      description = "Shows so much of each payload. The default is 64, or all with --json.")
  @Nullable Integer maxBytes;

  int shownBytes(ToolCommand command) {
    if (maxBytes == null) {
      return command.json ? Integer.MAX_VALUE : DEFAULT_TEXT_BYTES;
    }
    command.require(maxBytes >= 0, "--max-bytes must not be negative, and is " + maxBytes);
    return maxBytes;
  }
}
