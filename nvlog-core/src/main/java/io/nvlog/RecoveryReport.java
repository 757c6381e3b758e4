package io.nvlog;

import io.nvlog.internal.log.ReportImpl;
import java.util.List;

/** What opening a log found. Immutable; {@code toString()} is a line for people. */
public sealed interface RecoveryReport permits ReportImpl {
  /** Tells whether this open created the log. */
  boolean created();

  /** Tells whether the last writer closed the log. True for a new log. */
  boolean closedCleanly();

  /**
   * Tells whether a log of {@link Durability#PROCESS_CRASH} may have gone through a machine crash,
   * or lost its page cache in another way, as when its file system was unmounted. What was
   * recovered is then a prefix without gaps, and may lack the newest acknowledged commits.
   */
  boolean machineCrashAssumed();

  /** Returns how many committed transactions are at or after the checkpoint. */
  long committedTransactions();

  /** Returns how many of the transactions still in the log neither committed nor aborted. */
  long unfinishedTransactions();

  /** Returns how many records were found half written, and dropped. */
  long tornRecords();

  /** Returns how many whole records were dropped because something before them was lost. */
  long orphanedRecords();

  /** Returns where this recovery found holes, torn records and orphans, in LSN order. */
  List<LsnRange> droppedRanges();

  /** Tells whether one of the header's two copies was torn or damaged, so that the other served. */
  boolean headerCopyDamaged();
}
