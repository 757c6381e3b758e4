package io.nvlog.bench.contender;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The floor on a disk: one write of the payload and one {@code fdatasync}, in a preallocated file.
 * Each thread has its own part of the file, and only the kernel can merge their syncs.
 */
final class BareFile implements Target {
  private final FileChannel channel;
  private final long ringBytes;

  BareFile(Path file, long ringBytes) throws IOException {
    this.channel = Preallocated.create(file, ringBytes);
    this.ringBytes = ringBytes;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    var cursor = new Cursor(ringBytes, thread, threads, payload.length);
    ByteBuffer source = ByteBuffer.allocateDirect(payload.length).put(payload);
    return () -> {
      long offset = cursor.advance(payload.length);
      source.clear();
      while (source.hasRemaining()) {
        channel.write(source, offset + source.position());
      }
      channel.force(false);
      return offset;
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
