package io.nvlog.internal.log;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.recovery.LogBytes;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Watermarks;
import java.io.IOException;

/** Reads a running log, in commit order or in LSN order. Thread-safe. */
final class Reader {
  private final LogBytes bytes;
  private final Jumps jumps;
  private final Status status;
  private final Watermarks watermarks;
  private final Persistence persistence;

  Reader(OpenedLog log, Watermarks watermarks, Persistence persistence) {
    this.bytes = log.bytes();
    this.jumps = log.superblocks().current().jumps();
    this.status = log.status();
    this.watermarks = watermarks;
    this.persistence = persistence;
  }

  /** Throws unless the log is running and has reached an LSN. */
  void checkReached(long lsn) throws IOException {
    status.checkRunning();
    long endLsn = watermarks.end();
    if (lsn < 0 || lsn > endLsn) {
      throw new IllegalArgumentException(
          "LSN " + lsn + " is outside the log, which ends at " + endLsn);
    }
    jumps.check(status.file(), lsn);
  }

  /** Returns a reader of the commits at or after an LSN. */
  Commits commitsFrom(long lsn) throws IOException {
    checkReached(lsn);
    persistence.awaitWritten(lsn);
    return Resources.gather(
        resources -> {
          FrameCursor cursor = resources.add(bytes.cursor());
          return new Commits(cursor, bytes.seek(cursor, lsn, watermarks.written()));
        });
  }

  /** Returns the end of the log, once all below it is written. */
  long settledEnd() throws IOException {
    status.checkRunning();
    long endLsn = watermarks.end();
    persistence.awaitWritten(endLsn);
    return endLsn;
  }

  /** Visits the records from any LSN to a frame boundary below which all is written. */
  void scan(long fromLsn, long toLsn, RecordVisitor visitor) throws IOException {
    scanFrames(
        fromLsn,
        toLsn,
        cursor -> {
          if (cursor.type().isRecord()) {
            do {
              if (cursor.recordLsn() >= fromLsn) {
                visitAlone(cursor, visitor);
              }
            } while (cursor.nextRecord());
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
  void read(long lsn, RecordVisitor visitor) throws IOException {
    checkReached(lsn);
    long endLsn = watermarks.end();
    try (FrameCursor cursor = bytes.cursor()) {
      // A frame that is whole can be read at once, whatever its neighbours are doing.
      boolean found =
          lsn % Frame.LINE == 0 && lsn < endLsn && lsn > 0 && cursor.tryLoad(lsn, endLsn);
      if (!found && lsn < endLsn) {
        persistence.awaitWritten(lsn + 1);
        long frameLsn = bytes.seek(cursor, lsn, watermarks.written());
        found = frameLsn <= lsn;
        if (found) {
          cursor.load(frameLsn, endLsn);
        }
      }
      while (found && cursor.recordLsn() != lsn) {
        found = cursor.nextRecord();
      }
      if (!found || !(cursor.type().isRecord() || cursor.type() == FrameType.COMPENSATION)) {
        throw new IllegalArgumentException("no record starts at LSN " + lsn);
      }
      visitAlone(cursor, visitor);
    }
  }

  /** Visits a record without looking for its commit. */
  static void visitAlone(FrameCursor cursor, RecordVisitor visitor) throws IOException {
    long commitLsn = cursor.type().standsAlone() ? cursor.lastRecordLsn() : 0;
    visitor.visit(cursor, commitLsn, cursor.recordLsn() == commitLsn);
  }

  /** As {@link #visitAlone}, for each record of a frame that has just been loaded. */
  static void visitEach(FrameCursor cursor, RecordVisitor visitor) throws IOException {
    do {
      visitAlone(cursor, visitor);
    } while (cursor.nextRecord());
  }

  /** Returns a walker of the frames up to and including the one at an LSN, or none for 0. */
  Chain chainThrough(long lsn) throws IOException {
    status.checkRunning();
    persistence.awaitWritten(lsn + 1);
    return new Chain(bytes.cursor(), watermarks.written());
  }

  /** Sees frames of every type. */
  @FunctionalInterface
  interface FrameVisitor {
    void visit(FrameCursor frame) throws IOException;
  }
}
