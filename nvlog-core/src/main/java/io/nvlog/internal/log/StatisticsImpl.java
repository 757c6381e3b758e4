package io.nvlog.internal.log;

import static java.util.stream.Collectors.joining;

import io.nvlog.LogStatistics;
import io.nvlog.SubscriptionInfo;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.ring.Counts;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.store.Archive;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
    Duration spaceWaitTime,
    Duration syncTime,
    Duration longestSync,
    long archiveBytes,
    List<SubscriptionInfo> subscriptions,
    boolean running,
    Optional<Throwable> failure,
    long backgroundErrors,
    Optional<Throwable> lastBackgroundError)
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
        Duration.ofNanos(log.backpressure.waitedNanos()),
        Duration.ofNanos(log.persistence.syncTimes().totalNanos()),
        Duration.ofNanos(log.persistence.syncTimes().longestNanos()),
        sizeOf(log.opened.archive()),
        SubscriptionInfoImpl.listOf(block, endLsn),
        !log.status.isStopped(),
        Optional.ofNullable(log.status.failure()),
        log.backgroundErrors.count(),
        log.backgroundErrors.last());
  }

  private static long sizeOf(@Nullable Archive archive) {
    return archive == null
        ? 0
        : archive.segments().entrySet().stream()
            .mapToLong(segment -> SegmentHeader.LENGTH + segment.getValue() - segment.getKey())
            .sum();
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
                spaceWaitTime.toMillis())
        + subscriptions.stream().map(one -> "; subscription " + one).collect(joining())
        + lastBackgroundError.map(error -> "; last background error: " + error).orElse("")
        + failure.map(cause -> "; stopped by " + cause).orElse("");
  }
}
