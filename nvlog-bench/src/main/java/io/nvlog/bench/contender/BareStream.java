package io.nvlog.bench.contender;

import static java.nio.file.StandardOpenOption.WRITE;

import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The disk's bandwidth: long sequential writes past the page cache, each with a sync, round and
 * round a preallocated file. A commit copies nothing, and only counts towards the next write.
 */
final class BareStream implements Target {
  private static final int LONGEST_WRITE = 16 << 20;
  private static final int ALIGNMENT = 4096;

  private final AtomicLong written = new AtomicLong();
  private final FileChannel channel;
  private final long ringBytes;

  BareStream(Config config) throws IOException {
    ringBytes = config.ringBytes();
    Preallocated.create(config.path(), ringBytes).close();
    try {
      // By name, since javac has a warning for this class that cannot be suppressed.
      Object direct =
          Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
      channel = FileChannel.open(config.path(), WRITE, (OpenOption) direct);
    } catch (IOException | ReflectiveOperationException | UnsupportedOperationException _) {
      throw new UnavailableException("this file system does not take direct writes");
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    int length = (int) Math.min(LONGEST_WRITE, ringBytes / threads / ALIGNMENT * ALIGNMENT);
    Cursor.requireFit(payload.length, length);
    var cursor = new Cursor(ringBytes, thread, threads, length);
    ByteBuffer source = Arena.ofAuto().allocate(length, ALIGNMENT).asByteBuffer();
    source.put(Payloads.of(length));
    return new Writer() {
      private int owed;

      @Override
      public long append() throws IOException {
        owed += payload.length;
        if (owed >= length) {
          owed -= length;
          write(source, cursor.advance(length));
        }
        return 1;
      }
    };
  }

  private void write(ByteBuffer source, long offset) throws IOException {
    source.clear();
    while (source.hasRemaining()) {
      channel.write(source, offset + source.position());
    }
    channel.force(false);
    written.addAndGet(source.capacity());
  }

  @Override
  public long writtenBytes() {
    return written.get();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
