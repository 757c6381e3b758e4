package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.internal.format.FrameType;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * See {@link AriesLog}. Opening the log has found the losers already, and has cut each back to its
 * unbroken prefix.
 */
public final class AriesLogImpl implements AriesLog {
  private final RunningLog log;
  private final Undoer undoer;

  private AriesLogImpl(RunningLog log, Undoer undoer) {
    this.log = log;
    this.undoer = undoer;
  }

  /** Repeats history from the checkpoint, for analysis and for redo, and undoes the losers. */
  public static AriesLog recover(NvLogImpl open, AriesHandler handler) throws IOException {
    RunningLog log = open.running;
    RecordVisitor analyze = RecordImpl.visitor(handler::analyze);
    Undoer undoer =
        (update, compensator) ->
            handler.undo(
                new RecordImpl(update, NvLog.NO_LSN, false),
                payload -> compensator.log(requireNonNull(payload, "payload")));
    log.writer.checkWritable();
    List<TransactionImpl> losers = log.losers.getAndSet(null);
    if (losers == null) {
      throw new IllegalStateException("recovery has run on this log already");
    }
    long fromLsn = open.checkpointLsn();
    long endLsn = log.reader.settledEnd();
    repeatHistory(log.reader, fromLsn, endLsn, analyze);
    repeatHistory(log.reader, fromLsn, endLsn, RecordImpl.visitor(handler::redo));
    try (Chain chain = log.reader.chainThrough(endLsn - 1)) {
      undo(losers, chain, undoer);
    }
    log.persistence.awaitStable(log.end.lsn());
    return new AriesLogImpl(log, undoer);
  }

  @Override
  public Transaction begin() throws IOException {
    log.writer.checkWritable();
    return new TransactionImpl(log, undoer);
  }

  private static void repeatHistory(Reader reader, long fromLsn, long toLsn, RecordVisitor visitor)
      throws IOException {
    reader.scanFrames(
        fromLsn,
        toLsn,
        cursor -> {
          switch (cursor.type()) {
            case SINGLE, BATCH, UPDATE, COMPENSATION -> Reader.visitEach(cursor, visitor);
            case COMMIT -> new Chain(cursor, toLsn).visitCommitted(visitor, false);
            case RECORD, ROLLBACK, ABORT, GAP -> {}
          }
        });
  }

  /** Newest first across all losers, since two of them may have changed the same page. */
  private static void undo(List<TransactionImpl> losers, Chain chain, Undoer undoer)
      throws IOException {
    Queue<TransactionImpl> queue =
        new PriorityQueue<>(Comparator.comparingLong(TransactionImpl::liveLsn).reversed());
    for (TransactionImpl loser : losers) {
      loser.findLive(chain);
      queue.add(loser);
    }
    for (TransactionImpl loser = queue.poll(); loser != null; loser = queue.poll()) {
      if (loser.liveLsn() == 0) {
        loser.end(FrameType.ABORT);
      } else {
        loser.undoNewest(chain, undoer);
        queue.add(loser);
      }
    }
  }
}
