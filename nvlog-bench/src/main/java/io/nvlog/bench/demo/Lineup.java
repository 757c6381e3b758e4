package io.nvlog.bench.demo;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.support.MediumFacts;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Scratch;
import io.nvlog.error.MediumUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Chooses the demo's setups, in pairs that keep their log in the same place. */
final class Lineup {
  static final int RING_MIB = 16;

  private final Scratch disk;
  private final Scratch memory;
  private final MediumFacts onDisk;
  private final MediumFacts inMemory;

  /**
   * Finds out which media work here. Only emulation falls back: real PMEM was asked for by name.
   */
  Lineup(Scratch disk, Scratch memory, Medium wanted) throws IOException {
    this.disk = disk;
    this.memory = memory;
    this.onDisk = MediumFacts.probe(disk.path(), Medium.FILE);
    this.inMemory = probeOrFallBack(memory.path(), wanted);
  }

  /** Says what stands in for persistent memory, and how to get closer to the real thing. */
  List<String> notes() {
    return switch (inMemory.medium()) {
      case EMULATED_PMEM ->
          List.of(
              "EMULATED_PMEM is DRAM, written through libpmem with real flush instructions.",
              "For real persistent memory: mvn -q -Pdemo package -Ddemo.args=\"--pmem /mnt/pmem\"");
      case PAGE_CACHE ->
          List.of(
              "libpmem is not available, so PAGE_CACHE stands in for persistent memory.",
              MemoryOptions.INSTALL_LIBPMEM);
      case AUTO, FILE, PMEM -> List.of();
    };
  }

  /** Makes four copies of a database: stock and nvlog on the disk, then both in memory. */
  List<Setup> create(Database template) throws IOException, SQLException {
    String diskName = disk.isVolatile() ? disk.fileSystem() : "disk";
    String memoryName = inMemory.medium() == Medium.PMEM ? "PMEM" : memory.fileSystem();
    Database stockOnDisk = template.copyTo(disk.path().resolve("stock-disk"));
    Database stockInMemory =
        template.copyTo(disk.path().resolve("stock-memory"), memory.path().resolve("stock-log"));
    return List.of(
        new Setup.Stock(stockOnDisk, diskName, durabilityOfSyncedFile(disk)),
        nvlog(template, "nvlog-disk", disk, diskName, onDisk),
        new Setup.Stock(stockInMemory, memoryName, durabilityOfSyncedFile(memory)),
        nvlog(template, "nvlog-memory", memory, memoryName, inMemory));
  }

  private Setup nvlog(
      Database template, String name, Scratch ringFolder, String place, MediumFacts facts)
      throws SQLException {
    Path ring = ringFolder.path().resolve(name + ".nvlog");
    Database copy = template.copyTo(disk.path().resolve(name));
    return new Setup.Nvlog(copy.withNvlog(ring, facts.medium(), RING_MIB), place, ring, facts);
  }

  private static Durability durabilityOfSyncedFile(Scratch folder) throws IOException {
    return folder.isVolatile() ? Durability.PROCESS_CRASH : Durability.POWER_LOSS;
  }

  private static MediumFacts probeOrFallBack(Path folder, Medium wanted) throws IOException {
    try {
      return MediumFacts.probe(folder, wanted);
    } catch (MediumUnavailableException e) {
      if (wanted != Medium.EMULATED_PMEM) {
        throw e;
      }
      return MediumFacts.probe(folder, Medium.PAGE_CACHE);
    }
  }
}
