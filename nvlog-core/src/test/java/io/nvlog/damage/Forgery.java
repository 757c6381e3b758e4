package io.nvlog.damage;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.SuperblockLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Edits the bytes of a file and mends their checksums, so that a parser sees the edit. It follows
 * the documented layouts and shares no code with the parsers.
 */
final class Forgery {
  /** Where a superblock and a segment header have their format version. */
  static final int VERSION = 12;

  /** Where a superblock has its sequence number. */
  static final int SEQUENCE = 16;

  /** Where a frame has the distance to its horizon, and a gap marker its length. */
  static final int DISTANCE = 12;

  static final int SALT = 40;
  static final int AT_HOLE = 104;
  static final int KEEP_ARCHIVE = 108;

  private static final int HEADER_CHECKSUM = 8;
  private static final int CHECK = 8;
  private static final int BODY_LENGTH = 16;

  final ByteBuffer bytes;

  Forgery(byte[] original) {
    bytes = ByteBuffer.wrap(original.clone()).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Mends the first copy of the superblock, and makes the second one the same. */
  byte[] withSuperblocksMended() {
    mend(HEADER_CHECKSUM, VERSION, SuperblockLayout.LIMIT_OFFSET);
    return bytes.put(SuperblockLayout.COPY_LENGTH, bytes, 0, SuperblockLayout.STATE_OFFSET).array();
  }

  byte[] withSegmentHeaderMended() {
    mend(HEADER_CHECKSUM, VERSION, SegmentHeader.LENGTH);
    return bytes.array();
  }

  /** Mends a frame, over as much of the length that it now claims as the file has. */
  void mendFrame(int at) {
    long end = at + Frame.HEADER_LENGTH + (long) Math.max(0, bodyLength(at));
    mend(at + CHECK, at + BODY_LENGTH, (int) Math.min(end, bytes.limit()));
    bytes.putInt(at + CHECK, bytes.getInt(at + CHECK) ^ mix(at));
  }

  /** Turns the line at an offset into a gap marker of whatever length it has. */
  void makeGapMarker(int at) {
    bytes.putLong(at, ~bytes.getLong(at));
    bytes.putInt(at + CHECK, mix(at));
  }

  private int mix(int at) {
    long sum = bytes.getLong(at) + Integer.toUnsignedLong(bytes.getInt(at + DISTANCE));
    return (int) (sum * 0x9e3779b97f4a7c15L >>> 32);
  }

  int bodyLength(int frameAt) {
    return bytes.getInt(frameAt + BODY_LENGTH);
  }

  /** Returns where the frames of an undamaged stretch start. */
  List<Integer> frames(int from, int to) {
    List<Integer> starts = new ArrayList<>();
    for (int at = from; at < to; at += (int) Frame.footprint(bodyLength(at))) {
      starts.add(at);
    }
    return starts;
  }

  private void mend(int checksumAt, int from, int to) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.array(), from, to - from);
    bytes.putInt(checksumAt, (int) checksum.getValue());
  }
}
