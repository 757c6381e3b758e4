package io.nvlog.internal.log;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.recovery.LogBytes;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Horizon;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.ring.Status;
import java.io.IOException;

/** Reads a running log, in commit order or in LSN order. Thread-safe. */
public final class Reader {
  private final LogBytes bytes;
  private final Status status;
  private final Space space;
  private final Horizon horizon;
  private final Scheduler scheduler;

  Reader(OpenedLog log, Space space, Horizon horizon, Scheduler scheduler) {
    this.bytes = log.bytes();
    this.status = log.status();
    this.space = space;
    this.horizon = horizon;
    this.scheduler = scheduler;
  }

  /** Throws unless the log is running and has reached an LSN. */
  public void checkReached(long lsn) throws IOException {
    status.checkRunning();
    long endLsn = space.tail();
    if (lsn < 0 || lsn > endLsn) {
      throw new IllegalArgumentException(
          "LSN " + lsn + " is outside the log, which ends at " + endLsn);
    }
  }

  /** Returns a reader of the commits at or after an LSN. */
  public Commits commitsFrom(long lsn) throws IOException {
    checkReached(lsn);
    horizon.awaitWritten(lsn);
    return Resources.gather(
        resources -> {
          FrameCursor cursor = resources.add(bytes.cursor());
          return new Commits(cursor, bytes.seek(cursor, lsn, horizon.written()));
        });
  }

  /** Visits the next durable transaction, waiting for one; returns false after the timeout. */
  public boolean poll(Commits commits, long timeoutNanos, RecordVisitor visitor)
      throws IOException, InterruptedException {
    long start = scheduler.nanoTime();
    for (int attempt = 0; ; attempt++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      status.checkRunning();
      // A reader that is behind need not work out the horizon afresh for each transaction.
      long boundLsn = horizon.synced();
      if (commits.visitNext(boundLsn, boundLsn, visitor)) {
        return true;
      }
      boundLsn = horizon.durable();
      if (commits.visitNext(boundLsn, boundLsn, visitor)) {
        return true;
      }
      long remaining = timeoutNanos - (scheduler.nanoTime() - start);
      if (remaining <= 0) {
        return false;
      }
      horizon.parkUntilDurablePast(commits.position(), remaining, attempt);
    }
  }

  /** Returns the tail, once all below it is stored and fenced. */
  public long settledEnd() throws IOException {
    status.checkRunning();
    long endLsn = space.tail();
    horizon.awaitWritten(endLsn);
    return endLsn;
  }

  /** Visits the records from any LSN to a frame boundary below which all is written. */
  public void scan(long fromLsn, long toLsn, RecordVisitor visitor) throws IOException {
    scanFrames(
        fromLsn,
        toLsn,
        cursor -> {
          if (cursor.type().isRecord()) {
            visitAlone(cursor, visitor);
          }
        });
  }

  /** As {@link #scan}, for frames of every type. The visitor may move the cursor. */
  void scanFrames(long fromLsn, long toLsn, FrameVisitor visitor) throws IOException {
    try (FrameCursor cursor = bytes.cursor()) {
      for (long lsn = bytes.seek(cursor, fromLsn, toLsn); lsn < toLsn; ) {
        cursor.load(lsn, toLsn);
        lsn = cursor.endLsn();
        visitor.visit(cursor);
      }
    }
  }

  /** Visits the record that starts at an LSN. */
  public void read(long lsn, RecordVisitor visitor) throws IOException {
    checkReached(lsn);
    long endLsn = space.tail();
    try (FrameCursor cursor = bytes.cursor()) {
      // A frame that is whole can be read at once, whatever its neighbours are doing.
      boolean found =
          lsn % Frame.LINE == 0 && lsn < endLsn && lsn > 0 && cursor.tryLoad(lsn, endLsn);
      if (!found && lsn < endLsn) {
        horizon.awaitWritten(lsn + 1);
        found = bytes.seek(cursor, lsn, horizon.written()) == lsn;
        if (found) {
          cursor.load(lsn, endLsn);
        }
      }
      if (!found || !(cursor.type().isRecord() || cursor.type() == FrameType.COMPENSATION)) {
        throw new IllegalArgumentException("no record starts at LSN " + lsn);
      }
      visitAlone(cursor, visitor);
    }
  }

  /** Visits a record without looking for its commit. */
  static void visitAlone(FrameCursor cursor, RecordVisitor visitor) throws IOException {
    boolean single = cursor.type() == FrameType.SINGLE;
    visitor.visit(cursor, single ? cursor.lsn() : 0, single);
  }

  /** Returns a walker of the frames up to and including the one at an LSN, or none for 0. */
  Chain chainThrough(long lsn) throws IOException {
    status.checkRunning();
    horizon.awaitWritten(lsn + 1);
    return new Chain(bytes.cursor(), horizon.written());
  }

  /** Sees frames of every type. */
  @FunctionalInterface
  interface FrameVisitor {
    void visit(FrameCursor frame) throws IOException;
  }
}
