package io.nvlog.bench.contender;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A preallocated file on the NVRAM mount, written round and round with file calls. On tmpfs its
 * sync flushes no cache line, which spares it a cost that real persistent memory would add.
 */
final class FileRing implements Closeable {
  private final FileChannel channel;
  private final Config config;

  FileRing(Config config) throws IOException {
    this.channel = Preallocated.create(config.path(), config.ringBytes());
    this.config = config;
  }

  /** Writes all that has been put into the buffer, syncs, and empties the buffer. */
  void persist(long lsn, ByteBuffer buffer) throws IOException {
    int length = buffer.position();
    for (int done = 0; done < length; ) {
      long offset = (lsn + done) % config.ringBytes();
      int end = (int) Math.min(length, done + config.ringBytes() - offset);
      done += channel.write(buffer.limit(end).position(done), offset);
    }
    channel.force(false);
    config.emulateLatency();
    buffer.clear();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
