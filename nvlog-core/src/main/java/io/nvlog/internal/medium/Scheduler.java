package io.nvlog.internal.medium;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/** Threads, waits and time. The log blocks in no other way. */
public interface Scheduler {
  /** Starts a daemon thread. */
  Thread start(String name, Runnable task);

  /** Waits for a thread to end, and keeps the interrupt flag. */
  void join(Thread thread);

  /** Returns a fair, reentrant lock, of which only {@code lock} and {@code unlock} are used. */
  Lock newLock();

  /** As {@link LockSupport#parkNanos(long)}. */
  void park(long nanos);

  /** As {@link LockSupport#unpark}. */
  void unpark(Thread thread);

  /** Gives way to a thread that is about to finish, for longer as the attempts add up. */
  void backOff(int attempt);

  /** Lets other threads run, without sleeping. */
  default void giveWay() {
    backOff(0);
  }

  /** Returns how many threads can run at one time. */
  default int cpus() {
    return 1;
  }

  /** As {@link System#nanoTime()}. */
  long nanoTime();

  /** As {@link System#currentTimeMillis()}. */
  default long wallMillis() {
    return System.currentTimeMillis();
  }

  /** Parks even if the interrupt flag is set, and keeps the flag. */
  default void parkUninterruptibly(long nanos) {
    boolean interrupted = Thread.interrupted();
    park(nanos);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
