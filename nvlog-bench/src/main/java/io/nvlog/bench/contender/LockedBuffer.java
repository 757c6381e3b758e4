package io.nvlog.bench.contender;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.CRC32C;

/**
 * The classic design, moved to persistent memory: one central log buffer behind one lock.
 *
 * <p>It gets every advantage that the design allows. A record is framed and checksummed outside the
 * lock, costs one copy and one fence inside it, and is overwritten with no checkpoint.
 *
 * <pre>
 * | LSN (8) | length (4) | CRC32C of the payload (4) | payload | padding to a cache line |
 * </pre>
 */
final class LockedBuffer implements Target {
  static final int LSN_OFFSET = 0;
  static final int LENGTH_OFFSET = 8;
  static final int CHECKSUM_OFFSET = 12;
  static final int PAYLOAD_OFFSET = 16;

  private final ReentrantLock lock = new ReentrantLock();
  private final PmemRing ring;
  private final long ringBytes;
  private long nextLsn;
  private long nextOffset;

  LockedBuffer(Path file, long ringBytes) throws IOException {
    this.ring = new PmemRing(file, ringBytes);
    this.ringBytes = ringBytes;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    int footprint = Cursor.toCacheLines(PAYLOAD_OFFSET + payload.length);
    Cursor.requireFit(footprint, ringBytes);
    ByteBuffer frame = ByteBuffer.allocate(footprint);
    MemorySegment frameBytes = MemorySegment.ofBuffer(frame);
    var checksum = new CRC32C();
    return () -> {
      checksum.reset();
      checksum.update(payload);
      frame
          .putInt(LENGTH_OFFSET, payload.length)
          .putInt(CHECKSUM_OFFSET, (int) checksum.getValue())
          .put(PAYLOAD_OFFSET, payload);
      return insert(frame, frameBytes);
    };
  }

  private long insert(ByteBuffer frame, MemorySegment frameBytes) {
    lock.lock();
    try {
      long lsn = nextLsn;
      long offset = nextOffset + frame.capacity() > ringBytes ? 0 : nextOffset;
      frame.putLong(LSN_OFFSET, lsn);
      ring.persist(offset, frameBytes);
      nextLsn = lsn + frame.capacity();
      nextOffset = offset + frame.capacity();
      return lsn;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    ring.close();
  }
}
