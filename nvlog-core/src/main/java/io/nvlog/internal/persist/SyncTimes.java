package io.nvlog.internal.persist;

import java.util.concurrent.atomic.AtomicLong;

/** How long a log's syncs have taken. Thread-safe. */
public final class SyncTimes {
  private final AtomicLong totalNanos = new AtomicLong();
  private final AtomicLong longestNanos = new AtomicLong();

  void add(long nanos) {
    totalNanos.addAndGet(nanos);
    longestNanos.accumulateAndGet(nanos, Math::max);
  }

  /** Returns the time of all syncs together. */
  public long totalNanos() {
    return totalNanos.get();
  }

  /** Returns the time of the slowest. */
  public long longestNanos() {
    return longestNanos.get();
  }
}
