package io.nvlog.internal.ring;

import static java.util.Objects.requireNonNull;

import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. One waiter at a time leads, and syncs for everyone. It then wakes the next leader
 * and those whom its sync covered, and nobody else. It allocates nothing.
 */
final class GroupSync {
  private final Scheduler scheduler;
  private final Syncer syncer;

  // Guarded by this.
  private boolean hasLeader;
  private @Nullable Waiter queue;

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
        syncer.sync(targetLsn);
      } finally {
        // After a failure each new leader finds the log stopped, and so passes the news on.
        handOver();
      }
    }
  }

  private synchronized void join(long targetLsn, Waiter waiter) {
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
      Waiter waiter = queue;
      queue = null;
      while (waiter != null) {
        Waiter next = waiter.next;
        if (waiter.targetLsn <= synced) {
          waiter.next = covered;
          covered = waiter;
        } else if (leader == null) {
          leader = waiter;
        } else {
          waiter.next = queue;
          queue = waiter;
        }
        waiter = next;
      }
      hasLeader = leader != null;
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
