package io.nvlog.internal.persist;

import io.nvlog.internal.medium.Scheduler;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The platform threads that wait for a sync. Where they far outnumber the CPUs, waking them takes
 * much longer than the sync does. So they first yield a few times. Each yield gives all the others
 * a turn, and the sync is often over before anyone has to sleep.
 */
final class Crowd {
  private static final int MIN_THREADS_PER_CPU = 4;

  /** These cost about as much CPU time as to sleep and be woken, however slow the disk is. */
  private static final int MAX_YIELDS = 8;

  /** A yield that takes longer than these two allow has lost the CPU to a thread that keeps it. */
  private static final long SLOW_YIELD_NANOS = 1_000_000;

  private static final long SLOW_YIELD_NANOS_PER_THREAD = 10_000;
  private static final int SYNCS_WITHOUT_YIELDING = 1024;

  private final Scheduler scheduler;
  private final int minSize;
  private final Tactic yielding = new Tactic(SYNCS_WITHOUT_YIELDING);
  private final AtomicInteger size = new AtomicInteger();
  private final AtomicInteger slowYields = new AtomicInteger();

  Crowd(Scheduler scheduler) {
    this.scheduler = scheduler;
    this.minSize = MIN_THREADS_PER_CPU * scheduler.cpus();
  }

  /** Adds the calling thread, and returns how often it should yield before it sleeps. */
  int join() {
    return size.incrementAndGet() > minSize && yielding.isInUse() ? MAX_YIELDS : 0;
  }

  /** Yields, and tells whether the CPU came back soon enough to do that again. */
  boolean giveWay() {
    long startNanos = scheduler.nanoTime();
    scheduler.giveWay();
    long nanos = scheduler.nanoTime() - startNanos;
    if (nanos <= SLOW_YIELD_NANOS + size.get() * SLOW_YIELD_NANOS_PER_THREAD) {
      return true;
    }
    slowYields.incrementAndGet();
    return false;
  }

  void leave() {
    size.decrementAndGet();
  }

  /** For the leader, after each sync. Beside busy threads, sleepers get the CPU back sooner. */
  void endRound() {
    yielding.endRound(slowYields.getAndSet(0) > size.get() / 4);
  }
}
