package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.format.TimeMarks.Mark;
import io.nvlog.internal.monitor.ArchiveEvent;
import io.nvlog.internal.monitor.CheckpointEvent;
import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.recovery.LogBytes;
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
 * Moves the start and the head of a log, by checkpoints, trimming and archiving, one at a time.
 * Writers never wait for its lock.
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
  private final Retention retention;
  private final Timekeeper timekeeper;
  private final BackgroundErrors errors;
  private final Lock lock;

  /** The open transaction that keeps the checkpoint from freeing all it could, or {@code NONE}. */
  private volatile long heldBackByLsn;

  private volatile Runnable onCheckpoint = () -> {};

  Truncation(RunningLog log) {
    this.superblocks = log.opened.superblocks();
    this.ring = log.opened.ring();
    this.archive = log.opened.archive();
    this.bytes = log.opened.bytes();
    this.status = log.status;
    this.watermarks = log.watermarks;
    this.lanes = log.lanes;
    this.persistence = log.persistence;
    this.backpressure = log.backpressure;
    this.retention = log.retention;
    this.timekeeper = log.timekeeper;
    this.errors = log.backgroundErrors;
    this.lock = log.host.scheduler().newLock();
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
    long floorLsn = superblocks.current().checkpoint().retainedLsn();
    long retainedLsn = oldestNeeded(lsn, endLsn, pinnedLsn, floorLsn);

    Checkpoint checkpoint = new Checkpoint(lsn, retainedLsn, state);
    LogStart start = nextStartOrSame(checkpoint);
    letGo(start, block -> block.withCheckpoint(checkpoint).withStable(endLsn));
    heldBackByLsn = pinnedLsn < lsn ? pinnedLsn : Lane.NONE;
    onCheckpoint.run();
    if (event != null) {
      event.finish(lsn, retainedLsn);
    }
    if (archive != null) {
      try {
        archive.deleteBelow(start.frameLsn());
      } catch (IOException e) {
        // The checkpoint stands, and the next one tries again.
        errors.note(e);
        Messages.log(Level.WARNING, archive.folder(), "cannot delete old segments", e);
      }
    }
  }

  /** Frees what was kept for a reader that has moved on, and trims a kept archive. */
  void moveStart() throws IOException {
    whileStill(
        () -> {
          LogStart start = nextStart(superblocks.current().checkpoint());
          if (!start.equals(superblocks.current().start())) {
            letGo(start, UnaryOperator.identity());
          }
          if (archive != null) {
            archive.deleteBelow(start.frameLsn());
          }
        });
  }

  /** Runs an action on a running log, whose start and head do not move meanwhile. */
  void whileStill(IoAction action) throws IOException {
    lock.lock();
    try {
      status.checkRunning();
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /** Keeps all that the log has, for a holder such as "a backup". */
  Hold hold(String holder) {
    lock.lock();
    try {
      return retention.hold(holder);
    } finally {
      lock.unlock();
    }
  }

  /** A new start is worked out from old frames, and a checkpoint must not depend on those. */
  private LogStart nextStartOrSame(Checkpoint checkpoint) {
    try {
      return nextStart(checkpoint);
    } catch (IOException e) {
      errors.note(e);
      Messages.log(Level.WARNING, status.file(), "the checkpoint frees nothing for now", e);
      return superblocks.current().start();
    }
  }

  /** Returns the newest start that leaves everyone what they want, given a checkpoint. */
  private LogStart nextStart(Checkpoint checkpoint) throws IOException {
    LogStart old = bytes.start();
    long position = retention.wantedPosition(checkpoint.lsn());
    if (position == checkpoint.lsn()) {
      return new LogStart(position, checkpoint.retainedLsn());
    }
    if (position <= old.position()) {
      return superblocks.current().start();
    }
    // The next time mark knows what the commits after it need, which keeps the scan short.
    Mark next =
        timekeeper
            .marks()
            .atOrAfter(position)
            .filter(mark -> mark.lsn() < checkpoint.lsn())
            .orElse(new Mark(checkpoint.lsn(), 0, checkpoint.retainedLsn()));
    long laterNeedLsn = Math.min(checkpoint.retainedLsn(), next.frameLsn());
    return new LogStart(position, oldestNeeded(position, next.lsn(), laterNeedLsn, old.frameLsn()));
  }

  /**
   * Returns the first frame of the oldest transaction that commits at or after an LSN.
   *
   * @param beforeLsn where to stop looking
   * @param laterNeedLsn the oldest frame that the commits from there on can need
   * @param floorLsn a frame below which nothing is needed
   */
  private long oldestNeeded(long lsn, long beforeLsn, long laterNeedLsn, long floorLsn)
      throws IOException {
    long boundLsn = watermarks.stable();
    try (FrameCursor cursor = bytes.cursor()) {
      long at = cursor.frameAtOrAfter(lsn, floorLsn, boundLsn);
      long neededLsn = Math.min(at, laterNeedLsn);
      for (; at < beforeLsn && neededLsn > floorLsn; at = cursor.endLsn()) {
        cursor.skim(at, boundLsn);
        if (cursor.type() == FrameType.COMMIT) {
          neededLsn = Math.min(neededLsn, cursor.transactionId());
        }
      }
      return Math.max(neededLsn, floorLsn);
    }
  }

  private void letGo(LogStart start, UnaryOperator<Superblock> change) throws IOException {
    Superblock old = superblocks.current();
    // A kept archive has to get every frame, so there only archiving moves the head.
    moveHead(
        old.archive().keep() ? 0 : start.frameLsn(), block -> change.apply(block).withStart(start));
    retention.startMoved();
    retention.reconsider(); // a reader may have moved on since the start was chosen
    superblocks
        .current()
        .subscriptions()
        .forEach(
            (name, position) -> {
              if (position >= old.start().position() && position < start.position()) {
                String news =
                    "the subscription \"" + name + "\" is too far behind, and is invalidated";
                Messages.log(Level.WARNING, status.file(), news, null);
              }
            });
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
      superblocks.update(old -> old.withStable(boundLsn));
    }
    ArchiveEvent event = Events.archive(status.file());
    long toLsn;
    try (FrameCursor cursor = bytes.cursor()) {
      Jumps jumps = superblocks.current().jumps();
      long targetLsn =
          jumps.stopAfterFirst(fromLsn, Math.min(fromLsn + MAX_SEGMENT_LENGTH, boundLsn));
      toLsn = cursor.frameAtOrAfter(targetLsn, fromLsn, boundLsn);
      Superblock block = superblocks.current();
      // What a kept archive holds below the checkpoint, its user may have deleted.
      long neededLsn =
          block.archive().keep() ? block.checkpoint().retainedLsn() : block.start().frameLsn();
      requireNonNull(archive)
          .add(ring, fromLsn, fromLsn + jumps.distance(fromLsn, toLsn), neededLsn);
    } catch (IOException e) {
      backpressure.obstacle(e);
      throw e;
    }
    if (event != null) {
      event.finish(fromLsn, toLsn);
    }
    backpressure.obstacle(null);
    moveHead(toLsn, UnaryOperator.identity());
    retention.reconsider();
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
      timekeeper.mark();
      superblocks.update(block -> timekeeper.addTo(block.closedAt(endLsn)));
      while (superblocks.current().archive().keep() && superblocks.current().headLsn() < endLsn) {
        archiveSegment(endLsn);
      }
    } finally {
      lock.unlock();
    }
  }
}
