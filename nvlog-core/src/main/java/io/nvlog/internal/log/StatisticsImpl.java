package io.nvlog.internal.log;

import io.nvlog.LogStatistics;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.ring.Counts;
import io.nvlog.internal.ring.Space;
import java.time.Duration;

/** See {@link LogStatistics}. */
public record StatisticsImpl(
    long appends,
    long commits,
    long bytesWritten,
    long fences,
    long syncs,
    double fill,
    long oldestNeededLsn,
    long archiveLagBytes,
    long spaceWaits,
    Duration spaceWaitTime)
    implements LogStatistics {

  static LogStatistics of(RunningLog log) {
    Superblock block = log.opened.superblocks().current();
    Counts counts = log.lanes.counts();
    Space space = log.space;
    long endLsn = log.end.lsn();
    return new StatisticsImpl(
        counts.records(),
        counts.commits(),
        endLsn - log.opened.verdict().endLsn(),
        log.persistence.fences(),
        log.persistence.syncs(),
        1 - (double) space.free() / space.usable(),
        block.checkpoint().retainedLsn(),
        block.archive().exists() ? endLsn - block.ringStart() : 0,
        log.backpressure.waits(),
        Duration.ofNanos(log.backpressure.waitedNanos()));
  }

  @Override
  public String toString() {
    return ("%d appends, %d commits, %d bytes, %d fences, %d syncs; %.0f%% full from LSN %d;"
            + " archive lag %d bytes; %d waits for space, of %d ms")
        .formatted(
            appends,
            commits,
            bytesWritten,
            fences,
            syncs,
            100 * fill,
            oldestNeededLsn,
            archiveLagBytes,
            spaceWaits,
            spaceWaitTime.toMillis());
  }
}
