package io.nvlog;

import io.nvlog.error.NotWrittenException;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.log.BatchImpl;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * Records that are gathered in memory, and then committed all together or not at all. It is faster
 * and smaller than a {@link Transaction}, because the records share one header, one checksum and
 * one fence or sync. In return they have no LSNs until the commit, and there are no savepoints.
 *
 * <p>One thread may use a batch at a time. It can be used again and again, and holds nothing of the
 * log, so it needs no closing. Readers see its records one by one, as those of any transaction.
 *
 * <p>The payloads, with 4 bytes more for each, may come to {@link NvLog#maxRecordLength()}. After a
 * {@link NotWrittenException}, such as the {@link TooLargeException} for passing that limit, the
 * batch is as it was.
 */
public sealed interface Batch permits BatchImpl {
  /** Adds a copy of a payload. */
  default void add(byte[] payload) throws IOException {
    add(payload, 0, payload.length);
  }

  /** As {@link #add(byte[])}, for a part of an array. */
  void add(byte[] payload, int offset, int length) throws IOException;

  /** As {@link #add(byte[])}, for a buffer's remaining bytes. Its position does not move. */
  void add(ByteBuffer payload) throws IOException;

  /** As {@link #add(byte[])}, for a segment. */
  void add(MemorySegment payload) throws IOException;

  /** As {@link #add(byte[])}, for a payload that is serialized straight into the batch. */
  void add(int length, PayloadWriter writer) throws IOException;

  /** Returns how many records the batch holds. */
  int size();

  /** Drops the records that the batch holds. */
  void clear();

  /**
   * Commits the records and empties the batch. It returns the commit LSN, which is the LSN of the
   * last record, once they are durable. An empty batch writes nothing, and returns {@link
   * NvLog#NO_LSN}.
   */
  long commit() throws IOException;

  /** As {@link #commit()}, without waiting for the disk; see {@link NvLog#appendAsync(byte[])}. */
  CompletableFuture<Long> commitAsync() throws IOException;
}
