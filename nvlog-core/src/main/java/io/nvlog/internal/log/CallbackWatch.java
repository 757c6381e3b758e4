package io.nvlog.internal.log;

import io.nvlog.internal.medium.Worker;
import io.nvlog.internal.medium.Workers;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Watches the thread that runs the application's callbacks. One that blocks may be waiting, in any
 * roundabout way, for a future that only the same thread would complete. So if a callback stays
 * blocked, it keeps that thread, and a new one goes on with the other futures.
 */
final class CallbackWatch {
  private static final long ROUND_NANOS = 50_000_000;
  private static final int MAX_BLOCKED_THREADS = 256;

  private final Worker watched;
  private final Worker watcher;

  /** The watched thread, while it is in a callback. */
  private final AtomicReference<@Nullable Thread> caller = new AtomicReference<>();

  private final AtomicLong calls = new AtomicLong();
  private final AtomicInteger blockedThreads = new AtomicInteger();

  private volatile boolean watching;
  private long callsLastRound = -1;

  CallbackWatch(Worker watched, Workers workers, Path file) {
    this.watched = watched;
    this.watcher = workers.add(file, "watching callbacks", this::look);
  }

  /** Notes that the watched thread is about to run callbacks. */
  void enter() {
    calls.lazySet(calls.get() + 1);
    caller.set(Thread.currentThread());
    if (!watching) {
      watching = true;
      watcher.wake();
    }
  }

  /** Notes that they have returned. */
  void leave() {
    if (!caller.compareAndSet(Thread.currentThread(), null)) {
      blockedThreads.decrementAndGet();
    }
  }

  /** Tells whether the watched thread is in a callback that has not been given up on. */
  boolean isInCallback() {
    return caller.get() != null;
  }

  private long look() {
    long callsNow = calls.get();
    boolean noProgress = callsNow == callsLastRound;
    callsLastRound = callsNow;
    if (!noProgress) {
      return ROUND_NANOS;
    }
    watching = false; // before the look, so that a callback that begins after it wakes this again
    Thread thread = caller.get();
    if (thread == null) {
      return Worker.UNTIL_WOKEN;
    }
    if (thread.getState() != Thread.State.RUNNABLE && blockedThreads.get() < MAX_BLOCKED_THREADS) {
      giveUpOn(thread);
    }
    return ROUND_NANOS;
  }

  private void giveUpOn(Thread thread) {
    if (caller.compareAndSet(thread, null)) {
      blockedThreads.incrementAndGet();
      watched.replaceThread();
    }
  }

  void stop() {
    watcher.stop();
  }
}
