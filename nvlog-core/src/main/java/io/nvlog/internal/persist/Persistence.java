package io.nvlog.internal.persist;

import io.nvlog.Medium;
import io.nvlog.error.LogFailedException;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.ring.FrameSink;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Watermarks;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;

/**
 * How one kind of medium takes frames and makes them durable. A commit is {@link #put} and then
 * {@link #awaitDurable}. <em>Durable</em> means as safe as an acknowledged commit on this medium,
 * which may be less than <em>stable</em>, that is, safe from a power loss.
 *
 * <p>Every wait is for all that lies below an LSN, which must not be beyond the end of the log.
 */
public abstract sealed class Persistence implements FrameSink
    permits Fenced, GroupCommit, WriteBack {
  final Ring ring;
  final Lanes lanes;
  final Watermarks watermarks;
  final Status status;
  final Scheduler scheduler;

  final SyncTimes syncTimes = new SyncTimes();

  private final Lock syncLock;
  private final AtomicLong syncs = new AtomicLong();

  Persistence(Parts parts) {
    this.ring = parts.ring();
    this.lanes = parts.lanes();
    this.watermarks = parts.watermarks();
    this.status = parts.status();
    this.scheduler = parts.host().scheduler();
    this.syncLock = scheduler.newLock();
  }

  /** Returns the rule for holes that a writer on a medium records, for the recovery after it. */
  public static AtHole atHole(Medium medium, long bootId) {
    return switch (medium) {
      case PMEM -> Fenced.AT_HOLE;
      case FILE, AUTO -> GroupCommit.AT_HOLE;
      case PAGE_CACHE, EMULATED_PMEM -> WriteBack.atHole(bootId);
    };
  }

  /** Returns the case for the ring's medium. It acknowledges nothing that the rule would drop. */
  public static Persistence of(Parts parts, AtHole atHole) {
    return switch (parts.ring().device().medium()) {
      case PMEM, EMULATED_PMEM -> new Fenced(parts, atHole);
      case FILE, AUTO -> new GroupCommit(parts);
      case PAGE_CACHE -> new WriteBack(parts, atHole);
    };
  }

  /** Waits until a recovery would keep a frame that has been put, and that starts below an LSN. */
  public abstract void awaitDurable(long lsn) throws IOException;

  /** Moves the written mark up to the first writer that is still at work, and returns it. */
  public abstract long advanceWritten() throws IOException;

  /** Returns an LSN below which every frame is durable and can be read. It waits for no writer. */
  public long advanceDurable() throws IOException {
    return advanceWritten();
  }

  /** Returns what {@link #advanceDurable} has found so far. */
  public long durable() {
    return watermarks.written();
  }

  /** Tells whether {@link #awaitDurable} can wait for a disk. */
  public boolean commitsWaitForDisk() {
    return false;
  }

  /** Returns the longest payload for which a commit's wait hides a second checksum, or -1. */
  public int hiddenChecksumLength() {
    return -1;
  }

  /** Waits until every frame below an LSN can be read from the ring. */
  public final void awaitWritten(long lsn) throws IOException {
    for (int attempt = 0; watermarks.written() < lsn && advanceWritten() < lsn; attempt++) {
      checkGivenOut(lsn);
      scheduler.backOff(attempt);
    }
  }

  /** Refuses a wait that would never end. */
  final void checkGivenOut(long belowLsn) {
    if (belowLsn > watermarks.end()) {
      throw new IllegalArgumentException("LSN " + (belowLsn - 1) + " has not been given out");
    }
  }

  /** Waits until every frame below an LSN is on stable storage. */
  public void awaitStable(long lsn) throws IOException {
    if (watermarks.stable() >= lsn) {
      return;
    }
    long startNanos = scheduler.nanoTime();
    awaitWritten(lsn);
    syncLock.lock();
    try {
      if (watermarks.stable() < lsn) {
        sync(advanceWritten());
      }
    } finally {
      syncLock.unlock();
    }
    syncTimes.add(ring.device().syncBlocks() ? scheduler.nanoTime() - startNanos : 0);
  }

  /** Makes the log stable up to an LSN that is written. Callers take turns. A failure stops it. */
  final void sync(long toLsn) throws LogFailedException {
    status.checkNotFailed(); // after a failed sync, the next may report success for lost data
    long fromLsn = watermarks.stable();
    try {
      ring.sync(fromLsn, toLsn);
    } catch (IOException | RuntimeException | Error e) {
      throw status.fail(e);
    }
    watermarks.raiseStable(toLsn);
    if (ring.device().syncBlocks()) {
      syncs.incrementAndGet();
    }
  }

  /** Waits until no thread can be storing below an LSN, so that the space there can be given up. */
  public void awaitNoWriterBelow(long lsn) {
    for (int attempt = 0; lanes.lowestWriting() < lsn; attempt++) {
      scheduler.backOff(attempt);
    }
  }

  /** Returns how many store fences have persisted frames. */
  public long fences() {
    return 0;
  }

  /** Returns how many syncs have sent frames to a disk. */
  public final long syncs() {
    return syncs.get();
  }

  /** Returns how long those syncs took. */
  public final SyncTimes syncTimes() {
    return syncTimes;
  }

  /** Ends any background job of a log that has stopped. Every wait still works. */
  public void stop() {}
}
