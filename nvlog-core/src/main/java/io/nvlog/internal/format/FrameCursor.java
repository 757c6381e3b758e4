package io.nvlog.internal.format;

import io.nvlog.error.LogDamagedException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/**
 * Holds one frame at a time. It checks its own copy, so the frame cannot change under it, and a bad
 * page cannot fault inside the checksum. Within a batch it stands on one record at a time. Not
 * thread-safe.
 */
public final class FrameCursor implements Closeable {
  private final Frame layout;
  private final FrameSource source;

  private byte[] bytes = new byte[8 * Frame.LINE];
  private FrameType type = FrameType.GAP;
  private long lsn;
  private long endLsn;

  /** In a batch, where the entries of the current and of the last record start. */
  private int entryAt;

  private int lastEntryAt;

  /** Reads from the source, and closes it in the end. */
  public FrameCursor(Frame layout, FrameSource source) {
    this.layout = layout;
    this.source = source;
  }

  /**
   * Loads the frame or the gap at an LSN, if a whole one is there that ends by {@code boundLsn}.
   */
  public boolean tryLoad(long at, long boundLsn) throws IOException {
    return tryLoadHeader(at, boundLsn) && (type == FrameType.GAP || loadBody());
  }

  /**
   * Loads only the first line of a frame that this process knows to be whole. That gives its type,
   * its end and its transaction, for a fraction of the work.
   */
  public void skim(long at, long boundLsn) throws IOException {
    if (!tryLoadHeader(at, boundLsn)) {
      throw damaged(at);
    }
  }

  private boolean tryLoadHeader(long at, long boundLsn) throws IOException {
    lsn = at;
    entryAt = Frame.HEADER_LENGTH;
    lastEntryAt = Frame.HEADER_LENGTH;
    endLsn = source.unmarkedGapEnd(at);
    type = FrameType.GAP;
    if (endLsn > at) {
      return true;
    }
    source.read(at, bytes, 0, Frame.LINE);
    long claimed = layout.lsn(bytes, 0);
    if (claimed == at) {
      return isFrameHeader(boundLsn);
    }
    long gapLength = Frame.gapLength(bytes);
    if (claimed == ~at && gapLength == 0) {
      endLsn = Frame.jumpTarget(bytes);
      return endLsn > at && endLsn % Frame.LINE == 0;
    }
    endLsn = at + gapLength;
    return claimed == ~at && endLsn <= boundLsn && Frame.isWholeMarker(bytes);
  }

  private boolean isFrameHeader(long boundLsn) {
    FrameType found = Frame.type(bytes);
    int bodyLength = Frame.bodyLength(bytes, 0);
    endLsn = lsn + Frame.footprint(bodyLength);
    if (found == null
        || bodyLength < (found.takesBack() ? Frame.UNDO_NEXT_LENGTH : 0)
        || bodyLength > Frame.MAX_PAYLOAD_LENGTH + Frame.UNDO_NEXT_LENGTH
        || endLsn > boundLsn) {
      return false;
    }
    type = found;
    return true;
  }

