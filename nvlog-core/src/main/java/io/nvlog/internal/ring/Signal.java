package io.nvlog.internal.ring;

import io.nvlog.internal.medium.Scheduler;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Threads that wait for news. A waiter enters, checks its condition, parks and leaves. With no
 * waiter, waking costs one read of a line that nobody writes, and it never takes a lock.
 */
final class Signal {
  private final Scheduler scheduler;
  private final Queue<Thread> waiters = new ConcurrentLinkedQueue<>();
  private final AtomicInteger count = new AtomicInteger();

  Signal(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void enter() {
    waiters.add(Thread.currentThread());
    count.incrementAndGet();
  }

  void leave() {
    count.decrementAndGet();
    waiters.remove(Thread.currentThread());
  }

  void wakeAll() {
    if (count.get() > 0) {
      waiters.forEach(scheduler::unpark);
    }
  }
}
