package io.nvlog.cli;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** How long one thread's commits took on a medium, the reading of the clock included. */
record Latency(Medium medium, Durability durability, int commits, long medianNanos, long p99Nanos) {
  static final int PAYLOAD_LENGTH = 256;

  private static final long CAPACITY = 8L << 20;
  private static final int MAX_SAMPLES = 1 << 20;

  /** Commits to a log for a time, and judges by the later half, when the JVM has warmed up. */
  static Latency measure(Path file, Medium medium, Duration time) throws IOException {
    byte[] payload = new byte[PAYLOAD_LENGTH];
    RandomGenerator.getDefault().nextBytes(payload);
    long[] samples = new long[MAX_SAMPLES];
    try (NvLog log = NvLog.builder(file).capacity(CAPACITY).medium(medium).open()) {
      long deadline = System.nanoTime() + time.toNanos();
      long count = 0;
      long now;
      do {
        if (log.freeBytes() < CAPACITY / 4) {
          log.checkpoint(log.endLsn());
        }
        long start = System.nanoTime();
        log.append(payload);
        now = System.nanoTime();
        samples[(int) (count++ % MAX_SAMPLES)] = now - start;
      } while (now - deadline < 0);

      long[] newest = new long[(int) Math.min(MAX_SAMPLES, (count + 1) / 2)];
      for (int i = 0; i < newest.length; i++) {
        newest[i] = samples[(int) ((count - 1 - i) % MAX_SAMPLES)];
      }
      Arrays.sort(newest);
      int length = newest.length;
      return new Latency(
          log.medium(), log.durability(), length, newest[length / 2], newest[length * 99 / 100]);
    }
  }
}
