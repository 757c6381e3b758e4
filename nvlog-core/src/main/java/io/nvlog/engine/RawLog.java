package io.nvlog.engine;

import io.nvlog.NvLog;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.log.NvLogImpl;
import io.nvlog.internal.log.RawLogImpl;
import java.io.IOException;

/**
 * A log seen as a dense sequence of records, for an engine that has its own transactions and
 * recovery. Thread-safe; it fails as {@link NvLog} does.
 *
 * <p>Each record starts at the LSN of the one before plus that one's {@linkplain #footprint
 * footprint}, except where a crash or a restore left a gap, or a {@link io.nvlog.Batch} was
 * written. A record that survives a crash implies every record whose {@link #insert} returned
 * before its own began.
 */
public sealed interface RawLog permits RawLogImpl {
  /** Returns this view of a log. */
  static RawLog of(NvLog log) {
    return new RawLogImpl((NvLogImpl) log);
  }

  /** Returns how many LSNs, and bytes of the ring, a payload of this length takes. */
  static long footprint(int payloadLength) {
    return Frame.footprint(payloadLength);
  }

  /**
   * As {@link NvLog#append(byte[], int, int)}, but does not wait for the record to be durable. It
   * still waits if the ring is full, or has outgrown its recorded limit. On {@link
   * io.nvlog.Medium#FILE} it also waits if the write buffer is full, and writes that out.
   */
  long insert(byte[] payload, int offset, int length) throws IOException;

  /**
   * As {@link #insert(byte[], int, int)}, for a record that is the start of one array followed by a
   * part of another. It saves an engine the copy that would join its header to a payload.
   */
  long insert(byte[] head, int headLength, byte[] body, int bodyOffset, int bodyLength)
      throws IOException;

  /**
   * Waits, as a commit does, until the inserted record at {@code lsn} survives what {@link
   * NvLog#durability()} names.
   */
  void awaitDurable(long lsn) throws IOException;

  /**
   * Visits the records at or after {@code fromLsn} in LSN order, up to the first one that is still
   * being written. They need not be durable yet. It allocates nothing for a record.
   *
   * @return the LSN to go on from
   * @throws LogTruncatedException if a checkpoint has freed any of them
   */
  long scanWritten(long fromLsn, Visitor visitor) throws IOException;

  /** Receives the records of {@link #scanWritten}. */
  @FunctionalInterface
  interface Visitor {
    /** Handles one payload. The array is the scan's own copy, and the next record overwrites it. */
    void visit(long lsn, byte[] bytes, int offset, int length) throws IOException;
  }
}
