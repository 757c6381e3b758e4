package io.nvlog.internal.ring;

import io.nvlog.error.LogFullException;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.StallEvent;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Gives out LSNs and the ring's space, both in one compare-and-set.
 *
 * <p>A writer waits for room <em>before</em> it reserves, since a reservation can be neither
 * returned nor left empty. Room that open transactions have prepaid, for their end frames and their
 * compensations, is <em>credit</em> that nobody else may take. Beyond that lies headroom for the
 * stretch up to the limit, which a crash makes the log skip. Transactions that have begun may go on
 * into half of it: until they end they keep the ring from being freed, so if they waited with the
 * rest, they would wait for themselves.
 */
public final class Space {
  private static final long MAX_LIMIT_STEP = 64L << 20;
  private static final long RECHECK_NANOS = 10_000_000;

  /** Set in the tail when the log stops, which makes every later compare-and-set fail. */
  private static final long STOPPED = Long.MIN_VALUE;

  // Two neighbouring cells in the middle of an array, so that they have a cache line to themselves.
  private static final int TAIL = 16;
  private static final int CREDIT = 17;
  private final AtomicLongArray cells = new AtomicLongArray(34);

  private final Superblocks superblocks;
  private final Status status;
  private final Scheduler scheduler;
  private final Signal room;
  private final Stalls stalls;
  private final long capacity;
  private final long usable;
  private final long startLsn;
  private final long timeoutNanos;
  private final boolean raisesAhead;

  private final AtomicBoolean shortage = new AtomicBoolean();

  private volatile long headLsn;

  /** Up to here writers reserve without looking further. Never above the limit. */
  private volatile long clearToLsn;

  private volatile Runnable onGrowth = () -> {};
  private volatile @Nullable Throwable obstacle;

  /**
   * Starts to give out space at an LSN.
   *
   * @param raisesAhead whether {@link #onGrowth} leads to {@link #raiseLimitAhead}, and so is also
   *     due when half a step is left
   */
  public Space(
      Superblocks superblocks,
      Status status,
      Scheduler scheduler,
      long endLsn,
      long timeoutNanos,
      boolean raisesAhead) {
    this.raisesAhead = raisesAhead;
    this.clearToLsn = raisesAhead ? endLsn : superblocks.limit();
    this.superblocks = superblocks;
    this.status = status;
    this.scheduler = scheduler;
    this.room = new Signal(scheduler);
    this.stalls = new Stalls(status.file());
    this.capacity = superblocks.current().capacity();
    this.usable = usableOf(capacity);
    this.startLsn = endLsn;
    this.timeoutNanos = timeoutNanos;
    this.headLsn = superblocks.current().headLsn();
    cells.set(TAIL, endLsn);
    status.whenStopped(
        () -> {
          cells.updateAndGet(TAIL, tail -> tail | STOPPED);
          room.wakeAll();
        });
  }

  /** Returns how much of a ring of this size writers may fill. */
  public static long usableOf(long capacity) {
    return capacity - maxLimitStep(capacity) - 4 * LimitWord.GRAIN;
  }

  private static long maxLimitStep(long capacity) {
    return Math.min(capacity / 16, MAX_LIMIT_STEP);
  }

  /**
   * Reserves space. On return the lane shows a lower bound of what its owner is about to store, and
   * the owner must clear that.
   *
   * @param creditChange positive to prepay that much too; negative if this frame was prepaid, and
   *     that much credit ends with it
   * @param begun whether the frame's transaction has one already
   * @param storesFromLsn the oldest staged frame that will be stored with it, or {@link Lane#NONE}
   * @return the LSN
   */
  long reserve(Lane lane, int size, long creditChange, boolean begun, long storesFromLsn)
      throws IOException {
    long share = shareFor(begun, creditChange);
    long waitedNanos = 0;
    while (true) {
      // Credit grows before the tail moves and shrinks after, so whoever moves it next sees enough.
      if (creditChange > 0) {
        cells.addAndGet(CREDIT, creditChange);
      }
      long lsn = cells.get(TAIL);
      while (lsn >= 0 && lsn + size <= clearToLsn && fits(lsn + size, creditChange < 0, share)) {
        lane.writingFromRelease(Math.min(lsn, storesFromLsn));
        long seen = cells.compareAndExchange(TAIL, lsn, lsn + size);
        if (seen == lsn) {
          if (creditChange < 0) {
            cells.addAndGet(CREDIT, creditChange);
          }
          return lsn;
        }
        lsn = seen;
      }
      // A writer that waits holds nothing.
      lane.writingFromRelease(Lane.NONE);
      if (creditChange > 0) {
        cells.addAndGet(CREDIT, -creditChange);
      }
      // Others may take the room that this writer waited for, so its timeout covers all its tries.
      long sinceNanos = scheduler.nanoTime() - waitedNanos;
      makeRoom(size, creditChange, share, sinceNanos);
      waitedNanos = scheduler.nanoTime() - sinceNanos;
    }
  }

  /**
   * Returns how far a frame may fill the ring. Credit stays out of the headroom, as a crash needs.
   */
  public long shareFor(boolean begun, long creditChange) {
    return begun && creditChange == 0 ? usable + (capacity - usable) / 2 : usable;
  }

