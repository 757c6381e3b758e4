package io.nvlog.bench.contender;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Huang's NV-Disk: a disk's log, unchanged, with its file on NVRAM. Records go into a central
 * buffer under a lock. A commit writes out all that is there, for its whole group, while inserts
 * carry on into a second buffer.
 */
final class NvDisk implements Target {
  private static final int BUFFER_BYTES = 4 << 20;

  private final ReentrantLock insertLock = new ReentrantLock();
  private final ReentrantLock flushLock = new ReentrantLock();
  private final FileRing file;
  private final Config config;
  private ByteBuffer filling = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private ByteBuffer spare = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private long nextLsn;
  private volatile long durableLsn;

  NvDisk(Config config) throws IOException {
    this.file = new FileRing(config);
    this.config = config;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    var frame = RecordFrame.forFile(payload);
    Cursor.requireFit(frame.footprint(), Math.min(BUFFER_BYTES, config.ringBytes()));
    return () -> {
      long endLsn = 0;
      for (int i = 0; i < config.records(); i++) {
        endLsn = insert(frame);
      }
      flushTo(endLsn);
      return endLsn;
    };
  }

  private long insert(RecordFrame frame) throws IOException {
    frame.fill();
    while (true) {
      long bufferedLsn;
      insertLock.lock();
      try {
        if (filling.remaining() >= frame.footprint()) {
          frame.stamp(nextLsn);
          filling.put(frame.array());
          nextLsn += frame.footprint();
          return nextLsn;
        }
        bufferedLsn = nextLsn;
      } finally {
        insertLock.unlock();
      }
      flushTo(bufferedLsn);
    }
  }

  private void flushTo(long lsn) throws IOException {
    if (durableLsn >= lsn) {
      return;
    }
    flushLock.lock();
    try {
      long start = durableLsn;
      if (start < lsn) {
        long end = swapBuffers();
        file.persist(start, spare);
        durableLsn = end;
      }
    } finally {
      flushLock.unlock();
    }
  }

  private long swapBuffers() {
    insertLock.lock();
    try {
      ByteBuffer full = filling;
      filling = spare;
      spare = full;
      return nextLsn;
    } finally {
      insertLock.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
