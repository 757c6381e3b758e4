package io.nvlog.internal.log;

import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.medium.StackRoom;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.ring.End;
import io.nvlog.internal.ring.Status;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The readers that have caught up. Waking a thread costs many appends, so writers wake none. One
 * reader, the <em>lookout</em>, polls instead, and wakes the others when there is news. Only when
 * the log has been idle for a while does the lookout sleep, and have the next writer wake it.
 */
final class WaitingReaders {
  private static final long FIRST_PAUSE_NANOS = 20_000;
  private static final long MAX_PAUSE_NANOS = 1_000_000;
  private static final long IDLE_NANOS = 100_000_000;

  private final Persistence persistence;
  private final End end;
  private final Status status;
  private final Scheduler scheduler;
  private final AtomicReference<@Nullable Thread> lookout = new AtomicReference<>();
  private final Queue<Thread> others = new ConcurrentLinkedQueue<>();

  WaitingReaders(Persistence persistence, End end, Status status, Scheduler scheduler) {
    this.persistence = persistence;
    this.end = end;
    this.status = status;
    this.scheduler = scheduler;
    status.whenStopped(this::wakeLookout);
  }

  /** Waits until more than was seen may be durable, an interrupt, a stop, or the time given. */
  void awaitDurablePast(long seenLsn, long nanos) throws IOException {
    StackRoom.prove();
    Thread self = Thread.currentThread();
    if (lookout.compareAndSet(null, self)) {
      try {
        lookOut(seenLsn, nanos);
      } finally {
        lookout.set(null);
        for (Thread other; (other = others.poll()) != null; ) {
          scheduler.unpark(other);
        }
      }
      return;
    }
    others.add(self);
    if (lookout.get() != null && persistence.durable() <= seenLsn) {
      scheduler.park(nanos);
    }
    others.remove(self);
  }

  private void lookOut(long seenLsn, long nanos) throws IOException {
    long start = scheduler.nanoTime();
    long idleSince = start;
    long pauseNanos = FIRST_PAUSE_NANOS;
    while (!status.isStopped()
        && !Thread.currentThread().isInterrupted()
        && persistence.advanceDurable() <= seenLsn) {
      long now = scheduler.nanoTime();
      long leftNanos = nanos - (now - start);
      if (leftNanos <= 0) {
        return;
      }
      if (now - idleSince >= IDLE_NANOS && end.watch(seenLsn)) {
        scheduler.park(leftNanos);
        idleSince = scheduler.nanoTime();
        pauseNanos = FIRST_PAUSE_NANOS;
      } else {
        scheduler.park(Math.min(leftNanos, pauseNanos));
        pauseNanos = Math.min(2 * pauseNanos, MAX_PAUSE_NANOS);
      }
    }
  }

  /** Ends the lookout's sleep, if it sleeps. */
  void wakeLookout() {
    Thread thread = lookout.get();
    if (thread != null) {
      scheduler.unpark(thread);
    }
  }
}
