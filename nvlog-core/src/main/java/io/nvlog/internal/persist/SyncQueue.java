package io.nvlog.internal.persist;

import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.medium.Worker;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Watermarks;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides who syncs for a group of commits, and when.
 *
 * <p>One thread at a time <em>leads</em>. A writer that finds no leader leads itself, since handing
 * a sync to another thread and back costs a good part of a fast one. If others still wait when it
 * is done, a background job leads for as long as any do.
 */
final class SyncQueue {
  /** A leader spins while it gathers, which a slow disk must not prolong. */
  private static final long MAX_GATHER_NANOS = 1_000_000;

  /** After groups were too slow to gather, so many syncs go by before the next try. */
  private static final int SYNCS_WITHOUT_GATHERING = 64;

  /**
   * A virtual thread keeps its carrier through a sync, so it leads only if syncs are this quick.
   */
  private static final long MAX_VIRTUAL_SYNC_NANOS = 500_000;

  /** And only for a group so small that the carriers have nothing else to do meanwhile. */
  private static final int MAX_VIRTUAL_GROUP = 64;

  /**
   * And only so many times in a row. Then all the writers sleep through one sync, and their carrier
   * looks for other work. A yield would not do: the JDK can run the same thread again for ever.
   */
  private static final int MAX_VIRTUAL_LEADS = 32;

  private final Watermarks watermarks;
  private final Status status;
  private final Scheduler scheduler;
  private final Syncer syncer;
  private final SyncTimes times;
  private final Waiters waiters;
  private final Worker worker;
  private final AtomicBoolean hasLeader = new AtomicBoolean();

  private final Tactic gathering = new Tactic(SYNCS_WITHOUT_GATHERING);
  private volatile boolean virtualThreadsLead;

  // Passed from leader to leader.
  private int lastGroup;
  private int virtualLeads;
  private long lastSyncEndNanos;
  private long usualSyncNanos;

  /** The work that a group shares. */
  @FunctionalInterface
  interface Syncer {
    /** Makes all below an LSN stable, and whatever else is ready. */
    void syncUpTo(long lsn) throws IOException;
  }

  SyncQueue(Parts parts, Syncer syncer, SyncTimes times) {
    this.watermarks = parts.watermarks();
    this.status = parts.status();
    this.scheduler = parts.host().scheduler();
    this.syncer = syncer;
    this.times = times;
    this.waiters = new Waiters(scheduler);
    this.worker = parts.host().workers().add(status.file(), "syncing", this::leadInBackground);
  }

  /** Returns once everything below an LSN is stable. */
  void await(long lsn) throws IOException {
    Waiters.Waiter waiter = waiters.push(lsn);
    if (waiter.isFirst()) {
      if (virtualThreadsLead || !Thread.currentThread().isVirtual()) {
        tryLead();
      }
      handOver();
    }
    waiters.awaitRelease(waiter);
    if (watermarks.stable() < lsn) {
      status.checkNotFailed();
    }
  }

  private long leadInBackground() {
    tryLead();
    handOver();
    return Worker.UNTIL_WOKEN;
  }

  /** Sees that whoever waits gets a leader. Once the log has stopped, the job may be gone. */
  private void handOver() {
    while (!hasLeader.get() && !waiters.isEmpty()) {
      if (!status.isStopped()) {
        worker.wake();
        return;
      }
      tryLead();
    }
  }

  private void tryLead() {
    if (waiters.isEmpty() || !hasLeader.compareAndSet(false, true)) {
      return;
    }
    try {
      syncForGroup();
    } catch (IOException | RuntimeException | Error e) {
      status.stop(e);
    }
    try {
      lastGroup = waiters.releaseUpTo(status.hasFailed() ? Long.MAX_VALUE : watermarks.stable());
      virtualLeads = Thread.currentThread().isVirtual() ? virtualLeads + 1 : 0;
      virtualThreadsLead =
          usualSyncNanos <= MAX_VIRTUAL_SYNC_NANOS
              && lastGroup <= MAX_VIRTUAL_GROUP
              && virtualLeads < MAX_VIRTUAL_LEADS;
    } finally {
      hasLeader.set(false);
    }
  }

  private void syncForGroup() throws IOException {
    gathering.endRound(gathering.isInUse() && !gather());
    long stableLsn = watermarks.stable();
    long wantedLsn = waiters.lowestWantedAbove(stableLsn);
    if (wantedLsn > stableLsn) {
      long startNanos = scheduler.nanoTime();
      syncer.syncUpTo(wantedLsn);
      lastSyncEndNanos = scheduler.nanoTime();
      times.add(lastSyncEndNanos - startNanos);
      usualSyncNanos += (lastSyncEndNanos - startNanos - usualSyncNanos) / 4;
    }
  }

  /**
   * Busy writers would settle into two groups that take turns, each waiting out the other's sync.
   * So this gives those whom the last sync released a moment to come back. That pays only if they
   * all come in less time than a sync takes. A lone writer waits for nobody.
   *
   * @return false if they were still coming when that time was up
   */
  private boolean gather() {
    long patienceNanos = Math.min(usualSyncNanos, MAX_GATHER_NANOS);
    long newsNanos = lastSyncEndNanos;
    for (int back = 0; waiters.arrivals() < lastGroup; ) {
      long now = scheduler.nanoTime();
      if (now - lastSyncEndNanos >= patienceNanos) {
        return back == 0;
      }
      if (waiters.arrivals() > back) {
        back = waiters.arrivals();
        newsNanos = now;
      } else if (now - newsNanos >= patienceNanos / 2) {
        break; // the rest have other things to do
      }
      scheduler.giveWay();
      if (scheduler.nanoTime() - now >= MAX_GATHER_NANOS) {
        return false; // the CPU went to a thread that kept it
      }
    }
    return true;
  }

  /** Ends the background job of a log that has stopped. */
  void stop() {
    worker.stop();
    handOver();
  }
}
