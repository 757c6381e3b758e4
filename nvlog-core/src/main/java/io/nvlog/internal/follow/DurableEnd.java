package io.nvlog.internal.follow;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.Messages;
import java.io.IOException;
import java.lang.System.Logger.Level;

/**
 * Finds out from outside how far a ring is durable. Not thread-safe.
 *
 * <p>Every recovery keeps an unbroken run of whole frames, provided that it reached the medium. If
 * commits are only in the page cache, to be seen is enough. Otherwise the header, or a later frame,
 * tells how far the writer has synced. The newest frames have no such witness. So after giving the
 * writer time to finish its own sync, this class syncs too, which then has nothing to write.
 */
final class DurableEnd {
  private static final long MIN_PATIENCE_NANOS = 600_000;
  private static final long MAX_PATIENCE_NANOS = 50_000_000;

  /** After so long without a frame, the next one is not worth waiting for. */
  private static final long QUIET_NANOS = 100_000_000;

  private static final long MAX_SCAN_LENGTH = 64L << 20;

  private final WatchedRing ring;
  private final Scheduler scheduler;
  private final Frame layout;
  private final FrameCursor probe;

  /** Where the unbroken run of whole frames ends. */
  private long wholeLsn;

  private long durableLsn;

  private final byte[] stamp = new byte[Long.BYTES];

  /** The frames below this LSN have been waiting for a witness since that time. */
  private long waitingLsn;

  private long waitingSinceNanos;
  private long patienceNanos;

  /** After one failure, a sync may report success for data that is lost. */
  private boolean maySync = true;

  DurableEnd(WatchedRing ring, Scheduler scheduler) throws IOException {
    this.ring = ring;
    this.scheduler = scheduler;
    this.layout = new Frame(ring.block().identity().salt());
    this.probe = new FrameCursor(layout, ring);
  }

  /** Returns a frame boundary below which everything is durable. */
  long advance() throws IOException {
    Superblock block = ring.block();
    durableLsn = Math.max(durableLsn, block.stableLsn());
    wholeLsn = Math.max(wholeLsn, durableLsn);
    scan(block.ringStart() + block.capacity());
    if (durableLsn < wholeLsn) {
      // Read again, since the frames may be those of a writer that has only just started.
      AtHole atHole = ring.block().run().atHole();
      if (atHole.wasUnsynced()) {
        durableLsn = wholeLsn;
      } else if (maySync && atHole != AtHole.CLOSED) {
        makeDurable(atHole == AtHole.STEP_OVER);
      }
    }
    return durableLsn;
  }

  /** It stops at a gap, whose marker is final only once the header's stable LSN has passed it. */
  private void scan(long boundLsn) throws IOException {
    long stopLsn = Math.min(boundLsn, wholeLsn + MAX_SCAN_LENGTH);
    while (wholeLsn < stopLsn
        && probe.tryLoad(wholeLsn, boundLsn)
        && probe.type() != FrameType.GAP) {
      durableLsn = Math.max(durableLsn, probe.stableLsn());
      wholeLsn = probe.endLsn();
    }
  }

  private void makeDurable(boolean isPersistentMemory) {
    long now = scheduler.nanoTime();
    if (waitingLsn <= durableLsn) {
      if (now - waitingSinceNanos > QUIET_NANOS) {
        patienceNanos = 0;
      }
      waitingLsn = wholeLsn;
      waitingSinceNanos = now;
    }
    try {
      if (isPersistentMemory) {
        ring.flush(durableLsn, wholeLsn);
        durableLsn = wholeLsn;
      } else if (now - waitingSinceNanos >= patienceNanos) {
        ring.sync();
        durableLsn = wholeLsn;
        // On a slow disk, a busy writer needs that much longer to bring its next frame.
        long syncNanos = scheduler.nanoTime() - now;
        patienceNanos = Math.clamp(3 * syncNanos, MIN_PATIENCE_NANOS, MAX_PATIENCE_NANOS);
      }
    } catch (IOException e) {
      maySync = false;
      String news = "a follower cannot sync it, and so waits for the writer's background flush";
      Messages.log(Level.WARNING, ring.fileOf(durableLsn), news, e);
    }
  }

  /**
   * Tells, with one load, that all is durable and that nothing has been begun after it. It can be
   * wrong, as when the writer has gone a whole lap further.
   */
  boolean looksQuiet() throws IOException {
    ring.read(wholeLsn, stamp, 0, stamp.length);
    return durableLsn == wholeLsn && !layout.isStamped(stamp, 0, wholeLsn);
  }

  /** Returns how long it is until {@link #advance} will sync, or {@link Long#MAX_VALUE}. */
  long nanosUntilSync() {
    return maySync && waitingLsn > durableLsn
        ? Math.max(MIN_PATIENCE_NANOS / 8, waitingSinceNanos + patienceNanos - scheduler.nanoTime())
        : Long.MAX_VALUE;
  }

  /** Returns where the newest whole frame ends, even if a writer is still at work before it. */
  long newestFrameEndLsn() throws IOException {
    long limitLsn = ring.limit();
    long endLsn = Math.max(advance(), wholeLsn);
    for (long lsn = endLsn; lsn < limitLsn; ) {
      if (probe.tryLoad(lsn, limitLsn) && probe.type() != FrameType.GAP) {
        endLsn = probe.endLsn();
        lsn = endLsn;
      } else {
        lsn += Frame.LINE;
      }
    }
    return endLsn;
  }
}
