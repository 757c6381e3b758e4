package io.nvlog;

import io.nvlog.internal.log.StatisticsImpl;
import java.time.Duration;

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
}
