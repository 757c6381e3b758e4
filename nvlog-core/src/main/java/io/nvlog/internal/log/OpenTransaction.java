package io.nvlog.internal.log;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.NotWrittenException;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.recovery.Verdict;
import io.nvlog.internal.ring.Lane;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A transaction of several frames, each pointing back at the one before. It owns a lane from its
 * first record to its end. One thread uses it at a time.
 */
public final class OpenTransaction {
  private static final int END_FRAME = Frame.LINE;

  private final Writer writer;
  private final @Nullable Undoer undoer;

  private State state = State.OPEN;
  private @Nullable Lane lane;
  private long firstLsn;
  private long lastLsn;

  /** The newest record that is not rolled back, or 0. */
  private long liveLsn;

  /** The space prepaid for the end frame and the compensations. */
  private long credit;

  private long bytesWritten;

  private enum State {
    OPEN("is open"),
    IN_CALLBACK("cannot be used from its own callback"),
    HALF_ROLLED_BACK("failed in a rollback, and can only be rolled back"),
    ENDED("has ended");

    private final String description;

    State(String description) {
      this.description = description;
    }
  }

  OpenTransaction(Writer writer, @Nullable Undoer undoer) {
    this.writer = writer;
    this.undoer = undoer;
  }

  /** Brings back a transaction that a crash cut off, with its pin and its credit. */
  static OpenTransaction resume(Writer writer, Verdict.Loser loser) {
    OpenTransaction transaction = new OpenTransaction(writer, null);
    transaction.firstLsn = loser.firstLsn();
    transaction.lastLsn = loser.lastLsn();
    transaction.liveLsn = loser.lastLsn();
    transaction.credit = END_FRAME + writer.prepayable(loser.undoBudget());
    transaction.lane().pinRelease(loser.firstLsn());
    writer.space.addCredit(transaction.credit);
    return transaction;
  }

  /** Adds a record, and returns its LSN. */
  public <T> long append(Copier<T> copier, T source, int from, long length) throws IOException {
    require(State.OPEN);
    int bodyLength = writer.checkRecord(length);
    long size = Frame.footprint(bodyLength);
    long prepay = firstLsn == 0 ? END_FRAME : 0;
    if (undoer != null) {
      prepay += writer.prepayable(Frame.compensationFootprint(bodyLength));
    }
    checkCanEverFit(size + prepay, writer.space.shareFor(true, prepay));

    FrameType type = undoer == null ? FrameType.RECORD : FrameType.UPDATE;
    Lane own = lane();
    int at = own.beginFrame(type, bodyLength);
    state = State.IN_CALLBACK;
    try {
      copier.copy(source, from, own.bytes(), at + Frame.HEADER_LENGTH, bodyLength);
    } finally {
      state = State.OPEN;
    }
    liveLsn = appendFrame(type, prepay, writer.lazy);
    bytesWritten += size;
    if (!writer.lazy) {
      writer.appender.awaitDurable(own, liveLsn);
    }
    return liveLsn;
  }

  /** Waiting is futile when the only thing in the way is this transaction's own first record. */
  private void checkCanEverFit(long more, long share) throws NotWrittenException {
    if (firstLsn == 0 || !writer.transactionsPinRing) {
      return;
    }
    long usable = writer.space.usable();
    String advice = "; commit or abort it, and use a larger ring or an archive";
    if (bytesWritten + credit + more > usable) {
      throw new TooLargeException(
          writer.status.file(),
          "the transaction would pass the limit of " + usable + " bytes" + advice);
    }
    if (writer.space.tail() - firstLsn + credit + more > share) {
      throw new LogFullException(
          writer.status.file(),
          "the log has filled up since this transaction began at LSN " + firstLsn + advice,
          null);
    }
  }

  /** Returns the newest record that is not rolled back, or 0. */
  public long savepoint() {
    require(State.OPEN);
    return liveLsn;
  }

  /** Visits the records that are not rolled back, newest first. */
  public void walkBack(RecordVisitor visitor) throws IOException {
    require(State.OPEN);
    state = State.IN_CALLBACK;
    try (Chain chain = chain()) {
      for (long lsn = chain.loadLive(liveLsn); lsn != 0; lsn = chain.loadPreviousLive()) {
        visitor.visit(chain.cursor(), 0, false);
      }
    } finally {
      state = State.OPEN;
    }
  }

  /** Takes back the records after a savepoint, durably. */
  public void rollbackTo(long savepoint) throws IOException {
    requireCanRollBack();
    if (savepoint != 0) {
      checkSavepoint(savepoint);
    }
    if (liveLsn != savepoint) {
      if (undoer == null) {
        logTakeBack(savepoint, null, 0);
      } else {
        undoDownTo(savepoint, undoer);
      }
    }
    if (lastLsn != liveLsn) {
      writer.appender.awaitDurable(lane(), lastLsn);
    }
    state = State.OPEN;
  }

  private void checkSavepoint(long savepoint) throws IOException {
    try (Chain chain = chain()) {
      long lsn = chain.loadLive(liveLsn);
      while (lsn > savepoint && lsn != 0) {
        lsn = chain.loadPreviousLive();
      }
      if (lsn != savepoint) {
        throw new IllegalArgumentException(
            "LSN " + savepoint + " is no savepoint of this transaction, or was rolled back");
      }
    }
  }

