package io.nvlog.bench.contender;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * What no log on persistent memory can beat: one copy of the payload and one fence. There is no
 * header, no checksum and no order, and each thread has its own part of the ring.
 */
final class Floor implements Target {
  private final PmemRing ring;
  private final long ringBytes;

  Floor(Config config) throws IOException {
    this.ring = new PmemRing(config);
    this.ringBytes = config.ringBytes();
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    int footprint = Cursor.toCacheLines(payload.length);
    var cursor = new Cursor(ringBytes, thread, threads, footprint);
    // Whole lines: libpmem writes a partial one through the cache, which costs more than padding.
    var source = MemorySegment.ofArray(Arrays.copyOf(payload, footprint));
    return () -> {
      long offset = cursor.advance(footprint);
      ring.copy(offset, source, true);
      return offset;
    };
  }

  @Override
  public void close() {
    ring.close();
  }
}
