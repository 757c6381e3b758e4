package io.nvlog.internal.ring;

import io.nvlog.error.LogFullException;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.StallEvent;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The writers that find the ring full. Each waits for a bounded time, and gets its turn: every
 * other new transaction leaves room for it, so small records cannot starve a large one.
 */
public final class Backpressure {
  /** Credit that is given back makes room too, and wakes nobody. */
  private static final long RECHECK_NANOS = 10_000_000;

  /** However short the timeout, an undo outlasts a passing fault of the archive. */
  private static final long MIN_UNDO_PATIENCE_NANOS = 1_000_000_000;

  private final Space space;
  private final Superblocks superblocks;
  private final Status status;
  private final Scheduler scheduler;
  private final long timeoutNanos;

  private final Queue<Wait> queue = new ConcurrentLinkedQueue<>();
  private final Cell wantedBytes = new Cell(0);
  private final AtomicBoolean shortage = new AtomicBoolean();
  private final AtomicLong waits = new AtomicLong();
  private final AtomicLong waitedNanos = new AtomicLong();

  private volatile Runnable onShortage = () -> {};
  private volatile @Nullable Throwable obstacle;
  private volatile Supplier<String> remedy = () -> "take a checkpoint";

  /** Makes writers give up after the time given. */
  public Backpressure(
      Space space, Superblocks superblocks, Status status, Scheduler scheduler, long timeoutNanos) {
    this.space = space;
    this.superblocks = superblocks;
    this.status = status;
    this.scheduler = scheduler;
    this.timeoutNanos = timeoutNanos;
    status.whenStopped(this::wakeAll);
  }

  /** Sets what to run, without blocking, again and again while writers wait. */
  public void onShortage(Runnable action) {
    onShortage = action;
  }

  /** Sets what tells a writer that gives up how to make room in a ring that has no archive. */
  public void adviseWith(Supplier<String> advice) {
    remedy = advice;
  }

  /** Tells whether a writer has found no room since the last call, or since the head last moved. */
  public boolean takeShortage() {
    return shortage.getAndSet(false);
  }

  /** Records why the archive is freeing no room, for the writers that give up; null if it is. */
  public void obstacle(@Nullable Throwable cause) {
    obstacle = cause;
  }

  /** Lets writers reuse the ring below the head that the superblock now holds. */
  public void headMoved() {
    shortage.set(false);
    space.moveHead(superblocks.current().ringStart());
    wakeAll();
  }

  /** Returns how many waits have begun. */
  public long waits() {
    return waits.get();
  }

  /** Returns the length of those that have ended. */
  public long waitedNanos() {
    return waitedNanos.get();
  }

  /** Returns how much room a frame whose writer is not waiting has to leave for those who are. */
  long roomToLeave(Priority priority) {
    return priority == Priority.NEW ? wantedBytes.get() : 0;
  }

  /** Puts the calling thread at the back of the queue. */
  Wait join(long bytes, Priority priority) {
    Wait wait = new Wait(bytes, priority);
    queue.add(wait);
    wantedBytes.add(bytes);
    waits.incrementAndGet();
    return wait;
  }

  private void wakeAll() {
    for (Wait wait : queue) {
      scheduler.unpark(wait.thread);
    }
  }

  /** One writer's wait, from when it finds no room until it has reserved or given up. */
  final class Wait {
    private final Thread thread = Thread.currentThread();
    private final long startNanos = scheduler.nanoTime();
    private final long bytes;
    private final Priority priority;
    private final @Nullable StallEvent event;

    private long unobstructedNanos = startNanos;

    private Wait(long bytes, Priority priority) {
      this.bytes = bytes;
      this.priority = priority;
      this.event = Events.stall(status.file(), (int) bytes);
    }

    /** Returns how much room this writer has to leave for the others. */
    long roomToLeave() {
      return priority != Priority.NEW || equals(queue.peek()) ? 0 : wantedBytes.get() - bytes;
    }

    /** Asks for room, and sleeps until there may be some. */
    void pause() throws IOException {
      shortage.set(true);
      onShortage.run();
      long leftNanos = priority == Priority.UNDO ? patienceOfUndo() : patience();
      scheduler.parkUninterruptibly(Math.min(leftNanos, RECHECK_NANOS));
    }

    private long patience() throws LogFullException {
      long leftNanos = timeoutNanos - (scheduler.nanoTime() - startNanos);
      if (leftNanos <= 0) {
        throw full();
      }
      return leftNanos;
    }

    private long patienceOfUndo() throws IOException {
      long now = scheduler.nanoTime();
      if (obstacle == null) {
        unobstructedNanos = now;
      } else if (now - unobstructedNanos > Math.max(timeoutNanos, MIN_UNDO_PATIENCE_NANOS)) {
        throw status.fail(new IOException("a transaction cannot be rolled back", full()));
      }
      return RECHECK_NANOS;
    }

    private LogFullException full() {
      Throwable cause = obstacle;
      String advice =
          cause != null
              ? "the archive cannot be written: " + cause
              : superblocks.current().archive().exists()
                  ? "the archive is not keeping up"
                  : remedy.get();
      String problem =
          "the log is full: no room for %d bytes after %d ms, with %d of %d free from LSN %d; %s"
              .formatted(
                  bytes,
                  timeoutNanos / 1_000_000,
                  space.free(),
                  space.capacity(),
                  superblocks.current().headLsn(),
                  advice);
      return new LogFullException(status.file(), problem, cause);
    }

    /** Leaves the queue, and passes the turn on. */
    void leave() {
      wantedBytes.add(-bytes);
      queue.remove(this);
      waitedNanos.addAndGet(scheduler.nanoTime() - startNanos);
      Wait next = queue.peek();
      if (next != null) {
        scheduler.unpark(next.thread);
      }
      if (event != null) {
        event.commit();
      }
    }
  }
}
