package io.nvlog.internal.ring;

import io.nvlog.error.LogFailedException;

/**
 * How far the log is whole. Writers finish in any order and tell nobody, since handing completion
 * on in LSN order would make each wait for any that is descheduled. So whoever needs to know works
 * it out from the lanes, and raises these marks.
 */
public final class Watermarks {
  private final End end;
  private final Lanes lanes;
  private final Status status;
  private final Cell written;
  private final Cell stable;

  /** Starts with everything below the end on stable storage. */
  public Watermarks(End end, Lanes lanes, Status status) {
    this.end = end;
    this.lanes = lanes;
    this.status = status;
    this.written = new Cell(end.lsn());
    this.stable = new Cell(end.lsn());
  }

  /** Returns the end of the log, which no mark passes. */
  public long end() {
    return end.lsn();
  }

  /** Returns an LSN below which every frame has been handed to its sink. It may go down. */
  public long filled() throws LogFailedException {
    // The end first: whoever reserved below it has shown a lower bound by now.
    long endLsn = end.lsn();
    long filledLsn = Math.min(endLsn, lanes.lowestWriting());
    // A writer that fails says so before it clears its bound, so its hole is never passed.
    status.checkNotFailed();
    return filledLsn;
  }

  /** Returns an LSN below which every frame can be read from the ring. */
  public long written() {
    return written.get();
  }

  /** Returns an LSN below which every frame is on stable storage. */
  public long stable() {
    return stable.get();
  }

  /** Moves {@link #written()} up. */
  public void raiseWritten(long lsn) {
    written.raiseTo(lsn);
  }

  /** Moves {@link #stable()} up. */
  public void raiseStable(long lsn) {
    stable.raiseTo(lsn);
  }
}
