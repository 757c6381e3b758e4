package io.nvlog.internal.log;

import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Follows a transaction's back pointers, over what it has rolled back. The records that remain are
 * its <em>live</em> ones. Not thread-safe.
 */
final class Chain implements Closeable {
  private static final int BATCH = 4096;

  private final FrameCursor cursor;
  private long boundLsn;
  private long[] batch = new long[16];

  /** Reads frames that end by an LSN, and closes the cursor in the end. */
  Chain(FrameCursor cursor, long boundLsn) {
    this.cursor = cursor;
    this.boundLsn = boundLsn;
  }

  FrameCursor cursor() {
    return cursor;
  }

  /**
   * Loads the newest live record at or before a frame, and returns its LSN, or 0 if there is none.
   */
  long loadLive(long frameLsn) throws IOException {
    long lsn = frameLsn;
    while (lsn != 0) {
      cursor.load(lsn, boundLsn);
      if (cursor.type().isRecord()) {
        break;
      }
      if (!cursor.type().takesBack()) {
        throw cursor.damaged(lsn);
      }
      lsn = cursor.undoNextLsn();
    }
    return lsn;
  }

  /** As {@link #loadLive}, from the frame before the one that is loaded. */
  long loadPreviousLive() throws IOException {
    return loadLive(cursor.previousLsn());
  }

  /**
   * Visits, oldest first, the live records of the transaction whose commit frame is loaded.
   *
   * <p>The pointers lead the other way, and the LSNs of a huge transaction might not fit in memory.
   * So the walk back keeps only the newest LSN of each batch, and walks each batch again in its
   * turn.
   *
   * @param withUpdates false to pass over a transaction that is made of updates
   * @return whether any record was visited
   */
  boolean visitCommitted(RecordVisitor visitor, boolean withUpdates) throws IOException {
    long commitLsn = cursor.lsn();
    boundLsn = commitLsn;
    long lastLsn = loadPreviousLive();
    if (lastLsn == 0 || (!withUpdates && cursor.type() == FrameType.UPDATE)) {
      return false;
    }
    Deque<Long> laterBatches = null;
    int count = 0;
    for (long lsn = lastLsn; lsn != 0; lsn = loadPreviousLive()) {
      if (count == BATCH) {
        laterBatches = laterBatches == null ? new ArrayDeque<>() : laterBatches;
        laterBatches.push(batch[0]);
        count = 0;
      }
      if (count == batch.length) {
        batch = Arrays.copyOf(batch, 2 * count);
      }
      batch[count++] = lsn;
    }
    visitBatch(count, commitLsn, lastLsn, visitor);
    while (laterBatches != null && !laterBatches.isEmpty()) {
      batch[0] = loadLive(laterBatches.pop());
      for (int i = 1; i < BATCH; i++) {
        batch[i] = loadPreviousLive();
      }
      visitBatch(BATCH, commitLsn, lastLsn, visitor);
    }
    return true;
  }

  private void visitBatch(int count, long commitLsn, long lastLsn, RecordVisitor visitor)
      throws IOException {
    for (int i = count - 1; i >= 0; i--) {
      cursor.load(batch[i], boundLsn);
      visitor.visit(cursor, commitLsn, batch[i] == lastLsn);
    }
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }
}
