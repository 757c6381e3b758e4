package io.nvlog;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.log.TailImpl;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;

/**
 * Follows committed, durable transactions in the order of {@link NvLog#replay}, while writers run.
 * Open transactions do not hold it up. One thread may use it at a time.
 */
public sealed interface LogTail extends Closeable permits Subscription, TailImpl {
  /**
   * Gives the handler the records of the next transaction, waiting for one if need be. If the
   * handler throws, the next call starts that transaction again.
   *
   * @return false if the timeout passed first
   * @throws LogTruncatedException if a checkpoint has freed what comes next
   * @throws LogClosedException if the log is closed, also while this waits
   */
  boolean poll(Duration timeout, RecordHandler handler) throws IOException, InterruptedException;

  /**
   * Returns the position from which {@link NvLog#tail} goes on, missing and repeating nothing, also
   * after a restart.
   */
  long position();

  /** Releases the archive segment that the tail has open, if any. */
  @Override
  void close() throws IOException;
}
