package io.nvlog.bench.oltp;

import io.nvlog.Durability;
import io.nvlog.bench.support.MediumFacts;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A copy of a database, made ready in one configuration.
 *
 * @param place where commits go, such as {@code tmpfs}
 * @param durability what an acknowledged commit survives
 * @param logFiles the folder of Derby's log files
 * @param tableBytes the size of the tables as loaded
 * @param ring empty with Derby's own log
 */
public record Setup(
    Configuration configuration,
    Database database,
    String place,
    Durability durability,
    Path logFiles,
    long tableBytes,
    Optional<Ring> ring) {

  /** nvlog's ring, and what it runs on. */
  public record Ring(Path file, long bytes, MediumFacts facts) {}

  /** Returns a phrase that tells it from the others. */
  public String name() {
    String what = configuration == Configuration.STOCK_ALL_NVRAM ? "all" : "log";
    String locks = configuration.releasesEarly() ? ", early lock release" : "";
    return ring.map(it -> "nvlog " + it.facts().medium() + ", ring on " + place + locks)
        .orElse("stock Derby, " + what + " on " + place);
  }

  Footprint footprint(long logFileBytes) {
    long ringBytes = ring.map(Ring::bytes).orElse(0L);
    long nvram =
        switch (configuration) {
          case STOCK_DISK, NVLOG_DISK, NVLOG_DISK_EARLY -> 0;
          case STOCK_LOG_NVRAM -> logFileBytes;
          case STOCK_ALL_NVRAM -> tableBytes + logFileBytes;
          case NVLOG -> ringBytes;
        };
    return new Footprint(tableBytes, nvram, tableBytes + logFileBytes + ringBytes - nvram);
  }
}
