package io.nvlog.internal.log;

import io.nvlog.FlushPolicy;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Appender;
import io.nvlog.internal.ring.Lane;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Status;
import java.io.IOException;

/**
 * Writes the transactions that are one frame, and holds what every kind of write needs. To
 * <em>insert</em> is to append without waiting; a commit is that and {@link #awaitDurable}.
 */
final class Writer {
  final Lanes lanes;
  final Appender appender;
  final AsyncCommits asyncCommits;
  final Status status;

  /** Whether a transaction's records may wait for its commit. */
  final boolean flushesOnCommit;

  private final Persistence persistence;
  private final boolean readOnly;
  private final int maxRecordLength;
  private final int hiddenChecksumLength;

  Writer(
      OpenedLog log,
      RunOptions options,
      Lanes lanes,
      Persistence persistence,
      Appender appender,
      AsyncCommits asyncCommits) {
    this.lanes = lanes;
    this.appender = appender;
    this.asyncCommits = asyncCommits;
    this.status = log.status();
    this.flushesOnCommit = options.flushPolicy() == FlushPolicy.ON_COMMIT;
    this.persistence = persistence;
    this.readOnly = options.readOnly();
    this.maxRecordLength = (int) Math.min(log.ring().capacity() / 4, Frame.MAX_PAYLOAD_LENGTH);
    this.hiddenChecksumLength = persistence.hiddenChecksumLength();
  }

  /** Inserts a transaction of one record, and returns its LSN. */
  <T> long insert(Copier<T> copier, T source, int from, long length) throws IOException {
    int bodyLength = checkRecord(length);
    Lane lane = lanes.acquire();
    try {
      lane.beginFrame(FrameType.SINGLE, bodyLength);
      byte[] frame = lane.bytes();
      copier.copy(source, from, frame, Frame.HEADER_LENGTH, bodyLength);
      return appender.appendAlone(lane, frame, Frame.finish(frame, 0, 0, 0), 1, false);
    } finally {
      lanes.release(lane);
    }
  }

  /**
   * As above, for an array, with its checksum hidden behind fences where there are any. The CPU
   * cannot load the lane's fresh copy until the last append's fence has drained, but it can read
   * the caller's array. So the checksum comes from there, and is compared later.
   */
  long insert(byte[] payload, int from, int length) throws IOException {
    if (length > hiddenChecksumLength) {
      return insert(Copier.ARRAY, payload, from, length);
    }
    checkWritable();
    Lane lane = lanes.acquire();
    try {
      lane.beginFrame(FrameType.SINGLE, length);
      byte[] frame = lane.bytes();
      int checksum = Frame.fillSingle(frame, payload, from, length);
      return appender.appendAlone(lane, frame, checksum, 1, true);
    } finally {
      lanes.release(lane);
    }
  }

  /** As above, for a payload in two parts. */
  long insert(byte[] head, int headLength, byte[] body, int bodyOffset, int bodyLength)
      throws IOException {
    int length = checkRecord((long) headLength + bodyLength);
    Lane lane = lanes.acquire();
    try {
      lane.beginFrame(FrameType.SINGLE, length);
      byte[] frame = lane.bytes();
      System.arraycopy(head, 0, frame, Frame.HEADER_LENGTH, headLength);
      System.arraycopy(body, bodyOffset, frame, Frame.HEADER_LENGTH + headLength, bodyLength);
      return appender.appendAlone(lane, frame, Frame.finish(frame, 0, 0, 0), 1, false);
    } finally {
      lanes.release(lane);
    }
  }

  /** Inserts a frame that is finished but for its stamp, and returns its LSN. */
  long insertFrame(byte[] frame, int checksum, int records) throws IOException {
    Lane lane = lanes.acquire();
    try {
      return appender.appendAlone(lane, frame, checksum, records, false);
    } finally {
      lanes.release(lane);
    }
  }

  /** Waits until a recovery would keep what was inserted at an LSN, and returns the LSN. */
  long awaitDurable(long lsn) throws IOException {
    persistence.awaitDurable(lsn + 1);
    return lsn;
  }

  int maxRecordLength() {
    return maxRecordLength;
  }

  /** Throws unless the log takes writes. */
  void checkWritable() throws IOException {
    status.checkRunning();
    if (readOnly) {
      throw new IllegalStateException(status.file() + " is open read-only");
    }
  }

  /** Throws unless the log takes a payload of this length, and returns the length. */
  int checkRecord(long length) throws IOException {
    checkWritable();
    if (length < 0 || length > maxRecordLength) {
      refuse(length);
    }
    return (int) length;
  }

  private void refuse(long length) throws TooLargeException {
    if (length < 0) {
      throw new IllegalArgumentException("a record's length cannot be " + length);
    }
    throw new TooLargeException(
        status.file(),
        "a record of %d bytes is over the limit of %d (a quarter of the ring, and at most 64 MiB)"
            .formatted(length, maxRecordLength));
  }
}
