package io.nvlog.internal.format;

import org.jspecify.annotations.Nullable;

/**
 * The layout of a frame, and of the marker that covers a gap. Both start on a 64-byte line.
 *
 * <pre>
 *         frame                                gap marker
 *   0  u32  CRC32C of bytes 4 to end of body   u32  CRC32C of bytes 4 to 16
 *   4  u32  length of the body                 u32  length of the gap, in lines
 *   8  u64  stamp: LSN ^ salt                  u64  stamp: ~(LSN ^ salt)
 *  16  u64  transaction: its first LSN
 *  24  u64  previous LSN in the transaction, or 0
 *  32  u32  lines back to the horizon, or all ones if that is too far
 *  36  u32  type
 *  40       body, then zeros to the end of the line
 * </pre>
 *
 * <p>The stamp tells a frame from one of an earlier lap. The salt is random for each log, so a
 * payload cannot pose as a frame. A marker has another stamp, and is only 16 bytes, so that a
 * half-written one cannot happen to complete the torn frame beneath it.
 */
public final class Frame {
  /** The alignment of frames: a cache line. */
  public static final int LINE = 64;

  /** The bytes before the body. */
  public static final int HEADER_LENGTH = 40;

  /** The bytes of a gap marker. */
  public static final int GAP_MARKER_LENGTH = 16;

  /** The bytes at the start of the body of a frame that {@link FrameType#takesBack}. */
  public static final int UNDO_NEXT_LENGTH = 8;

  /** The longest payload in any log. */
  public static final int MAX_PAYLOAD_LENGTH = 64 << 20;

  private static final int CRC = 0;
  private static final int LENGTH = 4;
  private static final int STAMP = 8;
  private static final int TRANSACTION = 16;
  private static final int PREVIOUS = 24;
  private static final int HORIZON_LAG = 32;
  private static final int TYPE = 36;
  private static final long UNKNOWN_LAG = 0xffff_ffffL;

  private final long salt;

  /** Lays out the frames of the log that has this salt. */
  public Frame(long salt) {
    this.salt = salt;
  }

  /** Returns the bytes that a frame with this long a body takes. */
  public static long footprint(int bodyLength) {
    return (HEADER_LENGTH + (long) bodyLength + LINE - 1) & -LINE;
  }

  /** Returns the bytes that the frame at {@code at} takes. */
  public static int footprint(byte[] bytes, int at) {
    return (int) footprint(bodyLength(bytes, at));
  }

  /** Returns the bytes that a frame which takes records back needs, with this long a payload. */
  public static long compensationFootprint(int payloadLength) {
    return footprint(UNDO_NEXT_LENGTH + payloadLength);
  }

  /** Starts a frame. Its padding is zeroed, so that no earlier payload leaks into the log. */
  public static void begin(byte[] bytes, int at, FrameType type, int bodyLength) {
    int lastLine = at + (int) footprint(bodyLength) - LINE;
    for (int word = 0; word < LINE; word += Long.BYTES) {
      Bytes.putLong(bytes, lastLine + word, 0);
    }
    Bytes.putInt(bytes, at + LENGTH, bodyLength);
    Bytes.putInt(bytes, at + TYPE, type.code);
  }

  /** Completes a frame whose body is in place. */
  public void finish(
      byte[] bytes, int at, long lsn, long transaction, long previous, long horizon) {
    Bytes.putLong(bytes, at + STAMP, lsn ^ salt);
    Bytes.putLong(bytes, at + TRANSACTION, transaction);
    Bytes.putLong(bytes, at + PREVIOUS, previous);
    Bytes.putInt(bytes, at + HORIZON_LAG, (int) Math.min((lsn - horizon) / LINE, UNKNOWN_LAG));
    Bytes.putInt(bytes, at + CRC, checksum(bytes, at, HEADER_LENGTH + bodyLength(bytes, at)));
  }

  /** Writes the undo-next LSN of a frame that {@link FrameType#takesBack}. */
  public static void putUndoNext(byte[] bytes, int at, long lsn) {
    Bytes.putLong(bytes, at + HEADER_LENGTH, lsn);
  }

  /** Returns the marker of a gap. */
  public byte[] gapMarker(long fromLsn, long toLsn) {
    byte[] marker = new byte[GAP_MARKER_LENGTH];
    Bytes.putInt(marker, LENGTH, Math.toIntExact((toLsn - fromLsn) / LINE));
    Bytes.putLong(marker, STAMP, ~(fromLsn ^ salt));
    Bytes.putInt(marker, CRC, checksum(marker, 0, GAP_MARKER_LENGTH));
    return marker;
  }

  /** Returns the LSN that a frame's stamp claims. */
  public long lsn(byte[] bytes, int at) {
    return Bytes.getLong(bytes, at + STAMP) ^ salt;
  }

  /** Tells whether a frame or a gap marker was begun on this line at this LSN, whole or not. */
  public boolean isStamped(byte[] bytes, int at, long lsn) {
    long claimed = lsn(bytes, at);
    return claimed == lsn || claimed == ~lsn;
  }

  static boolean checksumHolds(byte[] bytes, int length) {
    return Bytes.getInt(bytes, CRC) == checksum(bytes, 0, length);
  }

  private static int checksum(byte[] bytes, int at, int length) {
    return Bytes.crc(bytes, at + LENGTH, length - LENGTH);
  }

  static int bodyLength(byte[] bytes, int at) {
    return Bytes.getInt(bytes, at + LENGTH);
  }

  static long gapLength(byte[] bytes) {
    return (long) Bytes.getInt(bytes, LENGTH) * LINE;
  }

  static @Nullable FrameType type(byte[] bytes) {
    return FrameType.of(Bytes.getInt(bytes, TYPE));
  }

  static long transaction(byte[] bytes) {
    return Bytes.getLong(bytes, TRANSACTION);
  }

  static long previous(byte[] bytes) {
    return Bytes.getLong(bytes, PREVIOUS);
  }

  static long undoNext(byte[] bytes) {
    return Bytes.getLong(bytes, HEADER_LENGTH);
  }

  static long horizon(byte[] bytes, long lsn) {
    long lag = Integer.toUnsignedLong(Bytes.getInt(bytes, HORIZON_LAG));
    return lag == UNKNOWN_LAG ? 0 : lsn - lag * LINE;
  }
}
