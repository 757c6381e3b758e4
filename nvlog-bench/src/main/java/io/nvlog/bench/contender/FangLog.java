package io.nvlog.bench.contender;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The log of Fang and others (ICDE 2011): a latch to allocate, and a length and an end bit in place
 * of a checksum. Each epoch barrier of their AllocateLogSpace and WriteALogRecord is a fence here,
 * and a commit adds one for its last end bit.
 *
 * <p>It has their optimization: {@code end_pos} is persisted once for each {@code sync_threshold},
 * which is also when the space ahead is zeroed. Records are padded so that every store is a whole
 * cache line, which is quicker than their packed layout. Nothing is archived.
 *
 * <pre>
 * header:  | end_pos (8) | padding to a cache line |
 * record:  | length (8) | payload | padding | end bit (1) |
 * </pre>
 */
final class FangLog implements Target {
  static final int HEADER_BYTES = Cursor.CACHE_LINE;
  static final int PAYLOAD_OFFSET = 8;
  private static final int SYNC_THRESHOLD = 64 << 10;
  private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[SYNC_THRESHOLD]);

  private final ReentrantLock latch = new ReentrantLock();
  private final MemorySegment header = MemorySegment.ofArray(new byte[HEADER_BYTES]);
  private final PmemRing ring;
  private final Config config;
  private long endPos = HEADER_BYTES;
  private long zeroedTo = HEADER_BYTES;

  FangLog(Config config) throws IOException {
    this.ring = new PmemRing(config);
    this.config = config;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    int footprint = Cursor.toCacheLines(PAYLOAD_OFFSET + payload.length + 1);
    Cursor.requireFit(footprint, config.ringBytes() - HEADER_BYTES);
    var record = new byte[footprint];
    var whole = MemorySegment.ofArray(record);
    var firstLine = whole.asSlice(0, Cursor.CACHE_LINE);
    var lastLine = whole.asSlice(footprint - Cursor.CACHE_LINE);
    return () -> {
      long offset = 0;
      for (int i = 1; i <= config.records(); i++) {
        whole.set(JAVA_LONG_UNALIGNED, 0, PAYLOAD_OFFSET + payload.length + 1L);
        System.arraycopy(payload, 0, record, PAYLOAD_OFFSET, payload.length);
        record[footprint - 1] = 0;
        offset = allocate(footprint, firstLine);
        if (footprint > Cursor.CACHE_LINE) {
          ring.copy(offset + Cursor.CACHE_LINE, whole.asSlice(Cursor.CACHE_LINE), true);
        }
        record[footprint - 1] = 1;
        ring.copy(offset + footprint - Cursor.CACHE_LINE, lastLine, i == config.records());
      }
      return offset;
    };
  }

  /** The length must be durable before the latch goes, or a recovery could not step over a hole. */
  private long allocate(int footprint, MemorySegment firstLine) {
    latch.lock();
    try {
      if (endPos + footprint > config.ringBytes()) {
        endPos = HEADER_BYTES;
        zeroedTo = HEADER_BYTES;
      }
      long offset = endPos;
      while (offset + footprint >= zeroedTo && zeroedTo < config.ringBytes()) {
        syncEndPos();
      }
      ring.copy(offset, firstLine, true);
      endPos = offset + footprint;
      return offset;
    } finally {
      latch.unlock();
    }
  }

  private void syncEndPos() {
    long length = Math.min(SYNC_THRESHOLD, config.ringBytes() - zeroedTo);
    ring.copy(zeroedTo, ZEROS.asSlice(0, length), false);
    zeroedTo += length;
    header.set(JAVA_LONG_UNALIGNED, 0, endPos);
    ring.copy(0, header, true);
  }

  @Override
  public void close() {
    ring.close();
  }
}
