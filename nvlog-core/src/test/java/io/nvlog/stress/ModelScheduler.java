package io.nvlog.stress;

import io.nvlog.internal.medium.Scheduler;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Leaves all scheduling to the model checker. Time stands still. */
final class ModelScheduler implements Scheduler {
  private static final long FOREVER_NANOS = 1_000_000_000;

  private final Map<Thread, AtomicBoolean> permits = new ConcurrentHashMap<>();

  @Override
  public Thread start(String name, Runnable task) {
    return Thread.ofPlatform().unstarted(task);
  }

  @Override
  public void join(Thread thread) {}

  @Override
  public Lock newLock() {
    return new ReentrantLock();
  }

  /** Lincheck lets a real park return for no reason, which would hide a lost wake-up. */
  @Override
  public void park(long nanos) {
    AtomicBoolean permit = permit(Thread.currentThread());
    while (nanos >= FOREVER_NANOS && !permit.get()) {
      Thread.onSpinWait();
    }
    permit.set(false);
  }

  @Override
  public void unpark(Thread thread) {
    permit(thread).set(true);
  }

  AtomicBoolean permit(Thread thread) {
    return permits.computeIfAbsent(thread, _ -> new AtomicBoolean());
  }

  @Override
  public void backOff(int attempt) {}

  @Override
  public long nanoTime() {
    return 0;
  }
}
