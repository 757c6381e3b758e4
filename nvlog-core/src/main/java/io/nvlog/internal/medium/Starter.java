package io.nvlog.internal.medium;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The thread that gives a job a thread of its own when it is woken. So an idle log has no thread,
 * no writer pays for starting one, and a start that fails for lack of memory is tried again.
 */
final class Starter implements Workers {
  /** An error in the waking thread can lose a wake-up, and this bounds the delay from that. */
  private static final long ROUND_NANOS = 1_000_000_000;

  private static final long RETRY_NANOS = 10_000_000;

  private final Scheduler scheduler;
  private final List<WorkerThread> all = new CopyOnWriteArrayList<>();

  /** Null while there is no job. Changed under this object's monitor. */
  private volatile @Nullable Thread thread;

  Starter(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public synchronized Worker add(Path file, String duty, Worker.Job job) {
    WorkerThread worker = new WorkerThread(this, scheduler, file, duty, job);
    if (thread == null) {
      thread = scheduler.start("nvlog-starter", this::loop);
    }
    all.add(worker);
    return worker;
  }

  void remove(WorkerThread worker) {
    Thread ending = null;
    synchronized (this) {
      if (all.remove(worker) && all.isEmpty()) {
        ending = thread;
        thread = null;
      }
    }
    if (ending != null) {
      scheduler.unpark(ending);
      scheduler.join(ending);
    }
  }

  void wake() {
    Thread running = thread;
    if (running != null) {
      scheduler.unpark(running);
    }
  }

  private void loop() {
    while (isStarter()) {
      long pauseNanos = ROUND_NANOS;
      try {
        for (WorkerThread worker : all) {
          worker.attend();
          pauseNanos = Math.min(pauseNanos, worker.nanosUntilDue());
        }
      } catch (VirtualMachineError | LinkageError e) {
        pauseNanos = RETRY_NANOS;
      }
      scheduler.parkUninterruptibly(pauseNanos);
    }
  }

  private synchronized boolean isStarter() {
    return Thread.currentThread().equals(thread);
  }
}
