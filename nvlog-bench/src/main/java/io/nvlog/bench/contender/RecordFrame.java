package io.nvlog.bench.contender;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * One thread's reusable record, in the leanest format that lets a recovery find a torn one.
 *
 * <pre>
 * | LSN (8) | length (4) | CRC32C of the payload (4) | payload | padding |
 * </pre>
 */
final class RecordFrame {
  static final int LSN_OFFSET = 0;
  static final int LENGTH_OFFSET = 8;
  static final int CHECKSUM_OFFSET = 12;
  static final int PAYLOAD_OFFSET = 16;

  private final CRC32C checksum = new CRC32C();
  private final byte[] payload;
  private final ByteBuffer frame;
  private final MemorySegment bytes;

  private RecordFrame(byte[] payload, int footprint) {
    this.payload = payload;
    this.frame = ByteBuffer.allocate(footprint);
    this.bytes = MemorySegment.ofBuffer(frame);
  }

  /** Pads to whole cache lines, which are the cheapest to persist. */
  static RecordFrame forMemory(byte[] payload) {
    return new RecordFrame(payload, Cursor.toCacheLines(PAYLOAD_OFFSET + payload.length));
  }

  /** Does not pad. */
  static RecordFrame forFile(byte[] payload) {
    return new RecordFrame(payload, PAYLOAD_OFFSET + payload.length);
  }

  /** Does the work that each new record would need: copies the payload in, and checksums it. */
  void fill() {
    checksum.reset();
    checksum.update(payload);
    frame
        .putInt(LENGTH_OFFSET, payload.length)
        .putInt(CHECKSUM_OFFSET, (int) checksum.getValue())
        .put(PAYLOAD_OFFSET, payload);
  }

  void stamp(long lsn) {
    frame.putLong(LSN_OFFSET, lsn);
  }

  int footprint() {
    return frame.capacity();
  }

  MemorySegment segment() {
    return bytes;
  }

  byte[] array() {
    return frame.array();
  }
}
