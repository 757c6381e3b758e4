package io.nvlog.bench.scenario;

import io.nvlog.NvLog;
import java.io.IOException;
import org.HdrHistogram.Histogram;

/**
 * One thread's appends, in bursts that are spaced to give a steady flow of log.
 *
 * @param busyNanos the time spent appending, which includes any wait for space
 * @param totalNanos that, and the pauses between the bursts
 * @param p999 the 99.9th percentile of the time of the last append in a burst
 */
record PacedRun(long appends, long logBytes, long busyNanos, long totalNanos, long p999) {
  /** Long enough that reading the clock around it costs little, and prime, to beat with nothing. */
  private static final int BURST = 251;

  /** Appends {@code logBytes} of log; an infinite rate means no pauses. */
  static PacedRun of(NvLog log, byte[] payload, long logBytes, double bytesPerSecond)
      throws IOException {
    long firstLsn = log.endLsn();
    long start = System.nanoTime();
    long appends = 0;
    long busyNanos = 0;
    long written = 0;
    var times = new Histogram(3);
    while (written < logBytes) {
      busyNanos += timeBurst(log, payload, times);
      appends += BURST;
      written = log.endLsn() - firstLsn;
      long due = start + (long) ((double) written * 1e9 / bytesPerSecond);
      while (System.nanoTime() - due < 0) {
        Thread.onSpinWait(); // sleeping would let the core cool down, and slow the next burst
      }
    }
    return new PacedRun(
        appends, written, busyNanos, System.nanoTime() - start, times.getValueAtPercentile(99.9));
  }

  private static long timeBurst(NvLog log, byte[] payload, Histogram times) throws IOException {
    long start = System.nanoTime();
    long last = 0;
    for (int left = BURST; left > 0; left--) {
      if (left == 1) {
        last = System.nanoTime();
      }
      log.append(payload);
    }
    long end = System.nanoTime();
    times.recordValue(end - last);
    return end - start;
  }

  double nanosPerAppend() {
    return (double) busyNanos / (double) appends;
  }

  double bytesPerSecond() {
    return (double) logBytes * 1e9 / (double) totalNanos;
  }
}
