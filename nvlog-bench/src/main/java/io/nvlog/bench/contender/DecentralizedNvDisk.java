package io.nvlog.bench.contender;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Huang's NV-Disk with decentralized logging: each transaction has its own buffer, and the log is
 * still a file. That removes the buffer's lock, and group commit with it: each commit takes its
 * place with one atomic add, and makes its own write and its own sync.
 */
final class DecentralizedNvDisk implements Target {
  private final AtomicLong nextLsn = new AtomicLong();
  private final FileRing file;
  private final Config config;

  DecentralizedNvDisk(Config config) throws IOException {
    this.file = new FileRing(config);
    this.config = config;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    var frame = RecordFrame.forFile(payload);
    int length = Math.multiplyExact(frame.footprint(), config.records());
    Cursor.requireFit(length, config.ringBytes());
    ByteBuffer buffer = ByteBuffer.allocateDirect(length);
    return () -> {
      long lsn = nextLsn.getAndAdd(length);
      while (buffer.hasRemaining()) {
        frame.fill();
        frame.stamp(lsn + buffer.position());
        buffer.put(frame.array());
      }
      file.persist(lsn, buffer);
      return lsn;
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
