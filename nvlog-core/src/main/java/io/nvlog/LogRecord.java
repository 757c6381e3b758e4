package io.nvlog;

import io.nvlog.internal.log.RecordImpl;
import java.nio.ByteBuffer;

/** A record read from the log. It is an immutable copy, safe to keep and to share. */
public sealed interface LogRecord permits RecordImpl {
  /** Returns the LSN of this record, which no other record has. */
  long lsn();

  /** Returns the identity of its transaction, which is the LSN of that one's first record. */
  long transactionId();

  /**
   * Returns the commit LSN of its transaction. Replays and tails always know it. Readers that go by
   * LSN know it only for a record of {@link NvLog#append} or of a {@link Batch}, and give {@link
   * NvLog#NO_LSN} otherwise.
   */
  long commitLsn();

  /** Tells whether {@link #commitLsn()} is known and this is the last record of its transaction. */
  boolean endsTransaction();

  /** Returns the length of the payload in bytes. */
  int length();

  /** Returns a copy of the payload. */
  byte[] toByteArray();

  /** Returns a new read-only, big-endian view of the payload. */
  ByteBuffer asByteBuffer();
}
