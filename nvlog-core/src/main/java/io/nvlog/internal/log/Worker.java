package io.nvlog.internal.log;

import io.nvlog.error.LogClosedException;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.ring.Status;
import java.io.IOException;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** A background thread that runs a job at an interval, and whenever it is woken. */
final class Worker {

  private final Scheduler scheduler;
  private final Status status;
  private final String role;
  private final long intervalNanos;
  private final IoAction job;

  private volatile @Nullable Thread thread;
  private volatile boolean woken;
  private volatile boolean stopping;

  Worker(Scheduler scheduler, Status status, String role, long intervalNanos, IoAction job) {
    this.scheduler = scheduler;
    this.status = status;
    this.role = role;
    this.intervalNanos = intervalNanos;
    this.job = job;
  }

  void start() {
    thread = scheduler.start("nvlog-" + role + "-" + status.file().getFileName(), this::loop);
  }

  private void loop() {
    boolean failing = false;
    while (awaitTurn()) {
      try {
        job.run();
        failing = false;
      } catch (IOException | RuntimeException | Error e) {
        // Once for each spell of failures; the job is tried again in the next round.
        if (!failing && !(e instanceof LogClosedException)) {
          Messages.log(Level.WARNING, status.file(), "the " + role + " failed", e);
        }
        failing = true;
      }
    }
  }

  private boolean awaitTurn() {
    long start = scheduler.nanoTime();
    long remaining = intervalNanos;
    while (!woken && !stopping && remaining > 0) {
      scheduler.parkUninterruptibly(remaining);
      remaining = intervalNanos - (scheduler.nanoTime() - start);
    }
    woken = false;
    return !stopping;
  }

  /** Asks for a round. It never blocks. */
  void wake() {
    if (!woken) {
      woken = true;
      unpark();
    }
  }

  /** Ends the thread, and waits for its round unless that round is the caller. */
  void stop() {
    stopping = true;
    unpark();
    Thread running = thread;
    if (running != null && !running.equals(Thread.currentThread())) {
      scheduler.join(running);
    }
  }

  private void unpark() {
    Thread running = thread;
    if (running != null) {
      scheduler.unpark(running);
    }
  }
}
