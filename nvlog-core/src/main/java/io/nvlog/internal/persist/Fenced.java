package io.nvlog.internal.persist;

import io.nvlog.error.LogFailedException;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.ring.Lane;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;

/**
 * Persistent memory: a commit is a copy past the CPU's caches and one fence, and waits for nobody.
 *
 * <p>A fence is most of the cost. So a transaction <em>stages</em> its frames in its lane, and
 * stores them all under the fence of its commit. Whoever needs a staged frame sooner, such as a
 * flush or a reader, stores it for the owner.
 *
 * <p>Emulated PMEM runs this code on the page cache, and takes its rule for holes from {@link
 * WriteBack}.
 */
final class Fenced extends Persistence {
  /** Each commit is durable by itself, so a hole says nothing about the frames after it. */
  static final AtHole AT_HOLE = AtHole.STEP_OVER;

  /** Beyond this, a second checksum outlasts the fence that should hide it. */
  private static final int HIDDEN_CHECKSUM_LENGTH = 1 << 10;

  private final boolean commitsInOrder;

  /** Held while storing other transactions' frames, and guards the copy of them. */
  private final Lock helpLock;

  private final byte[] stagedCopy = new byte[Lane.MAX_STAGED_LENGTH];
  private final AtomicLong helpFences = new AtomicLong();

  Fenced(Parts parts, AtHole atHole) {
    super(parts);
    this.commitsInOrder = atHole.stops();
    this.helpLock = scheduler.newLock();
  }

  @Override
  public void put(Lane lane, long lsn, byte[] frames, int at, int size, boolean mayStage)
      throws IOException {
    if (mayStage && at + size <= Lane.MAX_STAGED_LENGTH && lane.isStanding()) {
      lane.stage(lsn, at + size);
      return;
    }
    // What lies below the written mark was stored for us, and its space may be in use again.
    if (at == 0 || (lsn - at == lane.stagedFrom() && watermarks.written() <= lsn - at)) {
      ring.store(lsn - at, frames, 0, at + size); // no other writer came between these frames
    } else {
      ring.storeFrames(frames, at + size, watermarks.written(), Lane.NONE);
    }
    ring.fence();
    lane.fenced();
  }

  @Override
  public void awaitDurable(long lsn) throws IOException {
    if (commitsInOrder) {
      awaitWritten(lsn);
    }
  }

  @Override
  public long advanceWritten() throws IOException {
    if (watermarks.written() < watermarks.end()) {
      long filledLsn = watermarks.filled();
      if (lanes.lowestStaged() < filledLsn) {
        storeStagedBelow(filledLsn);
      }
      watermarks.raiseWritten(filledLsn);
    }
    return watermarks.written();
  }

  /** The owners may store the same bytes at the same time, which is harmless. */
  private void storeStagedBelow(long boundLsn) throws LogFailedException {
    helpLock.lock();
    try {
      status.checkNotFailed();
      if (watermarks.written() < boundLsn) {
        storeAndFence(boundLsn);
      }
    } finally {
      helpLock.unlock();
    }
  }

  private void storeAndFence(long boundLsn) throws LogFailedException {
    try {
      for (Lane lane : lanes.standing()) {
        if (lane.stagedFrom() < boundLsn) {
          ring.storeFrames(stagedCopy, lane.copyStaged(stagedCopy), watermarks.written(), boundLsn);
        }
      }
      ring.fence();
    } catch (IOException | InternalError e) {
      throw status.fail(e);
    }
    helpFences.incrementAndGet();
  }

  /** Also waits for whoever is storing another's frames, who would otherwise be late by a lap. */
  @Override
  @SuppressWarnings("LockNotBeforeTry") // taken only to wait for its holder
  public void awaitNoWriterBelow(long lsn) {
    super.awaitNoWriterBelow(lsn);
    helpLock.lock();
    helpLock.unlock();
  }

  @Override
  public int hiddenChecksumLength() {
    return HIDDEN_CHECKSUM_LENGTH;
  }

  @Override
  public long fences() {
    return lanes.counts().fences() + helpFences.get();
  }
}
