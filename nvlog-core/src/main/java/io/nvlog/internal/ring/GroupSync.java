package io.nvlog.internal.ring;

import static java.util.Objects.requireNonNull;

import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. One waiter at a time leads, and syncs for everyone. It then wakes the next leader
 * and those whom its sync covered, and nobody else. It allocates nothing.
 *
 * <p>Busy writers would settle into two groups that take turns, each waiting out the other's sync.
 * So a leader gives those whom the last sync released a moment to come back. A lone writer waits
 * for nobody.
 */
final class GroupSync {
  /** A leader spins while it gathers, which a slow disk must not prolong. */
  private static final long MAX_GATHER_NANOS = 1_000_000;

  private final Scheduler scheduler;
  private final Syncer syncer;

  // Guarded by this.
  private boolean hasLeader;
  private @Nullable Waiter queue;

  /** How many of those whom the last sync released are not back. Written under this. */
  private volatile int away;

  // Passed from leader to leader.
  private long syncEndNanos;
  private long gatherNanos;

  /** The work that the waiters share. */
  interface Syncer {
    /** Returns the LSN below which all is synced. */
    long synced();

    /** Syncs up to at least this LSN. One thread calls it at a time. */
    void sync(long targetLsn) throws IOException;
  }

  private enum Turn {
    WAIT,
    LEAD,
    DONE
  }

  /** A place in the queue, for one wait at a time. */
  static final class Waiter {
    private volatile Turn turn = Turn.DONE;
    private @Nullable Thread thread;
    private @Nullable Waiter next;
    private long targetLsn;
  }

  GroupSync(Scheduler scheduler, Syncer syncer) {
    this.scheduler = scheduler;
    this.syncer = syncer;
  }

  /** Returns once everything below the target is synced. */
  void await(long targetLsn, Waiter waiter) throws IOException {
    join(targetLsn, waiter);
    while (waiter.turn == Turn.WAIT) {
      scheduler.parkUninterruptibly(Long.MAX_VALUE);
    }
    if (waiter.turn == Turn.LEAD) {
      try {
        gather();
        long startNanos = scheduler.nanoTime();
        syncer.sync(targetLsn);
        syncEndNanos = scheduler.nanoTime();
        gatherNanos = Math.min(syncEndNanos - startNanos, MAX_GATHER_NANOS);
      } finally {
        // After a failure each new leader finds the log stopped, and so passes the news on.
        handOver();
      }
    }
  }

  /** Waits for at most as long as a sync takes, and a quarter of that if nobody comes. */
  private void gather() {
    long newsNanos = syncEndNanos;
    for (int missing = away; missing > 0; ) {
      long now = scheduler.nanoTime();
      int stillMissing = away;
      if (stillMissing < missing) {
        missing = stillMissing;
        newsNanos = now;
      } else if (now - newsNanos >= gatherNanos / 4 || now - syncEndNanos >= gatherNanos) {
        return;
      } else {
        scheduler.giveWay();
      }
    }
  }

  private synchronized void join(long targetLsn, Waiter waiter) {
    away = Math.max(0, away - 1);
    if (syncer.synced() >= targetLsn) {
      waiter.turn = Turn.DONE;
    } else if (hasLeader) {
      waiter.turn = Turn.WAIT;
      waiter.thread = Thread.currentThread();
      waiter.targetLsn = targetLsn;
      waiter.next = queue;
      queue = waiter;
    } else {
      hasLeader = true;
      waiter.turn = Turn.LEAD;
    }
  }

  private void handOver() {
    Waiter covered = null;
    Waiter leader = null;
    synchronized (this) {
      long synced = syncer.synced();
      int released = 1;
      Waiter waiter = queue;
      queue = null;
      while (waiter != null) {
        Waiter next = waiter.next;
        if (waiter.targetLsn <= synced) {
          waiter.next = covered;
          covered = waiter;
          released++;
        } else if (leader == null) {
          leader = waiter;
        } else {
          waiter.next = queue;
          queue = waiter;
        }
        waiter = next;
      }
      hasLeader = leader != null;
      away = released;
    }
    if (leader != null) {
      wake(leader, Turn.LEAD);
    }
    while (covered != null) {
      Waiter next = covered.next;
      wake(covered, Turn.DONE);
      covered = next;
    }
  }

  /** Once it has its turn, the waiter may be in use again. */
  private void wake(Waiter waiter, Turn turn) {
    Thread thread = requireNonNull(waiter.thread);
    waiter.thread = null;
    waiter.next = null;
    waiter.turn = turn;
    scheduler.unpark(thread);
  }
}