  private void undoDownTo(long savepoint, Undoer with) throws IOException {
    try (Chain chain = chain()) {
      while (liveLsn > savepoint) {
        undoNewest(chain, with);
      }
    }
  }

  /** Finds the newest live record of a resumed transaction, whose last frame may take some back. */
  void findLive(Chain chain) throws IOException {
    liveLsn = chain.loadLive(liveLsn);
  }

  /** Returns the record that {@link #undoNewest} would undo, or 0. */
  long liveLsn() {
    return liveLsn;
  }

  /** Undoes the newest live record, and logs that it is undone. */
  void undoNewest(Chain chain, Undoer with) throws IOException {
    long undoneLsn = chain.loadLive(liveLsn);
    long budget = Frame.compensationFootprint(chain.cursor().payloadLength());
    long nextLsn = chain.loadPreviousLive();
    chain.loadLive(undoneLsn);
    state = State.IN_CALLBACK;
    try {
      with.undo(
          chain.cursor(),
          payload -> {
            if (state != State.IN_CALLBACK || liveLsn != undoneLsn) {
              throw new IllegalStateException("a compensation is logged once, during its undo");
            }
            return logTakeBack(nextLsn, payload, budget);
          });
      if (liveLsn == undoneLsn) {
        logTakeBack(nextLsn, null, budget);
      }
    } finally {
      state = State.HALF_ROLLED_BACK;
    }
  }

  /**
   * Never staged: once the engine lets go of the page, another transaction's change to it could
   * survive a crash that this frame did not, and the update would be undone again, over that
   * change.
   */
  private long logTakeBack(long undoNextLsn, byte @Nullable [] payload, long budget)
      throws IOException {
    FrameType type = payload == null ? FrameType.ROLLBACK : FrameType.COMPENSATION;
    // A record from before the ring was shrunk may be over today's limit, and must still be undone.
    int length = payload == null ? 0 : payload.length;
    long size = Frame.compensationFootprint(length);
    if (size > budget || length > Frame.MAX_PAYLOAD_LENGTH) {
      writer.checkRecord(length);
    }
    Lane own = lane();
    int at = own.beginFrame(type, Frame.UNDO_NEXT_LENGTH + length);
    Frame.putUndoNext(own.bytes(), at, undoNextLsn);
    if (payload != null) {
      int payloadAt = at + Frame.HEADER_LENGTH + Frame.UNDO_NEXT_LENGTH;
      System.arraycopy(payload, 0, own.bytes(), payloadAt, length);
    }
    long prepaid = Math.min(budget, credit - END_FRAME);
    long lsn = appendFrame(type, size <= prepaid ? -prepaid : 0, false);
    liveLsn = undoNextLsn;
    bytesWritten += size;
    return lsn;
  }

  /** Writes the commit frame, and returns its LSN, or 0 if there was nothing to commit. */
  public long commit(Writer.Wait wait) throws IOException {
    require(State.OPEN);
    return end(FrameType.COMMIT, wait);
  }

  /** Undoes what has to be, and ends the transaction. */
  public void abort() throws IOException {
    requireCanRollBack();
    if (undoer != null && liveLsn != 0) {
      undoDownTo(0, undoer);
    }
    // Without updates there is nothing to wait for: a crash drops the transaction just the same.
    end(FrameType.ABORT, undoer == null ? Writer.Wait.STORED : Writer.Wait.DURABLE);
  }

  /** Aborts, unless the transaction has ended or the log has stopped. */
  public void close() throws IOException {
    if (state == State.ENDED) {
      return;
    }
    try {
      if (!writer.status.isStopped()) {
        abort();
        return;
      }
    } catch (LogClosedException e) {
      // The log was closed in mid-abort, which leaves the rest to recovery.
    }
    // The lane stays taken, because the closing thread still has to persist what it has staged.
    state = State.ENDED;
  }

  long end(FrameType type, Writer.Wait wait) throws IOException {
    writer.status.checkRunning();
    long lsn = 0;
    if (firstLsn != 0) {
      lane().beginFrame(type, 0);
      lsn = appendFrame(type, -credit, false);
    } else if (lane != null) {
      lane.pinRelease(Lane.NONE); // left by a first record that found no room
    }
    state = State.ENDED;
    Lane own = lane;
    lane = null;
    if (own != null) {
      try {
        if (lsn != 0 && wait == Writer.Wait.DURABLE) {
          writer.appender.awaitDurable(own, lsn);
        }
      } finally {
        writer.lanes.release(own);
      }
    }
    return lsn;
  }

  private long appendFrame(FrameType type, long creditChange, boolean lazy) throws IOException {
    lastLsn = writer.appender.append(lane(), type, firstLsn, lastLsn, creditChange, lazy);
    if (firstLsn == 0) {
      firstLsn = lastLsn;
    }
    credit += creditChange;
    return lastLsn;
  }

  private Lane lane() {
    if (lane == null) {
      lane = writer.lanes.acquire();
    }
    return lane;
  }

  private Chain chain() throws IOException {
    return writer.reader.chainThrough(lastLsn);
  }

  private void requireCanRollBack() throws IOException {
    if (state != State.HALF_ROLLED_BACK) {
      require(State.OPEN);
    }
    writer.status.checkRunning();
  }

  private void require(State expected) {
    if (state != expected) {
      throw new IllegalStateException("the transaction " + state.description);
    }
  }
}
