package io.nvlog.internal.medium;

import io.nvlog.error.LogClosedException;
import io.nvlog.internal.monitor.Messages;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A worker that has a thread only while it has work. */
final class WorkerThread implements Worker {
  /** How long the thread waits for more work before it ends. */
  private static final long LINGER_NANOS = 1_000_000_000;

  /** No thread waits this long for a round. The starter keeps the appointment. */
  private static final long FAR_OFF_NANOS = 10_000_000_000L;

  private static final long RETRY_NANOS = 100_000_000;

  private final Starter starter;
  private final Scheduler scheduler;
  private final Path file;
  private final String duty;
  private final Job job;

  /** Changed under this object's monitor, which nobody holds while waiting. */
  private volatile @Nullable Thread thread;

  private volatile boolean wanted;
  private volatile boolean stopping;

  /** Whether a round is to come at a time that no thread of this job is waiting for. */
  private volatile boolean hasAppointment;

  private volatile long appointmentNanos;

  WorkerThread(Starter starter, Scheduler scheduler, Path file, String duty, Job job) {
    this.starter = starter;
    this.scheduler = scheduler;
    this.file = file;
    this.duty = duty;
    this.job = job;
  }

  @Override
  public void wake() {
    if (!wanted) {
      wanted = true;
      Thread running = thread;
      if (running == null) {
        starter.wake();
      } else {
        scheduler.unpark(running);
      }
    }
  }

  @Override
  public void beginAfter(long delayNanos) {
    appointmentNanos = scheduler.nanoTime() + delayNanos;
    hasAppointment = true;
    starter.wake();
  }

  @Override
  public boolean isCurrentThread() {
    return Thread.currentThread().equals(thread);
  }

  @Override
  public void replaceThread() {
    synchronized (this) {
      thread = null;
    }
    wanted = true;
    starter.wake();
  }

  @Override
  public void stop() {
    Thread running;
    synchronized (this) {
      stopping = true;
      running = thread;
    }
    starter.remove(this);
    if (running != null && !isCurrentThread()) {
      scheduler.unpark(running);
      scheduler.join(running);
    }
  }

  /** Returns how soon {@link #attend} has an appointment to keep. */
  long nanosUntilDue() {
    return hasAppointment ? appointmentNanos - scheduler.nanoTime() : Long.MAX_VALUE;
  }

  /** Sees that a round which was asked for will come. */
  void attend() {
    if (hasAppointment && scheduler.nanoTime() - appointmentNanos >= 0) {
      hasAppointment = false;
      wanted = true;
    }
    if (!wanted) {
      return;
    }
    synchronized (this) {
      Thread running = thread;
      if (running != null) {
        scheduler.unpark(running);
      } else if (!stopping) {
        String name = "nvlog-" + duty.replace(' ', '-') + "-" + file.getFileName();
        thread = scheduler.start(name, this::loop);
      }
    }
  }

  private void loop() {
    boolean failing = false;
    long delayNanos = 0;
    while (awaitRound(delayNanos)) {
      try {
        delayNanos = job.run();
        failing = false;
      } catch (IOException | RuntimeException | Error e) {
        delayNanos = RETRY_NANOS;
        if (!failing) { // once for each spell of failures
          report(e);
        }
        failing = true;
      }
    }
  }

  private void report(Throwable failure) {
    try {
      if (!(failure instanceof LogClosedException)) {
        Messages.log(Level.WARNING, file, duty + " failed, and will be tried again", failure);
      }
    } catch (VirtualMachineError | LinkageError e) {
      // With no memory even for the message, the job still has to go on.
    }
  }

  /** Returns false if this thread is to end. */
  private boolean awaitRound(long delayNanos) {
    boolean isFarOff = delayNanos >= FAR_OFF_NANOS;
    long patienceNanos = isFarOff ? LINGER_NANOS : delayNanos;
    long start = scheduler.nanoTime();
    appointmentNanos = start + delayNanos;
    hasAppointment = isFarOff && delayNanos != UNTIL_WOKEN;
    for (long left = patienceNanos; left > 0 && !wanted && !stopping && isCurrentThread(); ) {
      scheduler.parkUninterruptibly(left);
      left = patienceNanos - (scheduler.nanoTime() - start);
    }
    synchronized (this) {
      if (stopping || !isCurrentThread()) {
        return false;
      }
      if (wanted || !isFarOff) {
        wanted = false;
        return true;
      }
      thread = null;
    }
    if (wanted) { // whoever asked just now may still have seen this thread
      starter.wake();
    }
    return false;
  }
}
