package io.nvlog.internal.format;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a frame, and of the marker that covers a gap. Both start on a 64-byte line.
 *
 * <pre>
 *         frame                                gap marker
 *   0  u64  stamp: LSN ^ salt                  u64  stamp: ~(LSN ^ salt)
 *   8  u32  CRC32C ^ mix(stamp, distance)      u32  mix(stamp, distance)
 *  12  u32  distance: lines back to the        u32  distance: lines to the gap's end
 *           stable LSN; all ones if too far
 *  16  u32  length of the body                 &lt;- the CRC32C covers from here
 *  20  u32  type
 *  24  u64  the transaction's first LSN; 0 in that frame
 *  32  u64  the transaction's previous LSN, or 0
 *  40       body, then zeros to the end of the line
 * </pre>
 *
 * <p>Only the first 16 bytes depend on the LSN. So a writer checksums a frame before it reserves,
 * and holds an unfilled reservation for as short a time as can be.
 *
 * <p>The stamp tells a frame from one of an earlier lap. The salt is random for each log, so a
 * payload cannot pose as a frame. A marker has another stamp, so that a half-written one cannot
 * happen to complete the torn frame beneath it.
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

  private static final int LINE_SHIFT = Integer.numberOfTrailingZeros(LINE);
  private static final int STAMP = 0;
  private static final int CHECK = 8;
  private static final int DISTANCE = 12;
  private static final int LENGTH = 16;
  private static final int TYPE = 20;
  private static final int TRANSACTION = 24;
  private static final int PREVIOUS = 32;
  private static final long UNKNOWN_DISTANCE = 0xffff_ffffL;

  /** 2^64 over the golden ratio, which sends nearby numbers furthest apart. */
  private static final long MIXER = 0x9e37_79b9_7f4a_7c15L;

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
    zeroLine(bytes, at + (int) footprint(bodyLength) - LINE);
    putLengthAndType(bytes, at, type, bodyLength);
  }

  /** Links a frame whose body is in place to its transaction, and returns its checksum. */
  public static int finish(byte[] bytes, int at, long transaction, long previous) {
    Bytes.putLong(bytes, at + TRANSACTION, transaction);
    Bytes.putLong(bytes, at + PREVIOUS, previous);
    return checksum(bytes, at);
  }

  /**
   * Fills a {@link FrameType#SINGLE} frame that was begun at 0.
   *
   * @return its checksum, unless another thread was changing the payload: this reads the payload,
   *     and not the copy
   */
  public static int fillSingle(byte[] bytes, byte[] payload, int from, int length) {
    Bytes.putLong(bytes, TRANSACTION, 0);
    Bytes.putLong(bytes, PREVIOUS, 0);
    int checksum = Bytes.crc(bytes, LENGTH, HEADER_LENGTH - LENGTH, payload, from, length);
    System.arraycopy(payload, from, bytes, HEADER_LENGTH, length);
    return checksum;
  }

  /** Makes a {@link FrameType#BATCH} frame of a body that is in place, and returns its checksum. */
  public static int finishBatch(byte[] bytes, int bodyLength) {
    Arrays.fill(bytes, HEADER_LENGTH + bodyLength, (int) footprint(bodyLength), (byte) 0);
    putLengthAndType(bytes, 0, FrameType.BATCH, bodyLength);
    return finish(bytes, 0, 0, 0);
  }

  /** One store, since the CPU cannot forward two to the checksum's load, which would then stall. */
  private static void putLengthAndType(byte[] bytes, int at, FrameType type, int bodyLength) {
    Bytes.putLong(bytes, at + LENGTH, (long) type.code << Integer.SIZE | bodyLength);
  }

  private static void zeroLine(byte[] bytes, int at) {
    for (int word = 0; word < LINE; word += Long.BYTES) {
      Bytes.putLong(bytes, at + word, 0);
    }
  }

  /** Gives a finished frame its LSN. */
  public void stamp(byte[] bytes, int at, int checksum, long lsn, long stableLsn) {
    long distance = Math.min((lsn - stableLsn) >>> LINE_SHIFT, UNKNOWN_DISTANCE);
    putStamp(bytes, at, lsn ^ salt, distance, checksum);
  }

  private static void putStamp(byte[] bytes, int at, long stamp, long distance, int checksum) {
    Bytes.putLong(bytes, at + STAMP, stamp);
    long check = Integer.toUnsignedLong(checksum ^ mix(stamp, distance));
    Bytes.putLong(bytes, at + CHECK, distance << Integer.SIZE | check);
  }

  private static int mix(long stamp, long distance) {
    return (int) (((stamp + distance) * MIXER) >>> Integer.SIZE);
  }

  /** Writes the undo-next LSN of a frame that {@link FrameType#takesBack}. */
  public static void putUndoNext(byte[] bytes, int at, long lsn) {
    Bytes.putLong(bytes, at + HEADER_LENGTH, lsn);
  }

  /** Returns the marker of a gap. */
  public byte[] gapMarker(long fromLsn, long toLsn) {
    byte[] marker = new byte[GAP_MARKER_LENGTH];
    int lines = Math.toIntExact((toLsn - fromLsn) / LINE);
    putStamp(marker, 0, ~(fromLsn ^ salt), lines, 0);
    return marker;
  }

  /**
   * Returns the line that stands for one of the {@link Jumps}. It is a gap marker with a distance
   * of 0, followed by the LSN at which the log goes on, which its check covers.
   */
  public byte[] jumpMarker(long fromLsn, long toLsn) {
    byte[] marker = new byte[LINE];
    Bytes.putLong(marker, GAP_MARKER_LENGTH, toLsn);
    putStamp(marker, 0, ~(fromLsn ^ salt), 0, Bytes.crc(marker, GAP_MARKER_LENGTH, Long.BYTES));
    return marker;
  }

  /** Returns where the log goes on after a whole jump marker, or 0 if the line is none. */
  static long jumpTarget(byte[] bytes) {
    boolean whole = claimedChecksum(bytes) == Bytes.crc(bytes, GAP_MARKER_LENGTH, Long.BYTES);
    return whole ? Bytes.getLong(bytes, GAP_MARKER_LENGTH) : 0;
  }

  /**
   * Makes a whole frame or marker of another log one of this log, at the same LSN.
   *
   * @return how far on the next one starts, unless this is a jump
   */
  public long adopt(byte[] bytes, int at, Frame other) {
    long stamp = Bytes.getLong(bytes, at + STAMP);
    long distance = Integer.toUnsignedLong(Bytes.getInt(bytes, at + DISTANCE));
    int checksum = Bytes.getInt(bytes, at + CHECK) ^ mix(stamp, distance);
    putStamp(bytes, at, stamp ^ other.salt ^ salt, distance, checksum);
    return lsn(bytes, at) < 0 ? Math.max(1, distance) * LINE : footprint(bytes, at);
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

  static boolean isWholeFrame(byte[] bytes) {
    return claimedChecksum(bytes) == checksum(bytes, 0);
  }

  static boolean isWholeMarker(byte[] bytes) {
    return claimedChecksum(bytes) == 0;
  }

  private static int claimedChecksum(byte[] bytes) {
    return Bytes.getInt(bytes, CHECK) ^ mix(Bytes.getLong(bytes, STAMP), distance(bytes));
  }

  /** Returns the checksum of a finished frame. */
  public static int checksum(byte[] bytes, int at) {
    return Bytes.crc(bytes, at + LENGTH, HEADER_LENGTH - LENGTH + bodyLength(bytes, at));
  }

  private static long distance(byte[] bytes) {
    return Integer.toUnsignedLong(Bytes.getInt(bytes, DISTANCE));
  }

  static int bodyLength(byte[] bytes, int at) {
    return Bytes.getInt(bytes, at + LENGTH);
  }

  static long gapLength(byte[] bytes) {
    return distance(bytes) * LINE;
  }

  static @Nullable FrameType type(byte[] bytes) {
    return FrameType.of(Bytes.getInt(bytes, TYPE));
  }

  static long transaction(byte[] bytes, long lsn) {
    long first = Bytes.getLong(bytes, TRANSACTION);
    return first == 0 ? lsn : first;
  }

  static long previous(byte[] bytes) {
    return Bytes.getLong(bytes, PREVIOUS);
  }

  static long undoNext(byte[] bytes) {
    return Bytes.getLong(bytes, HEADER_LENGTH);
  }

  static long stableLsn(byte[] bytes, long lsn) {
    return distance(bytes) == UNKNOWN_DISTANCE ? 0 : lsn - distance(bytes) * LINE;
  }
}
