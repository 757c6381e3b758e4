package io.nvlog.internal.ring;

import io.nvlog.Medium;
import io.nvlog.error.LogFailedException;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;

/**
 * How far the log is whole. Writers finish in any order and tell nobody, so whoever needs to know
 * works it out from the lanes, and persists other transactions' staged frames on the way.
 */
public final class Horizon {
  private final Ring ring;
  private final Space space;
  private final Lanes lanes;
  private final Status status;
  private final Scheduler scheduler;
  private final Lock lock;
  private final GroupSync group;
  private final Signal readers;
  private final boolean fenceIsStable;
  private final boolean commitsSync;

  /** Guarded by the lock. */
  private final byte[] stagedCopy = new byte[Appender.MAX_STAGED_LENGTH];

  private final AtomicLong fences = new AtomicLong();
  private final AtomicLong syncs = new AtomicLong();

  private volatile long written;
  private volatile long synced;

  /** Starts with everything below the tail on stable storage. */
  public Horizon(Ring ring, Space space, Lanes lanes, Status status, Scheduler scheduler) {
    this.ring = ring;
    this.space = space;
    this.lanes = lanes;
    this.status = status;
    this.scheduler = scheduler;
    this.lock = scheduler.newLock();
    this.group = new GroupSync(scheduler, new RingSyncer());
    this.readers = new Signal(scheduler);
    this.fenceIsStable = ring.device().medium() == Medium.PMEM;
    this.commitsSync = ring.device().medium() == Medium.FILE;
    this.written = space.tail();
    this.synced = written;
    status.whenStopped(readers::wakeAll);
  }

  /** Returns an LSN below which every frame is stored and fenced. */
  public long written() {
    return written;
  }

  /** Returns an LSN below which every frame is on stable storage. */
  public long synced() {
    return synced;
  }

  /** Returns how many fences have persisted staged frames for their owners. */
  public long fences() {
    return fences.get();
  }

  /** Returns how many syncs have sent frames to a disk. */
  public long syncs() {
    return syncs.get();
  }

  /** Moves {@link #written()} up to the first writer that is still at work, and returns it. */
  public long advance() throws IOException {
    if (written == space.tail()) {
      return written;
    }
    lock.lock();
    try {
      // The tail first: whoever reserved below it has shown a lower bound by now.
      long tail = space.tail();
      long bound = Math.min(tail, lanes.lowestWriting());
      // A writer that fails says so before it clears its bound, so its hole is never passed.
      status.checkNotFailed();
      if (bound > written) {
        persistStaged(bound);
        written = bound;
        if (fenceIsStable) {
          synced = bound;
        }
      }
      return written;
    } finally {
      lock.unlock();
    }
  }

  /**
   * The owners may store the same bytes at the same time, which is harmless. These stores cannot be
   * late by a lap, because the head stays below {@code written}, and that waits for them.
   */
  private void persistStaged(long boundLsn) throws LogFailedException {
    try {
      List<Lane> staged = lanes.stagedBelow(boundLsn);
      if (!staged.isEmpty()) {
        for (Lane lane : staged) {
          ring.storeFrames(stagedCopy, lane.copyStaged(stagedCopy), written, boundLsn);
        }
        ring.fence();
        fences.incrementAndGet();
      }
    } catch (IOException | InternalError e) {
      throw status.fail(e);
    }
  }

  /** Waits until {@link #written()} reaches an LSN, which is not beyond the tail. */
  public void awaitWritten(long lsn) throws IOException {
    for (int attempt = 0; written < lsn && advance() < lsn; attempt++) {
      scheduler.backOff(attempt);
    }
  }

  /** Waits until {@link #synced()} reaches an LSN, which is not beyond the tail. */
  public void awaitSynced(long lsn) throws IOException {
    if (synced < lsn) {
      awaitSynced(lsn, new GroupSync.Waiter());
    }
  }

  void awaitSynced(long lsn, GroupSync.Waiter waiter) throws IOException {
    if (!fenceIsStable) {
      group.await(lsn, waiter);
      return;
    }
    for (int attempt = 0; synced < lsn; attempt++) {
      if (advance() < lsn) {
        scheduler.backOff(attempt);
      }
    }
  }

  /**
   * Waits until no thread can be storing below an LSN. That is more than {@link #awaitWritten}: an
   * owner may still be copying staged frames that another thread has persisted already.
   */
  @SuppressWarnings("LockNotBeforeTry") // taken only to wait for its holder
  public void awaitNoWriterBelow(long lsn) {
    for (int attempt = 0; lanes.lowestWriting() < lsn; attempt++) {
      scheduler.backOff(attempt);
    }
    lock.lock(); // held by whoever persists staged frames
    lock.unlock();
  }

  /** Returns an LSN below which every frame is as durable as an acknowledged commit. */
  public long durable() throws IOException {
    return commitsSync ? synced : advance();
  }

  /** Parks until {@link #durable()} may be past an LSN, an interrupt, or for the time given. */
  public void parkUntilDurablePast(long lsn, long nanos, int attempt) {
    readers.enter();
    try {
      if (status.isStopped() || (commitsSync && synced > lsn)) {
        return;
      }
      if (commitsSync || space.tail() <= lsn) {
        scheduler.park(nanos);
      } else {
        // A writer reserved before this thread entered, and so may not see it.
        scheduler.backOff(attempt);
      }
    } finally {
      readers.leave();
    }
  }

  /** Tells waiting readers of a commit that is stored and fenced. */
  void committed() {
    if (!commitsSync) {
      readers.wakeAll();
    }
  }

  private final class RingSyncer implements GroupSync.Syncer {
    @Override
    public long synced() {
      return synced;
    }

    @Override
    public void sync(long targetLsn) throws IOException {
      status.checkNotFailed();
      advance();
      awaitWritten(targetLsn);
      long endLsn = written;
      try {
        ring.sync(synced, endLsn);
      } catch (IOException | RuntimeException | Error e) {
        throw status.fail(e);
      }
      if (ring.device().syncBlocks()) {
        syncs.incrementAndGet();
      }
      synced = endLsn;
      readers.wakeAll();
    }
  }
}
