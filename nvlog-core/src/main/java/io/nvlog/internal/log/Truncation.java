package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.monitor.ArchiveEvent;
import io.nvlog.internal.monitor.CheckpointEvent;
import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.persist.Parts;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.recovery.LogBytes;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Backpressure;
import io.nvlog.internal.ring.Lane;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.ring.Watermarks;
import io.nvlog.internal.store.Archive;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves the head, by checkpoints and by archiving, one at a time. Writers never wait for its lock.
 */
final class Truncation {
  private static final long MAX_SEGMENT_LENGTH = 64L << 20;

  private final Superblocks superblocks;
  private final Ring ring;
  private final @Nullable Archive archive;
  private final LogBytes bytes;
  private final Status status;
  private final Watermarks watermarks;
  private final Lanes lanes;
  private final Persistence persistence;
  private final Backpressure backpressure;
  private final Lock lock;

  /** The open transaction that keeps the checkpoint from freeing all it could, or {@code NONE}. */
  private volatile long heldBackByLsn;

  private volatile Runnable onCheckpoint = () -> {};

  Truncation(OpenedLog log, Parts parts, Persistence persistence, Backpressure backpressure) {
    this.superblocks = log.superblocks();
    this.ring = log.ring();
    this.archive = log.archive();
    this.bytes = log.bytes();
    this.status = log.status();
    this.watermarks = parts.watermarks();
    this.lanes = parts.lanes();
    this.persistence = persistence;
    this.backpressure = backpressure;
    this.lock = parts.host().scheduler().newLock();
    Checkpoint checkpoint = superblocks.current().checkpoint();
    this.heldBackByLsn = checkpoint.retainedLsn() < checkpoint.lsn() ? 0 : Lane.NONE;
  }

  /** Sets what to run, without blocking, after each checkpoint. */
  void onCheckpoint(Runnable action) {
    onCheckpoint = action;
  }

  /** Tells whether the checkpoint would free more if a transaction ended, or has ended since. */
  boolean isHeldBack() {
    return heldBackByLsn != Lane.NONE;
  }

  /** Takes a checkpoint at an LSN that is not beyond the end; see {@link io.nvlog.NvLog}. */
  void checkpoint(long lsn, byte @Nullable [] state) throws IOException {
    lock.lock();
    try {
      status.checkRunning();
      Checkpoint old = superblocks.current().checkpoint();
      if (state != null && lsn < old.lsn()) {
        throw new IllegalArgumentException(
            "the checkpoint is at LSN " + old.lsn() + " already, and cannot go back to " + lsn);
      }
      if (state != null || lsn > old.lsn()) {
        store(lsn, state == null ? new byte[0] : state);
      } else if (canReclaim()) {
        store(old.lsn(), old.state());
      }
    } finally {
      lock.unlock();
    }
  }

  /** Frees what the checkpoint had to keep for a transaction that has ended since. */
  void reclaim() throws IOException {
    if (canReclaim()) {
      checkpoint(0, null);
    }
  }

  private boolean canReclaim() {
    return isHeldBack() && lanes.lowestPinned() > heldBackByLsn;
  }

  private void store(long lsn, byte[] state) throws IOException {
    CheckpointEvent event = Events.checkpoint(status.file());
    // A transaction that began below lsn has to be kept whole if it is open or commits later. With
    // the pins read before the end, it either shows a pin, or has its commit frame below endLsn.
    // Both reads come before any wait, so that there is little to scan however fast writers are.
    long pinnedLsn = lanes.lowestPinned();
    long endLsn = watermarks.end();
    persistence.awaitStable(endLsn);
    long retainedLsn = oldestNeeded(lsn, pinnedLsn, endLsn);

    boolean keep = superblocks.current().archive().keep();
    Checkpoint checkpoint = new Checkpoint(lsn, retainedLsn, state);
    // A kept archive has to get every frame, so there only archiving moves the head.
    moveHead(keep ? 0 : retainedLsn, block -> block.withCheckpoint(checkpoint).withStable(endLsn));
    heldBackByLsn = pinnedLsn < lsn ? pinnedLsn : Lane.NONE;
    onCheckpoint.run();
    if (event != null) {
      event.finish(lsn, retainedLsn);
    }
    if (archive != null && !keep) {
      try {
        archive.deleteBelow(retainedLsn);
      } catch (IOException e) {
        // The checkpoint stands, and the next one tries again.
        Messages.log(Level.WARNING, archive.folder(), "cannot delete old segments", e);
      }
    }
  }

  /** Returns the first frame of the oldest transaction that is open, or commits at or after lsn. */
  private long oldestNeeded(long lsn, long pinnedLsn, long endLsn) throws IOException {
    long floorLsn = superblocks.current().checkpoint().retainedLsn();
    try (FrameCursor cursor = bytes.cursor()) {
      long at = cursor.frameAtOrAfter(lsn, floorLsn, endLsn);
      long neededLsn = Math.min(at, pinnedLsn);
      for (; at < endLsn && neededLsn > floorLsn; at = cursor.endLsn()) {
        cursor.skim(at, endLsn);
        if (cursor.type() == FrameType.COMMIT) {
          neededLsn = Math.min(neededLsn, cursor.transactionId());
        }
      }
      return Math.max(neededLsn, floorLsn);
    }
  }

  /** Archives until the head is at a frame boundary that is not beyond the end. */
  void archiveUpTo(long lsn) throws IOException {
    for (boolean done = false; !done; ) {
      lock.lock(); // let go between segments, so that a checkpoint waits for one at most
      try {
        status.checkRunning();
        archiveSegment(lsn);
        done = superblocks.current().headLsn() >= lsn; // under the lock, writers know of it too
      } finally {
        lock.unlock();
      }
    }
  }

  private void archiveSegment(long boundLsn) throws IOException {
    long fromLsn = superblocks.current().headLsn();
    if (fromLsn >= boundLsn) {
      return;
    }
    persistence.awaitStable(boundLsn);
    if (superblocks.current().stableLsn() < boundLsn) {
      superblocks.update(block -> block.withStable(boundLsn));
    }
    ArchiveEvent event = Events.archive(status.file());
    long toLsn;
    try (FrameCursor cursor = bytes.cursor()) {
      Jumps jumps = superblocks.current().jumps();
      long targetLsn =
          jumps.stopAfterFirst(fromLsn, Math.min(fromLsn + MAX_SEGMENT_LENGTH, boundLsn));
      toLsn = cursor.frameAtOrAfter(targetLsn, fromLsn, boundLsn);
      requireNonNull(archive).add(ring, fromLsn, fromLsn + jumps.distance(fromLsn, toLsn));
    } catch (IOException e) {
      backpressure.obstacle(e);
      throw e;
    }
    if (event != null) {
      event.finish(fromLsn, toLsn);
    }
    backpressure.obstacle(null);
    moveHead(toLsn, block -> block);
  }

  private void moveHead(long headLsn, UnaryOperator<Superblock> change) throws IOException {
    persistence.awaitNoWriterBelow(headLsn);
    superblocks.update(block -> change.apply(block).withHead(headLsn));
    backpressure.headMoved();
  }

  /** Marks a stopped log as closed, and completes its kept archive. No later change gets in. */
  void finish() throws IOException {
    lock.lock();
    try {
      long endLsn = watermarks.end();
      persistence.awaitStable(endLsn);
      superblocks.update(block -> block.closedAt(endLsn));
      while (superblocks.current().archive().keep() && superblocks.current().headLsn() < endLsn) {
        archiveSegment(endLsn);
      }
    } finally {
      lock.unlock();
    }
  }
}
