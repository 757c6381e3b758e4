package io.nvlog;

import io.nvlog.error.LogFullException;
import io.nvlog.error.NotWrittenException;
import io.nvlog.internal.log.TransactionImpl;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * Records that are replayed all together or not at all. One thread may use a transaction at a time,
 * and a thread may have several open. Without an archive, an open transaction keeps the ring from
 * being freed past its first record, so always close it.
 *
 * <p>After a {@link NotWrittenException} the transaction is as it was. Committing and aborting need
 * no free space. Using a transaction that has ended throws {@link IllegalStateException}.
 */
public sealed interface Transaction extends Closeable permits TransactionImpl {
  /** Adds a record, and returns its LSN. */
  default long append(byte[] payload) throws IOException {
    return append(payload, 0, payload.length);
  }

  /** As {@link #append(byte[])}, for a part of an array. */
  long append(byte[] payload, int offset, int length) throws IOException;

  /** As {@link #append(byte[])}, for a buffer's remaining bytes. Its position does not move. */
  long append(ByteBuffer payload) throws IOException;

  /** As {@link #append(byte[])}, for a segment. */
  long append(MemorySegment payload) throws IOException;

  /** As {@link #append(byte[])}, for a payload that is serialized straight into the log buffer. */
  long append(int length, PayloadWriter writer) throws IOException;

  /**
   * Returns a point to roll back to: the LSN of the newest record that is not rolled back, or
   * {@link NvLog#NO_LSN}.
   */
  long savepoint();

  /**
   * Takes back the records after a savepoint, durably. The transaction stays open.
   *
   * @throws IllegalArgumentException if the savepoint is another transaction's, or was rolled back
   * @throws LogFullException if the log has no room to note the rollback; {@link #abort()} always
   *     has, and so has a transaction of {@link io.nvlog.engine.AriesLog}
   */
  void rollbackTo(long savepoint) throws IOException;

  /** Gives the handler the records that are not rolled back, newest first. */
  void walkBack(RecordHandler handler) throws IOException;

  /**
   * Commits, and returns the commit LSN once the transaction is durable. A transaction that
   * appended nothing writes nothing, and returns {@link NvLog#NO_LSN}.
   */
  long commit() throws IOException;

  /** As {@link #commit()}, without waiting for the disk; see {@link NvLog#appendAsync(byte[])}. */
  CompletableFuture<Long> commitAsync() throws IOException;

  /** Ends the transaction, so that none of it is ever replayed. */
  void abort() throws IOException;

  /** Aborts, unless the transaction has ended or the log has stopped. */
  @Override
  void close() throws IOException;
}
