package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.LogRecord;
import io.nvlog.RecordHandler;
import io.nvlog.internal.format.FrameCursor;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** See {@link LogRecord}. */
public final class RecordImpl implements LogRecord {
  private final long lsn;
  private final long transactionId;
  private final long commitLsn;
  private final boolean endsTransaction;
  private final byte[] payload;

  RecordImpl(FrameCursor cursor, long commitLsn, boolean endsTransaction) {
    this.lsn = cursor.recordLsn();
    this.transactionId = cursor.transactionId();
    this.commitLsn = commitLsn;
    this.endsTransaction = endsTransaction;
    int from = cursor.payloadOffset();
    this.payload = Arrays.copyOfRange(cursor.bytes(), from, from + cursor.payloadLength());
  }

  /** Returns a visitor that hands the handler copies. */
  static RecordVisitor visitor(RecordHandler handler) {
    requireNonNull(handler, "handler");
    return (cursor, commitLsn, last) -> handler.handle(new RecordImpl(cursor, commitLsn, last));
  }

  @Override
  public long lsn() {
    return lsn;
  }

  @Override
  public long transactionId() {
    return transactionId;
  }

  @Override
  public long commitLsn() {
    return commitLsn;
  }

  @Override
  public boolean endsTransaction() {
    return endsTransaction;
  }

  @Override
  public int length() {
    return payload.length;
  }

  @Override
  public byte[] toByteArray() {
    return payload.clone();
  }

  @Override
  public ByteBuffer asByteBuffer() {
    return ByteBuffer.wrap(payload).asReadOnlyBuffer();
  }

  @Override
  public String toString() {
    return "LogRecord[lsn=%d, transaction=%d, commitLsn=%d, length=%d]"
        .formatted(lsn, transactionId, commitLsn, payload.length);
  }
}
