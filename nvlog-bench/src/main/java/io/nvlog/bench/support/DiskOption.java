package io.nvlog.bench.support;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option that says where an ordinary disk is. */
public final class DiskOption {
  @Option(
      names = "--disk",
      paramLabel = "DIR",
      description = "A folder on the disk to use. Default: the current one.")
  private Path folder = Path.of("");

  /** Creates a folder there. */
  public Scratch scratch(long neededBytes) throws IOException {
    Scratch scratch = Scratch.in(folder, neededBytes);
    if (scratch.isVolatile()) {
      System.err.println(
          "Warning: " + scratch.path().getParent() + " is in RAM. Name a real disk with --disk.");
    }
    return scratch;
  }
}
