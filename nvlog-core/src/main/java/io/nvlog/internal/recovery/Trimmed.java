package io.nvlog.internal.recovery;

import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import java.io.IOException;

/** Where a log whose oldest part is gone can be replayed from. */
public final class Trimmed {
  private Trimmed() {}

  /** Returns the start of a log whose kept archive may have been trimmed by hand to a floor. */
  public static LogStart wholeStart(FrameCursor cursor, long floorLsn, Superblock block)
      throws IOException {
    LogStart recorded = block.start();
    if (floorLsn <= recorded.frameLsn()) {
      return recorded;
    }
    long checkpointLsn = block.checkpoint().lsn();
    long firstLsn = firstWholeLsn(cursor, floorLsn, checkpointLsn, block.stableLsn());
    return new LogStart(Math.min(Math.max(firstLsn, recorded.position()), checkpointLsn), floorLsn);
  }

  /**
   * Returns the first position after every commit whose transaction began below the floor. Nothing
   * tells which transactions were open there, so this reads the whole range.
   *
   * @param floorLsn the oldest frame boundary that can be read
   * @param beforeLsn no such commit is at or after it; the checkpoint, or else {@code boundLsn}
   * @param boundLsn how far the log is whole
   */
  public static long firstWholeLsn(FrameCursor cursor, long floorLsn, long beforeLsn, long boundLsn)
      throws IOException {
    long firstLsn = floorLsn;
    try {
      for (long lsn = floorLsn; lsn < beforeLsn; lsn = cursor.endLsn()) {
        cursor.skim(lsn, boundLsn);
        if (cursor.type() == FrameType.COMMIT && cursor.transactionId() < floorLsn) {
          firstLsn = cursor.endLsn();
        }
      }
    } catch (LogDamagedException e) {
      // A reader that gets this far is told of the damage, and gets no further.
    }
    return firstLsn;
  }
}
