package io.nvlog;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.log.FollowerImpl;
import io.nvlog.internal.log.TailImpl;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;

/**
 * Follows committed, durable transactions in the order of {@link NvLog#replay}, while writers run.
 * Open transactions do not hold it up. One thread may use it at a time.
 */
public sealed interface LogTail extends Closeable permits FollowerImpl, Subscription, TailImpl {
  /**
   * Gives the handler the records of the next transaction, waiting for one if need be. If the
   * handler throws, the next call starts that transaction again.
   *
   * @return false if the timeout passed first
   * @throws LogTruncatedException if the log has freed what comes next
   * @throws LogClosedException if the log is closed, also while this waits; a follower gets it only
   *     if another log, or an older copy of this one, has taken the file's place
   */
  boolean poll(Duration timeout, RecordHandler handler) throws IOException, InterruptedException;

  /**
   * Returns the position from which {@link NvLog#tail} or {@link NvLog#follow} goes on, missing and
   * repeating nothing, also after a restart.
   */
  long position();

  /** Releases the files that the tail has open. */
  @Override
  void close() throws IOException;
}
