package io.nvlog.crash;

import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLogBuilder;
import io.nvlog.sim.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * A way to run a log.
 *
 * @param platform its medium, and what the machine offers
 * @param policy its flush policy
 * @param archiving what it does with old frames
 * @param undo whether it is opened through {@link io.nvlog.engine.AriesLog}
 */
record Setup(Platform platform, FlushPolicy policy, Archiving archiving, boolean undo) {
  static final int CAPACITY = 1 << 20;
  static final Path ARCHIVE = Path.of("/other-disk/archive").toAbsolutePath();
  static final Duration FULL_TIMEOUT = Duration.ofMillis(20);
  static final Duration FLUSH_INTERVAL = Duration.ofMillis(2);

  private static final Path FILE = Path.of("/disk/ring").toAbsolutePath();
  private static final Path DEVICE = Path.of("/dev/dax").toAbsolutePath();

  /** Held here because the logging system keeps its loggers only weakly. */
  private static final Logger LOGGER = Logger.getLogger("io.nvlog");

  static {
    LOGGER.setLevel(Level.WARNING); // thousands of images would each say that their ring has grown
  }

  enum Platform {
    PMEM(Medium.PMEM),
    FILE(Medium.FILE),
    PAGE_CACHE(Medium.PAGE_CACHE),
    EMULATED_PMEM(Medium.EMULATED_PMEM),
    DAX_DEVICE(Medium.PMEM),
    PAGE_CACHE_WITHOUT_BOOT_ID(Medium.PAGE_CACHE),
    EMULATED_PMEM_WITHOUT_BOOT_ID(Medium.EMULATED_PMEM);

    final Medium medium;

    Platform(Medium medium) {
      this.medium = medium;
    }
  }

  enum Archiving {
    NONE,
    TRIMMED,
    KEPT
  }

  /** Returns every platform with both policies. */
  static List<Setup> all() {
    return Arrays.stream(Platform.values())
        .flatMap(
            platform -> Arrays.stream(FlushPolicy.values()).map(policy -> of(platform, policy)))
        .toList();
  }

  static Setup of(Platform platform, FlushPolicy policy) {
    return new Setup(platform, policy, Archiving.NONE, false);
  }

  static Setup of(Platform platform) {
    return of(platform, FlushPolicy.ON_COMMIT);
  }

  Setup with(Archiving newArchiving) {
    return new Setup(platform, policy, newArchiving, undo);
  }

  Setup withUndo() {
    return new Setup(platform, policy, archiving, true);
  }

  /** Moves to a medium that keeps a claim page, unless this is one. */
  Setup withClaims() {
    return platform == Platform.EMULATED_PMEM
        ? this
        : new Setup(Platform.PAGE_CACHE, policy, archiving, undo);
  }

  Path ring() {
    return platform == Platform.DAX_DEVICE ? DEVICE : FILE;
  }

  /** From the table of media, and not from what the log says of itself. */
  boolean survivesPowerLoss() {
    return platform.medium == Medium.PMEM || platform.medium == Medium.FILE;
  }

  Machine newMachine(Machine.Threads threads, long seed) {
    Machine machine = Machine.create(threads, seed);
    return switch (platform) {
      case PMEM -> machine.withDax();
      case DAX_DEVICE -> machine.withDevice(DEVICE, 2 * CAPACITY);
      case PAGE_CACHE_WITHOUT_BOOT_ID, EMULATED_PMEM_WITHOUT_BOOT_ID -> machine.withoutBootId();
      case FILE, PAGE_CACHE, EMULATED_PMEM -> machine;
    };
  }

  NvLogBuilder builder(Machine machine) {
    NvLogBuilder builder =
        machine
            .builder(ring())
            .capacity(CAPACITY)
            .medium(platform.medium)
            .flushPolicy(policy)
            .fullTimeout(FULL_TIMEOUT)
            .flushInterval(FLUSH_INTERVAL);
    return archiving == Archiving.NONE
        ? builder
        : builder.archiveTo(ARCHIVE).keepArchive(archiving == Archiving.KEPT);
  }
}
