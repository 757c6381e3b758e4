package io.nvlog.internal.ring;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import java.io.IOException;

/**
 * The append path of every medium: checksum, reserve, stamp, put. It takes no lock and allocates
 * nothing.
 *
 * <p>An error between the reservation and the put leaves a hole that nothing can fill, so it stops
 * the log. Any call can overflow the stack, in a handler too. So the handlers here make the stop
 * certain with plain stores, before they call anything.
 */
public final class Appender {
  private final Frame layout;
  private final Reservations reservations;
  private final Watermarks watermarks;
  private final FrameSink sink;
  private final Status status;

  /** Appends frames of this layout to a sink. */
  public Appender(
      Frame layout,
      Reservations reservations,
      Watermarks watermarks,
      FrameSink sink,
      Status status) {
    this.layout = layout;
    this.reservations = reservations;
    this.watermarks = watermarks;
    this.sink = sink;
    this.status = status;
  }

  /**
   * Appends a frame that is a whole transaction, and returns its LSN.
   *
   * @param frame holds it from index 0 on
   * @param records how many records it has
   * @param recheck whether the checksum was taken from an array that another thread might change,
   *     and has to be compared with the frame's own while the fence drains
   */
  public long appendAlone(Lane lane, byte[] frame, int checksum, int records, boolean recheck)
      throws IOException {
    int size = Frame.footprint(frame, 0);
    try {
      long lsn = reservations.reserve(lane, size, Priority.NEW, 0);
      layout.stamp(frame, 0, checksum, lsn, watermarks.stable());
      sink.put(lane, lsn, frame, 0, size, false);
      if (recheck && Frame.checksum(frame, 0) != checksum) {
        layout.stamp(frame, 0, Frame.checksum(frame, 0), lsn, watermarks.stable());
        sink.put(lane, lsn, frame, 0, size, false);
      }
      lane.count(records, 1);
      reservations.filled(lane);
      return lsn;
    } catch (IOException | RuntimeException | Error e) {
      if (lane.endLsn != lane.filledLsn && status.failure == null) {
        status.failure = e;
      }
      lane.writingFrom = Lane.NONE;
      throwIfStopped(lane, e);
      throw e;
    }
  }

  /**
   * Appends the frame that a transaction has begun in its lane, and returns its LSN.
   *
   * @param firstLsn the transaction's first LSN, or 0 if this is that frame
   * @param previousLsn the transaction's last LSN, or 0
   * @param credit how much credit ends with a {@link Priority#PREPAID} frame, or is set aside with
   *     any other
   * @param mayStage whether the frame may stay in the lane until a later one comes
   */
  public long appendLinked(
      Lane lane,
      FrameType type,
      long firstLsn,
      long previousLsn,
      Priority priority,
      long credit,
      boolean mayStage)
      throws IOException {
    byte[] frames = lane.bytes();
    int at = lane.stagedLength();
    int size = Frame.footprint(frames, at);
    int checksum = Frame.finish(frames, at, firstLsn, previousLsn);
    boolean prepaid = priority == Priority.PREPAID;
    if (firstLsn == 0) {
      lane.pinRelease(Lane.BEGINNING);
    }
    try {
      long lsn = reservations.reserve(lane, size, priority, prepaid ? 0 : credit);
      if (prepaid) {
        reservations.spendCredit(credit);
      }
      layout.stamp(frames, at, checksum, lsn, watermarks.stable());
      if (firstLsn == 0 || type.ends()) {
        lane.pinRelease(firstLsn == 0 ? lsn : Lane.NONE);
      }
      sink.put(lane, lsn, frames, at, size, mayStage);
      lane.count(type.isRecord() ? 1 : 0, type.commits() ? 1 : 0);
      reservations.filled(lane);
      return lsn;
    } catch (IOException | RuntimeException | Error e) {
      if (lane.endLsn != lane.filledLsn && status.failure == null) {
        status.failure = e;
      }
      lane.writingFrom = Lane.NONE;
      throwIfStopped(lane, e);
      throw e;
    }
  }

  /**
   * A short cut through {@link #appendLinked} for its commonest case: a plain record that joins the
   * frames that its lane has staged. Returns {@link Lane#NONE} if anything is in the way.
   */
  public long tryStageAnother(
      Lane lane, byte[] payload, int from, int length, long firstLsn, long previousLsn)
      throws IOException {
    byte[] frames = lane.bytes();
    int at = lane.stagedLength();
    int size = (int) Frame.footprint(length);
    Frame.begin(frames, at, FrameType.RECORD, length);
    System.arraycopy(payload, from, frames, at + Frame.HEADER_LENGTH, length);
    try {
      long lsn = reservations.tryReserveAnother(lane, size);
      if (lsn != Lane.NONE) {
        // The checksum comes after the atomic step, so that the CPU can overlap the next record.
        int checksum = Frame.finish(frames, at, firstLsn, previousLsn);
        layout.stamp(frames, at, checksum, lsn, watermarks.stable());
        lane.stagedAnother(at + size);
      }
      return lsn;
    } catch (RuntimeException | Error e) {
      if (lane.endLsn != lane.filledLsn && status.failure == null) {
        status.failure = e;
      }
      lane.writingFrom = Lane.NONE;
      throwIfStopped(lane, e);
      throw e;
    }
  }

  private void throwIfStopped(Lane lane, Throwable cause) throws IOException {
    if (lane.owesFrame() || cause instanceof InternalError) { // the second is a fault in a mapping
      throw status.fail(cause);
    }
    if (cause instanceof IllegalStateException) {
      status.checkRunning(); // a close has taken the claim page's mapping away
    }
  }
}