  private boolean fits(long endLsn, boolean prepaid, long share) {
    return prepaid
        ? LimitWord.roundUp(endLsn) <= headLsn + capacity
        : endLsn + credit() <= headLsn + share;
  }

  private void makeRoom(int size, long creditChange, long share, long sinceNanos)
      throws IOException {
    status.checkRunning();
    long endLsn = tail() + size;
    if (!hasRoom(endLsn, creditChange, share)) {
      long startNanos = scheduler.nanoTime();
      StallEvent event = stalls.begin(size);
      try {
        endLsn = awaitRoom(size, creditChange, share, sinceNanos);
      } finally {
        stalls.end(event, scheduler.nanoTime() - startNanos);
      }
    }
    if (endLsn > clearToLsn) {
      long nextLsn = nextLimit(endLsn);
      if (endLsn > superblocks.limit()) {
        superblocks.raiseLimit(endLsn, nextLsn);
      }
      // Writers may race here, but the limit only grows, so any of their values will do.
      long limit = superblocks.limit();
      clearToLsn = raisesAhead ? Math.min(limit, (endLsn + nextLsn) / 2) : limit;
      onGrowth.run();
    }
  }

  /**
   * Raises the limit if over a quarter of a step is used, so that no writer has to wait for that.
   */
  public void raiseLimitAhead() throws IOException {
    long endLsn = tail();
    long nextLsn = nextLimit(endLsn);
    long wantedLsn = nextLsn - (nextLsn - endLsn) / 4;
    boolean stepIsFull = endLsn - startLsn >= maxLimitStep(capacity);
    if (stepIsFull && wantedLsn > superblocks.limit()) {
      superblocks.raiseLimit(wantedLsn, nextLsn);
    }
  }

  private boolean hasRoom(long endLsn, long creditChange, long share) {
    return fits(endLsn + Math.max(creditChange, 0), creditChange < 0, share);
  }

  /** Returns where the frame would end, once it fits. */
  private long awaitRoom(int size, long creditChange, long share, long sinceNanos)
      throws IOException {
    while (true) {
      status.checkRunning();
      long endLsn = tail() + size;
      long head = headLsn;
      if (hasRoom(endLsn, creditChange, share)) {
        return endLsn;
      }
      long remaining = timeoutNanos - (scheduler.nanoTime() - sinceNanos);
      shortage.set(true);
      onGrowth.run();
      if (remaining <= 0) {
        throw full(size);
      }
      room.enter();
      try {
        if (head == headLsn) {
          // Credit that is given back makes room too, and sends no signal.
          scheduler.parkUninterruptibly(Math.min(remaining, RECHECK_NANOS));
        }
      } finally {
        room.leave();
      }
    }
  }

  /**
   * A crash wastes the space up to the limit. So the step starts small and grows with what this run
   * has written, and it shrinks again as the ring fills, lest repeated crashes eat the credit.
   */
  private long nextLimit(long endLsn) {
    long boundLsn = headLsn + capacity;
    long slack = Math.max(0, boundLsn - credit() - endLsn);
    long step = Math.min(maxLimitStep(capacity), Math.min(endLsn - startLsn, slack / 4));
    return Math.min(LimitWord.roundUp(endLsn + step), boundLsn & -LimitWord.GRAIN);
  }

  private LogFullException full(int size) {
    Throwable cause = obstacle;
    String advice =
        cause != null
            ? "the archive cannot be written: " + cause
            : superblocks.current().archive().exists()
                ? "the archive is not keeping up"
                : "take a checkpoint, and end any old open transaction";
    String problem =
        "the log is full: no room for %d bytes after %d ms, with %d of %d free from LSN %d; %s"
            .formatted(size, timeoutNanos / 1_000_000, free(), capacity, headLsn, advice);
    return new LogFullException(status.file(), problem, cause);
  }

  /** Lets writers reuse the ring below the head that the superblock now holds. */
  public void headMoved() {
    shortage.set(false);
    headLsn = superblocks.current().headLsn();
    room.wakeAll();
  }

  /** Sets aside room for a transaction that recovery found unfinished. */
  public void addCredit(long bytes) {
    cells.addAndGet(CREDIT, bytes);
  }

  /** Sets what to run, without blocking, as the log grows by a step and while writers wait. */
  public void onGrowth(Runnable action) {
    onGrowth = action;
  }

  /** Records why space is not being freed, for the writers that give up; null when it is again. */
  public void obstacle(@Nullable Throwable cause) {
    obstacle = cause;
  }

  /** Returns the waits for room. */
  public Stalls stalls() {
    return stalls;
  }

  /** Returns the next LSN. */
  public long tail() {
    return cells.get(TAIL) & ~STOPPED;
  }

  /** Returns the bytes that are prepaid. */
  public long credit() {
    return cells.get(CREDIT);
  }

  /** Returns the bytes that writers may fill in all. */
  public long usable() {
    return usable;
  }

  /** Returns the bytes that can be reserved at once. */
  public long free() {
    return Math.max(0, headLsn + usable - tail() - credit());
  }

  /** Tells whether a writer has found no room since the last call, or since the head last moved. */
  public boolean takeShortage() {
    return shortage.getAndSet(false);
  }
}
