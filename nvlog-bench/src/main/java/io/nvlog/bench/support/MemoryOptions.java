package io.nvlog.bench.support;

import io.nvlog.Medium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where persistent memory is, or the DRAM that stands in for it. */
public final class MemoryOptions {
  /** How to get libpmem. */
  public static final String INSTALL_LIBPMEM =
      "On Debian or Ubuntu, 'apt-get install libpmem1' installs it; on Fedora, 'dnf install"
          + " libpmem'.";

  private static final Path SHARED_MEMORY = Path.of("/dev/shm");

  @Option(
      names = "--pmem",
      paramLabel = "DIR",
      description = "A folder on a DAX mount: use real persistent memory.")
  private @Nullable Path pmem;

  @Option(
      names = "--tmpfs",
      paramLabel = "DIR",
      description = "Where to emulate persistent memory, without --pmem. Default: /dev/shm.")
  private Path tmpfs =
      Files.isDirectory(SHARED_MEMORY)
          ? SHARED_MEMORY
          : Path.of(System.getProperty("java.io.tmpdir"));

  /** Creates a folder there. */
  public Scratch scratch(long neededBytes) throws IOException {
    return Scratch.in(pmem != null ? pmem : tmpfs, neededBytes);
  }

  /** Tells whether the persistent memory is real. */
  public boolean isDax() {
    return pmem != null;
  }

  /** Returns the medium that takes the persistent-memory path there. */
  public Medium medium() {
    return pmem != null ? Medium.PMEM : Medium.EMULATED_PMEM;
  }

  /**
   * Checks that {@link #medium()} works in a folder.
   *
   * @return the sentence that must stand beside every figure measured there
   */
  public String verify(Scratch scratch) throws IOException {
    MediumFacts.probe(scratch.path(), medium());
    return pmem != null
        ? "Persistent memory at " + pmem + "."
        : "Emulated PMEM is DRAM (%s) with real flush instructions. It does not survive a power loss."
            .formatted(scratch.fileSystem());
  }
}
