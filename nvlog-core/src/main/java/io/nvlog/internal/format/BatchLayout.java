package io.nvlog.internal.format;

/**
 * The body of a {@link FrameType#BATCH} frame: one entry for each record, with no padding.
 *
 * <pre>
 *   0  u32  length of the payload
 *   4       payload
 * </pre>
 *
 * A record's LSN is the frame's plus the offset of its entry in the body. The LSN of the last
 * record is the batch's commit LSN.
 */
public final class BatchLayout {
  /** The bytes that an entry has before its payload. */
  public static final int PREFIX_LENGTH = Integer.BYTES;

  private BatchLayout() {}

  /** Starts an entry. */
  public static void putPayloadLength(byte[] frame, int entryAt, int length) {
    Bytes.putInt(frame, entryAt, length);
  }

  static int payloadLength(byte[] frame, int entryAt) {
    return Bytes.getInt(frame, entryAt);
  }

  /** Returns where the last entry starts, or -1 unless entries fill the body exactly. */
  static int lastEntry(byte[] frame, int bodyEnd) {
    for (int at = Frame.HEADER_LENGTH; at <= bodyEnd - PREFIX_LENGTH; ) {
      int room = bodyEnd - at - PREFIX_LENGTH;
      int length = payloadLength(frame, at);
      if (length < 0 || length >= room) {
        return length == room ? at : -1;
      }
      at += PREFIX_LENGTH + length;
    }
    return -1;
  }
}
