package io.nvlog.internal.log;

import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.ring.Horizon;
import io.nvlog.internal.ring.Status;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Completes the futures of commits that wait for a sync. */
final class AsyncCommits {
  private final Horizon horizon;
  private final Status status;
  private final Worker worker;
  private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();

  private record Pending(long lsn, CompletableFuture<Long> future) {}

  AsyncCommits(Horizon horizon, Status status, Scheduler scheduler) {
    this.horizon = horizon;
    this.status = status;
    this.worker = new Worker(scheduler, status, "committer", Long.MAX_VALUE, this::completeAll);
  }

  void start() {
    worker.start();
  }

  /** Returns a future that gives the LSN of a stored frame once it is synced. */
  CompletableFuture<Long> whenSynced(long lsn) {
    CompletableFuture<Long> future = new CompletableFuture<>();
    pending.add(new Pending(lsn, future));
    worker.wake();
    if (status.isStopped()) {
      completeAll(); // the worker may be gone
    }
    return future;
  }

  /** One sync covers everything stored so far, so most of these find their work done. */
  private void completeAll() {
    for (Pending next = pending.poll(); next != null; next = pending.poll()) {
      try {
        horizon.awaitSynced(next.lsn() + 1);
        next.future().complete(next.lsn());
      } catch (IOException | RuntimeException | Error e) {
        next.future().completeExceptionally(e);
      }
    }
  }

  void stop() {
    worker.stop();
    completeAll();
  }
}
