package io.nvlog.bench.scenario;

import io.nvlog.NvLog;
import java.io.IOException;

/**
 * One thread's appends, in bursts that are spaced to give a steady flow of log.
 *
 * @param busyNanos the time spent appending, which includes any wait for space
 * @param totalNanos that, and the pauses between the bursts
 */
record PacedRun(long appends, long logBytes, long busyNanos, long totalNanos) {
  /** Long enough that reading the clock around it costs nothing to speak of. */
  private static final int BURST = 256;

  /** Appends {@code logBytes} of log; an infinite rate means no pauses. */
  static PacedRun of(NvLog log, byte[] payload, long logBytes, double bytesPerSecond)
      throws IOException {
    long firstLsn = log.endLsn();
    long start = System.nanoTime();
    long appends = 0;
    long busyNanos = 0;
    long written = 0;
    while (written < logBytes) {
      busyNanos += timeBurst(log, payload);
      appends += BURST;
      written = log.endLsn() - firstLsn;
      long due = start + (long) ((double) written * 1e9 / bytesPerSecond);
      while (System.nanoTime() - due < 0) {
        Thread.onSpinWait(); // sleeping would let the core cool down, and slow the next burst
      }
    }
    return new PacedRun(appends, written, busyNanos, System.nanoTime() - start);
  }

  private static long timeBurst(NvLog log, byte[] payload) throws IOException {
    long start = System.nanoTime();
    for (int i = 0; i < BURST; i++) {
      log.append(payload);
    }
    return System.nanoTime() - start;
  }

  double nanosPerAppend() {
    return (double) busyNanos / (double) appends;
  }

  double bytesPerSecond() {
    return (double) logBytes * 1e9 / (double) totalNanos;
  }
}
