package io.nvlog;

import io.nvlog.internal.log.StatisticsImpl;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a log has done since it was opened, and how full it is. Immutable.
 *
 * <p>Writers do not stop for it, so its figures are from slightly different moments, and the counts
 * may leave out transactions that are still open. No count ever falls.
 */
public sealed interface LogStatistics permits StatisticsImpl {
  /** Returns how many records were appended, whether or not they committed. */
  long appends();

  /** Returns how many transactions committed, those of one record included. */
  long commits();

  /** Returns how many bytes of the ring were written, with headers and padding. */
  long bytesWritten();

  /** Returns how many store fences persisted records, on persistent memory and its emulation. */
  long fences();

  /** Returns how many syncs sent records to a disk. Commits over syncs is the size of a group. */
  long syncs();

  /** Returns the share of the ring that writers cannot use: from 0, to 1 where they wait. */
  double fill();

  /**
   * Returns the oldest LSN that recovery needs. It is below {@link NvLog#checkpointLsn()} while a
   * transaction that began earlier holds it back.
   */
  long oldestNeededLsn();

  /** Returns how many bytes of the ring are not in the archive yet; 0 without an archive. */
  long archiveLagBytes();

  /** Returns how often a writer found the ring full. */
  long spaceWaits();

  /** Returns how long writers have waited for space in all, without the waits under way. */
  Duration spaceWaitTime();

  /** Returns how long the {@link #syncs} took in all. */
  Duration syncTime();

  /** Returns how long the slowest of them took. */
  Duration longestSync();

  /** Returns the size of the archive's segments in bytes; 0 without an archive. */
  long archiveBytes();

  /** Returns the subscriptions, sorted by name. */
  List<SubscriptionInfo> subscriptions();

  /** Tells whether the log takes work: it is not closed, and has no {@link #failure}. */
  boolean running();

  /** Returns why the log has stopped, if it has. It then has to be closed and opened again. */
  Optional<Throwable> failure();

  /** Returns how often background work, such as archiving, has failed. It is tried again. */
  long backgroundErrors();

  /** Returns the last of those errors, even if the work has succeeded since. */
  Optional<Throwable> lastBackgroundError();
}
