package io.nvlog.bench.contender;

import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The classic design, moved to persistent memory: one central log buffer behind one lock.
 *
 * <p>It gets every advantage that the design allows. A record is framed and checksummed outside the
 * lock and costs one copy inside it, a commit costs one fence, and old records are overwritten with
 * no checkpoint.
 */
final class LockedBuffer implements Target {
  private final ReentrantLock lock = new ReentrantLock();
  private final PmemRing ring;
  private final Config config;
  private long nextLsn;
  private long nextOffset;

  LockedBuffer(Config config) throws IOException {
    this.ring = new PmemRing(config);
    this.config = config;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    var frame = RecordFrame.forMemory(payload);
    Cursor.requireFit(frame.footprint(), config.ringBytes());
    return () -> {
      for (int i = 1; i < config.records(); i++) {
        insert(frame, false);
      }
      return insert(frame, true);
    };
  }

  private long insert(RecordFrame frame, boolean commits) {
    frame.fill();
    lock.lock();
    try {
      long lsn = nextLsn;
      long offset = nextOffset + frame.footprint() > config.ringBytes() ? 0 : nextOffset;
      frame.stamp(lsn);
      ring.copy(offset, frame.segment(), commits);
      nextLsn = lsn + frame.footprint();
      nextOffset = offset + frame.footprint();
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
