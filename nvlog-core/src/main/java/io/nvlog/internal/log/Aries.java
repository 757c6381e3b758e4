package io.nvlog.internal.log;

import io.nvlog.internal.format.FrameType;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * The passes of ARIES. Opening the log has found the losers already, and has cut each back to its
 * unbroken prefix.
 */
public final class Aries {
  private Aries() {}

  /** Repeats history from the checkpoint for two visitors in turn, then undoes the losers. */
  public static void recover(
      RunningLog log, RecordVisitor analyze, RecordVisitor redo, Undoer undoer) throws IOException {
    List<OpenTransaction> losers = log.writer().takeLosers();
    long fromLsn = log.opened().superblocks().current().checkpoint().lsn();
    long endLsn = log.reader().settledEnd();
    repeatHistory(log.reader(), fromLsn, endLsn, analyze);
    repeatHistory(log.reader(), fromLsn, endLsn, redo);
    try (Chain chain = log.reader().chainThrough(endLsn - 1)) {
      undo(losers, chain, undoer);
    }
    log.horizon().awaitSynced(log.space().tail());
  }

  private static void repeatHistory(Reader reader, long fromLsn, long toLsn, RecordVisitor visitor)
      throws IOException {

    reader.scanFrames(
        fromLsn,
        toLsn,
        cursor -> {
          switch (cursor.type()) {
            case SINGLE, UPDATE, COMPENSATION -> Reader.visitAlone(cursor, visitor);
            case COMMIT -> new Chain(cursor, toLsn).visitCommitted(visitor, false);
            case RECORD, ROLLBACK, ABORT, GAP -> {}
          }
        });
  }

  /** Newest first across all losers, since two of them may have changed the same page. */
  private static void undo(List<OpenTransaction> losers, Chain chain, Undoer undoer)
      throws IOException {
    Queue<OpenTransaction> queue =
        new PriorityQueue<>(Comparator.comparingLong(OpenTransaction::liveLsn).reversed());
    for (OpenTransaction loser : losers) {
      loser.findLive(chain);
      queue.add(loser);
    }
    for (OpenTransaction loser = queue.poll(); loser != null; loser = queue.poll()) {
      if (loser.liveLsn() == 0) {
        loser.end(FrameType.ABORT, Writer.Wait.STORED);
      } else {
        loser.undoNewest(chain, undoer);
        queue.add(loser);
      }
    }
  }
}
