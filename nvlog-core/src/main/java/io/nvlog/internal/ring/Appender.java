package io.nvlog.internal.ring;

import io.nvlog.Medium;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock.AtHole;
import java.io.IOException;

/** The append path: checksum, reserve, store, fence. It takes no lock and allocates nothing. */
public final class Appender {
  /** A transaction that has staged this much persists it, and starts its buffer afresh. */
  static final int MAX_STAGED_LENGTH = 32 << 10;

  /** Beyond this, at 8 bytes a cycle, a second checksum outlasts the fence that should hide it. */
  private static final int MAX_TWICE_SUMMED_LENGTH = 1 << 10;

  private final Ring ring;
  private final Frame layout;
  private final Space space;
  private final Horizon horizon;
  private final Status status;

  /** Staging saves fences. Where a fence is free, a frame goes to the ring at once. */
  private final boolean stages;

  private final boolean commitsSync;
  private final boolean commitsInOrder;

  /** Appends so that a recovery that treats holes as {@code atHole} says loses no commit. */
  public Appender(Ring ring, Space space, Horizon horizon, Status status, AtHole atHole) {
    this.ring = ring;
    this.layout = ring.layout();
    this.space = space;
    this.horizon = horizon;
    this.status = status;

    this.stages = ring.device().needsFence();

    this.commitsSync = ring.device().medium() == Medium.FILE;
    this.commitsInOrder = atHole.stops();
  }

  /**
   * Gives the frame that the lane has begun its LSN, and stores or stages it.
   *
   * @param type its type
   * @param transaction the transaction's first LSN, or 0 if this is that frame
   * @param previous the transaction's last LSN, or 0
   * @param creditChange see {@link Space#reserve}
   * @param lazy whether it may stay in the lane until a later frame is stored
   */
  public long append(
      Lane lane, FrameType type, long transaction, long previous, long creditChange, boolean lazy)
      throws IOException {
    byte[] bytes = lane.bytes();
    int at = lane.stagedLength();
    int size = Frame.footprint(bytes, at);
    boolean stage = lazy && stages && at + size <= MAX_STAGED_LENGTH;
    int checksum = Frame.finish(bytes, at, transaction, previous);

    if (transaction == 0 && !type.ends()) {
      lane.pinRelease(Lane.BEGINNING);
    }
    long lsn =
        space.reserve(
            lane, size, creditChange, transaction != 0, stage ? Lane.NONE : lane.stagedFrom());
    try {
      layout.stamp(bytes, at, checksum, lsn, horizon.synced());
      lane.pinRelease(type.ends() ? Lane.NONE : transaction == 0 ? lsn : transaction);
      if (stage) {
        lane.stage(lsn, at + size);
      } else {
        if (at == 0) {
          ring.store(lsn, bytes, 0, size);
        } else {
          // What lies below `written` was persisted for us, and its space may be in use again.
          ring.storeFrames(bytes, at + size, horizon.written(), Lane.NONE);
        }
        ring.fence();
        lane.clearStaged();
      }
    } catch (IOException | RuntimeException | Error e) {
      throw status.fail(e); // the reservation is a hole now
    } finally {
      lane.writingFromRelease(Lane.NONE);
    }
    lane.counts.add(type, !stage);
    if (type.commits()) {
      horizon.committed();
    }
    return lsn;
  }

  /** Tells whether {@link #appendArray} is the quicker way for a payload of this length. */
  public boolean prefersArray(int length) {
    return stages && length <= MAX_TWICE_SUMMED_LENGTH;
  }

  /**
   * Appends a one-record transaction, with its checksum hidden behind fences. The CPU cannot load
   * the lane's fresh copy until the last fence has drained, but it can read the caller's array. So
   * the checksum comes from there, and is checked against the copy while this frame's fence drains.
   */
  public long appendArray(Lane lane, byte[] payload, int from, int length) throws IOException {
    lane.beginFrame(FrameType.SINGLE, length);
    byte[] bytes = lane.bytes();
    int size = (int) Frame.footprint(length);
    int expected = Frame.fillSingle(bytes, payload, from, length);

    long lsn = space.reserve(lane, size, 0, false, Lane.NONE);
    try {
      persistSingle(bytes, size, expected, lsn);
      int checksum = Frame.checksum(bytes, 0);
      if (checksum != expected) { // another thread changed the array
        persistSingle(bytes, size, checksum, lsn);
      }
    } catch (IOException | RuntimeException | Error e) {
      throw status.fail(e); // the reservation is a hole now
    } finally {
      lane.writingFromRelease(Lane.NONE);
    }
    lane.counts.add(FrameType.SINGLE, true);
    horizon.committed();
    return lsn;
  }

  private void persistSingle(byte[] bytes, int size, int checksum, long lsn) throws IOException {
    layout.stamp(bytes, 0, checksum, lsn, horizon.synced());
    ring.store(lsn, bytes, 0, size);
    ring.fence();
  }

  /** Tells whether {@link #awaitDurable} can wait for the disk. */
  public boolean commitsSync() {
    return commitsSync;
  }

  /** Tells whether {@link #awaitDurable} has anything to do. */
  public boolean commitsWait() {
    return commitsInOrder;
  }

  /** Waits until a stored frame would be recovered. On persistent memory it is so already. */
  public void awaitDurable(Lane lane, long lsn) throws IOException {
    if (commitsSync) {
      horizon.awaitSynced(lsn + 1, lane.waiter);
    } else if (commitsInOrder) {
      horizon.awaitWritten(lsn + 1);
    }
  }
}
