package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.internal.archive.Archive;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.ArchiveEvent;
import io.nvlog.internal.monitor.CheckpointEvent;
import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.recovery.LogBytes;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Horizon;
import io.nvlog.internal.ring.Lane;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves the head, by checkpoints and by archiving, one at a time. Writers never wait for its lock.
 */
public final class Truncation {
  private static final long MAX_SEGMENT_LENGTH = 64L << 20;

  private final Superblocks superblocks;
  private final Ring ring;
  private final @Nullable Archive archive;
  private final LogBytes bytes;
  private final Status status;
  private final Space space;
  private final Lanes lanes;
  private final Horizon horizon;
  private final Lock lock;

  /** The open transaction that keeps the checkpoint from freeing all it could, or {@code NONE}. */
  private volatile long heldBackByLsn;

  Truncation(OpenedLog log, Space space, Lanes lanes, Horizon horizon, Scheduler scheduler) {
    this.superblocks = log.superblocks();
    this.ring = log.ring();
    this.archive = log.archive();
    this.bytes = log.bytes();
    this.status = log.status();
    this.space = space;
    this.lanes = lanes;
    this.horizon = horizon;
    this.lock = scheduler.newLock();
    Checkpoint checkpoint = superblocks.current().checkpoint();
    this.heldBackByLsn = checkpoint.retainedLsn() < checkpoint.lsn() ? 0 : Lane.NONE;
  }

  /** Takes a checkpoint at an LSN that is not beyond the tail; see {@link io.nvlog.NvLog}. */
  public void checkpoint(long lsn, byte @Nullable [] state) throws IOException {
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
    return heldBackByLsn != Lane.NONE && lanes.lowestPinned() > heldBackByLsn;
  }

  private void store(long lsn, byte[] state) throws IOException {
    CheckpointEvent event = Events.checkpoint(status.file());
    // In this order, a transaction that began below lsn shows a pin, or its end is below endLsn.
    // Both come before any wait, so that there is little to scan however fast the writers are.
    long pinnedLsn = lanes.lowestPinned();
    long endLsn = space.tail();
    horizon.awaitSynced(endLsn);
    long retainedLsn = oldestNeeded(lsn, pinnedLsn, endLsn);

    boolean keep = superblocks.current().archive().keep();
    Checkpoint checkpoint = new Checkpoint(lsn, retainedLsn, state);
    // A kept archive has to get every frame, so there only archiving moves the head.
    moveHead(keep ? 0 : retainedLsn, block -> block.withCheckpoint(checkpoint).withHorizon(endLsn));
    heldBackByLsn = pinnedLsn < lsn ? pinnedLsn : Lane.NONE;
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

  private long oldestNeeded(long lsn, long pinnedLsn, long endLsn) throws IOException {
    long floorLsn = superblocks.current().checkpoint().retainedLsn();
    try (FrameCursor cursor = bytes.cursor()) {
      long at = cursor.boundaryAtOrAfter(lsn, floorLsn, endLsn);
      long neededLsn = Math.min(at, pinnedLsn);
      for (; at < endLsn && neededLsn > floorLsn; at = cursor.endLsn()) {
        cursor.load(at, endLsn);
        if (cursor.type() == FrameType.COMMIT) {
          neededLsn = Math.min(neededLsn, cursor.transactionId());
        }
      }
      return Math.max(neededLsn, floorLsn);
    }
  }

  /** Archives until the head is at a frame boundary that is not beyond the tail. */
  public void archiveUpTo(long lsn) throws IOException {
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
    horizon.awaitSynced(boundLsn);
    if (superblocks.current().horizonLsn() < boundLsn) {
      superblocks.update(block -> block.withHorizon(boundLsn));
    }
    ArchiveEvent event = Events.archive(status.file());
    long toLsn;
    try (FrameCursor cursor = bytes.cursor()) {
      long targetLsn = Math.min(fromLsn + MAX_SEGMENT_LENGTH, boundLsn);
      toLsn = cursor.boundaryAtOrAfter(targetLsn, fromLsn, boundLsn);
      requireNonNull(archive).add(ring, fromLsn, toLsn);
    } catch (IOException e) {
      space.obstacle(e);
      throw e;
    }
    if (event != null) {
      event.finish(fromLsn, toLsn);
    }
    space.obstacle(null);
    moveHead(toLsn, block -> block);
  }

  private void moveHead(long headLsn, UnaryOperator<Superblock> change) throws IOException {
    horizon.awaitNoWriterBelow(headLsn);
    superblocks.update(block -> change.apply(block).withHead(headLsn));
    space.headMoved();
  }

  /** Marks a stopped log as closed, and completes its kept archive. No later change gets in. */
  void finish() throws IOException {
    lock.lock();
    try {
      long endLsn = space.tail();
      horizon.awaitSynced(endLsn);
      superblocks.update(block -> block.closedAt(endLsn));
      while (superblocks.current().archive().keep() && superblocks.current().headLsn() < endLsn) {
        archiveSegment(endLsn);
      }
    } finally {
      lock.unlock();
    }
  }
}
