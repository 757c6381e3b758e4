package io.nvlog.bench.oltp;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.bench.support.MediumFacts;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Scratch;
import io.nvlog.error.MediumUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Loads a database once, and puts a copy of it where each configuration wants it. */
public final class Lineup {
  private final Scratch disk;
  private final Scratch memory;
  private final int ringMib;
  private final MediumFacts onDisk;
  private final MediumFacts inMemory;

  /**
   * Finds out which media work here. Only emulation falls back: real PMEM was asked for by name.
   */
  public Lineup(Scratch disk, Scratch memory, Medium wanted, int ringMib) throws IOException {
    this.disk = disk;
    this.memory = memory;
    this.ringMib = ringMib;
    this.onDisk = MediumFacts.probe(disk.path(), Medium.FILE);
    this.inMemory = probeOrFallBack(memory.path(), wanted);
  }

  /** Says what the disk is, and what stands in for persistent memory if any of these use it. */
  public List<String> notes(List<Configuration> configurations) throws IOException {
    if (configurations.stream().noneMatch(Configuration::commitsToNvram)) {
      return List.of("The disk is %s.".formatted(disk.fileSystem()));
    }
    String places =
        "The disk is %s, and the NVRAM mount is %s."
            .formatted(disk.fileSystem(), memory.fileSystem());
    return switch (inMemory.medium()) {
      case EMULATED_PMEM ->
          List.of(
              places,
              "EMULATED_PMEM is DRAM with real flush instructions, and does not survive a power"
                  + " loss. --pmem names a real DAX mount.");
      case PAGE_CACHE ->
          List.of(
              places,
              "libpmem is not available, so PAGE_CACHE stands in for persistent memory.",
              MemoryOptions.INSTALL_LIBPMEM);
      case AUTO, FILE, PMEM -> List.of(places);
    };
  }

  /** Loads the workload in this JVM, and returns the copies, shut down. */
  public List<Setup> create(Workload workload, List<Configuration> configurations)
      throws IOException, SQLException {
    Database template = Database.load(disk.path().resolve("template"), workload);
    var setups = new ArrayList<Setup>();
    for (Configuration configuration : configurations) {
      setups.add(copy(template, configuration));
    }
    return setups;
  }

  private Setup copy(Database template, Configuration configuration)
      throws IOException, SQLException {
    Scratch commits = configuration.commitsToNvram() ? memory : disk;
    Scratch tables = configuration == Configuration.STOCK_ALL_NVRAM ? memory : disk;
    Path folder = tables.path().resolve(configuration.name());
    Path logDevice = folder;
    Database database;
    if (configuration == Configuration.STOCK_LOG_NVRAM) {
      logDevice = memory.path().resolve(configuration + "-log");
      database = template.copyTo(folder, logDevice);
    } else {
      database = template.copyTo(folder);
    }
    Durability durability = commits.isVolatile() ? Durability.PROCESS_CRASH : Durability.POWER_LOSS;
    Optional<Setup.Ring> ring = Optional.empty();
    if (configuration.usesNvlog()) {
      MediumFacts facts = configuration.commitsToNvram() ? inMemory : onDisk;
      Path file = commits.path().resolve(configuration + ".nvlog");
      ring = Optional.of(new Setup.Ring(file, (long) ringMib << 20, facts));
      database = database.withNvlog(file, facts.medium(), ringMib);
      durability = facts.durability();
    }
    if (configuration.releasesEarly()) {
      database = database.releasingEarly();
    }
    return new Setup(
        configuration,
        database,
        place(configuration),
        durability,
        logDevice.resolve("log"),
        Database.bytesIn(folder.resolve("seg0")),
        ring);
  }

  private String place(Configuration configuration) throws IOException {
    if (configuration.commitsToNvram()) {
      return inMemory.medium() == Medium.PMEM ? "PMEM" : memory.fileSystem();
    }
    return disk.isVolatile() ? disk.fileSystem() : "disk";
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
