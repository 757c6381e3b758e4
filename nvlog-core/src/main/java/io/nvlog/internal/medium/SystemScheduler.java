package io.nvlog.internal.medium;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The JVM's threads and clock. */
final class SystemScheduler implements Scheduler {
  private static final int SPINS = 64;
  private static final int YIELDS = 4;
  private static final long MAX_PAUSE_NANOS = 1_000_000;

  @Override
  public Thread start(String name, Runnable task) {
    return Thread.ofPlatform()
        .name(name)
        .daemon()
        .inheritInheritableThreadLocals(false)
        .start(task);
  }

  @Override
  public void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public Lock newLock() {
    return new ProvingLock();
  }

  @Override
  public void park(long nanos) {
    if (nanos == Long.MAX_VALUE) {
      LockSupport.park(); // for a virtual thread, a timer costs more than the rest of a commit
    } else {
      LockSupport.parkNanos(nanos);
    }
  }

  @Override
  public void unpark(Thread thread) {
    LockSupport.unpark(thread);
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // the awaited writer may be waiting for this very CPU
  public void backOff(int attempt) {
    if (attempt < SPINS) {
      Thread.onSpinWait();
    } else if (attempt < SPINS + YIELDS) {
      Thread.yield();
    } else {
      parkUninterruptibly(Math.min(MAX_PAUSE_NANOS, (attempt - SPINS) * 1_000L));
    }
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // the awaited threads may be waiting for this very CPU
  public void giveWay() {
    Thread.yield();
  }

  @Override
  public int cpus() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  /** No stack overflow can come between taking this lock and giving it back. */
  private static final class ProvingLock extends ReentrantLock {
    private static final long serialVersionUID = 1;

    ProvingLock() {
      super(true);
    }

    @Override
    public void lock() {
      StackRoom.prove();
      super.lock();
    }
  }
}
