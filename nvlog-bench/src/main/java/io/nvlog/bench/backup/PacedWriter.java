package io.nvlog.bench.backup;

import io.nvlog.NvLog;
import io.nvlog.bench.support.Samples;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/**
 * Appends at a steady rate, and times each call. A stall counts for every append that it delays.
 * Each turn adds its 99th percentile to some samples.
 */
record PacedWriter(NvLog log, @SuppressWarnings("ArrayRecordComponent") byte[] payload) {
  static final int PER_SECOND = 1000;

  private static final long INTERVAL_NANOS = 1_000_000_000 / PER_SECOND;
  private static final long WARM_UP_NANOS = 1_000_000_000;

  void warmUp() throws IOException {
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
      log.append(payload);
      LockSupport.parkNanos(1);
    }
  }

  /** Appends for as long as some work takes on another thread, and returns how long that was. */
  long during(Callable<Long> work, Samples p99s)
      throws IOException, InterruptedException, ExecutionException {
    var task = new FutureTask<>(work);
    long start = System.nanoTime();
    Thread.ofPlatform().start(task);
    appendUntil(task::isDone, p99s);
    task.get();
    return System.nanoTime() - start;
  }

  void alone(long nanos, Samples p99s) throws IOException {
    long start = System.nanoTime();
    appendUntil(() -> System.nanoTime() - start > nanos, p99s);
  }

  private void appendUntil(BooleanSupplier done, Samples p99s) throws IOException {
    Histogram latencies = new Histogram(3);
    do {
      long start = System.nanoTime();
      log.append(payload);
      long nanos = System.nanoTime() - start;
      latencies.recordValueWithExpectedInterval(nanos, INTERVAL_NANOS);
      LockSupport.parkNanos(INTERVAL_NANOS - nanos);
    } while (!done.getAsBoolean());
    p99s.add(latencies.getValueAtPercentile(99));
  }
}
