package io.nvlog.derby.internal.boot;

import io.nvlog.Durability;
import io.nvlog.Medium;
import java.nio.file.Path;
import java.util.List;

/** How a database's ring is doing, in the order of the status function's columns. */
public record RingStatus(
    Path ring,
    Medium medium,
    Durability durability,
    boolean libpmem,
    long capacityBytes,
    long usedBytes,
    long undrainedBytes,
    long drainLagMillis) {

  public List<Object> columns() {
    return List.of(
        ring,
        medium,
        durability,
        libpmem,
        capacityBytes,
        usedBytes,
        undrainedBytes,
        drainLagMillis);
  }
}