  private boolean loadBody() throws IOException {
    int length = length();
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, length + length / 4);
    }
    if (length > Frame.LINE) {
      source.read(lsn + Frame.LINE, bytes, Frame.LINE, length - Frame.LINE);
    }
    if (type == FrameType.BATCH) {
      lastEntryAt = BatchLayout.lastEntry(bytes, length);
    }
    return Frame.isWholeFrame(bytes) && pointsBackwards() && lastEntryAt >= 0;
  }

  /** Every walk along the pointers ends, whatever the file holds. */
  private boolean pointsBackwards() {
    return isEarlierOrNone(previousLsn())
        && (transactionId() == lsn || isEarlierOrNone(transactionId()))
        && (!type.takesBack() || isEarlierOrNone(undoNextLsn()));
  }

  private boolean isEarlierOrNone(long other) {
    return other >= 0 && other < lsn && other % Frame.LINE == 0;
  }

  /** Loads a frame or a gap that has to be there. */
  public void load(long at, long boundLsn) throws IOException {
    if (!tryLoad(at, boundLsn)) {
      throw damaged(at);
    }
  }

  /** Returns the error for a frame that should be whole and is not. */
  public LogDamagedException damaged(long at) {
    return new LogDamagedException(
        source.fileOf(at), at, "a record that had been durable is no longer intact");
  }

  /** After a failed load: tells whether the line there belongs to a frame that was begun. */
  public boolean isTorn() {
    return layout.lsn(bytes, 0) == lsn;
  }

  /**
   * Returns the start of the first frame at or after any LSN from {@code floorLsn} to {@code
   * boundLsn}, which are frame boundaries. A batch counts as being where its last record is, so it
   * may start before the target. This looks backwards, since looking forwards would pass over
   * damage.
   */
  public long frameAtOrAfter(long target, long floorLsn, long boundLsn) throws IOException {
    if (target <= floorLsn || target >= boundLsn) {
      return Math.max(target, floorLsn);
    }
    long at = target & -Frame.LINE;
    long gapEnd = source.unmarkedGapEnd(at);
    if (gapEnd > at) {
      return gapEnd;
    }
    while (at > floorLsn && !isStamped(at)) {
      at -= Frame.LINE;
    }
    while (at < target) {
      load(at, boundLsn);
      if (lastRecordLsn() >= target) {
        break;
      }
      at = endLsn;
    }
    return at;
  }

  private boolean isStamped(long at) throws IOException {
    source.read(at, bytes, 0, Frame.GAP_MARKER_LENGTH);
    return layout.isStamped(bytes, 0, at);
  }

  /** Returns the type of the loaded frame. */
  public FrameType type() {
    return type;
  }

  /** Returns where it starts. */
  public long lsn() {
    return lsn;
  }

  /** Returns the LSN of the current record, which is the frame's own except inside a batch. */
  public long recordLsn() {
    return lsn + entryAt - Frame.HEADER_LENGTH;
  }

  /** Returns the LSN of the frame's last record. If the frame commits, that is the commit LSN. */
  public long lastRecordLsn() {
    return lsn + lastEntryAt - Frame.HEADER_LENGTH;
  }

  /** Moves to the next record of a batch, or returns false if the frame has no more. */
  public boolean nextRecord() {
    if (entryAt == lastEntryAt) {
      return false;
    }
    entryAt = payloadOffset() + payloadLength();
    return true;
  }

  /** Returns how many records the frame holds. */
  public int recordCount() {
    int count = type.isRecord() ? 1 : 0;
    for (int at = Frame.HEADER_LENGTH; at < lastEntryAt; count++) {
      at += BatchLayout.PREFIX_LENGTH + BatchLayout.payloadLength(bytes, at);
    }
    return count;
  }

  /** Returns the frame's length in {@link #bytes()}, without its padding. */
  public int length() {
    return Frame.HEADER_LENGTH + Frame.bodyLength(bytes, 0);
  }

  /** Returns where the next frame starts. */
  public long endLsn() {
    return endLsn;
  }

  /** Returns the first LSN of its transaction. */
  public long transactionId() {
    return Frame.transaction(bytes, lsn);
  }

  /** Returns the LSN of the frame before it in its transaction, or 0. */
  public long previousLsn() {
    return Frame.previous(bytes);
  }

  /** Returns the newest record that a frame which {@link FrameType#takesBack} leaves, or 0. */
  public long undoNextLsn() {
    return Frame.undoNext(bytes);
  }

  /** Returns an LSN below which everything was on stable storage when it was written. */
  public long stableLsn() {
    return Frame.stableLsn(bytes, lsn);
  }

  /** Returns the array that holds it, until the next load. */
  public byte[] bytes() {
    return bytes;
  }

  /** Returns where the payload of the current record starts in {@link #bytes()}. */
  public int payloadOffset() {
    if (type == FrameType.BATCH) {
      return entryAt + BatchLayout.PREFIX_LENGTH;
    }
    return Frame.HEADER_LENGTH + (type.takesBack() ? Frame.UNDO_NEXT_LENGTH : 0);
  }

  /** Returns the length of that payload. */
  public int payloadLength() {
    if (type == FrameType.BATCH) {
      return BatchLayout.payloadLength(bytes, entryAt);
    }
    return length() - payloadOffset();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
