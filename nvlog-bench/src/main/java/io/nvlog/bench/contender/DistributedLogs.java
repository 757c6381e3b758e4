package io.nvlog.bench.contender;

import java.io.IOException;

/**
 * Wang and Johnson's distributed logging, partitioned by transaction: each thread has its own log
 * in persistent memory, and orders its records with a logical clock.
 *
 * <p>This is the design's best case. In an engine the clocks meet in the pages that transactions
 * share, and a commit waits until the logs that it depends on are durable. Here no page is shared,
 * so nothing is shared and nobody waits; nor do the commits have one order, as nvlog's do.
 */
final class DistributedLogs implements Target {
  private final PmemRing ring;
  private final Config config;

  DistributedLogs(Config config) throws IOException {
    this.ring = new PmemRing(config);
    this.config = config;
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    var frame = RecordFrame.forMemory(payload);
    var cursor = new Cursor(config.ringBytes(), thread, threads, frame.footprint());
    return new Writer() {
      private long clock;

      @Override
      public long append() {
        for (int i = 1; i <= config.records(); i++) {
          frame.fill();
          frame.stamp(++clock);
          ring.copy(cursor.advance(frame.footprint()), frame.segment(), i == config.records());
        }
        return clock;
      }
    };
  }

  @Override
  public void close() {
    ring.close();
  }
}
