package io.nvlog.internal.log;

import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import java.io.Closeable;
import java.io.IOException;

/**
 * A place in a log, from which committed transactions are read in commit order. It needs no table
 * of open transactions, because a commit frame leads to all of its records. Not thread-safe.
 */
public final class Commits implements Closeable {
  private final FrameCursor cursor;
  private final Chain chain;
  private long position;

  /** Starts at a frame boundary, and closes the cursor in the end. */
  public Commits(FrameCursor cursor, long position) {
    this.cursor = cursor;
    this.chain = new Chain(cursor, position);
    this.position = position;
  }

  /** Returns the frame boundary below which every commit has been visited. */
  public long position() {
    return position;
  }

  /**
   * Visits the next transaction that has records and commits below {@code beforeLsn}.
   *
   * @param boundLsn how far the log is whole
   * @return false if there is none
   */
  public boolean visitNext(long beforeLsn, long boundLsn, RecordVisitor visitor)
      throws IOException {
    while (position < beforeLsn) {
      cursor.load(position, boundLsn);
      if (cursor.lastRecordLsn() >= beforeLsn) {
        return false;
      }
      FrameType type = cursor.type();
      long nextLsn = cursor.endLsn();
      boolean visited = type.standsAlone();
      if (visited) {
        Reader.visitEach(cursor, visitor);
      } else if (type == FrameType.COMMIT) {
        visited = chain.visitCommitted(visitor, true);
      }
      position = nextLsn;
      if (visited) {
        return true;
      }
    }
    return false;
  }

  /** As {@link #visitNext}, until there is none. */
  public void visitAll(long beforeLsn, long boundLsn, RecordVisitor visitor) throws IOException {
    boolean more = true;
    while (more) {
      more = visitNext(beforeLsn, boundLsn, visitor);
    }
  }

  /**
   * Closes the archive's files until they are read again, so that deleted ones free their space.
   */
  void rest() throws IOException {
    cursor.close();
  }

  @Override
  public void close() throws IOException {
    chain.close();
  }
}
