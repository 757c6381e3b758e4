package io.nvlog.internal.log;

import io.nvlog.PayloadWriter;
import io.nvlog.RecordHandler;
import io.nvlog.Transaction;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.NotWrittenException;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.recovery.Verdict;
import io.nvlog.internal.ring.Lane;
import io.nvlog.internal.ring.Priority;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Transaction}. It is several frames, each pointing back at the one before, and owns a
 * lane from its first record to its end.
 */
public final class TransactionImpl implements Transaction {
  private static final int END_FRAME = Frame.LINE;

  private final RunningLog log;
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

  /** Its records are undone if it has an undoer, and just dropped if not. */
  TransactionImpl(RunningLog log, @Nullable Undoer undoer) {
    this.log = log;
    this.writer = log.writer;
    this.undoer = undoer;
  }

  /** Brings back a transaction that a crash cut off, with its pin and its credit. */
  static TransactionImpl resume(RunningLog log, Verdict.Loser loser) {
    TransactionImpl transaction = new TransactionImpl(log, null);
    transaction.firstLsn = loser.firstLsn();
    transaction.lastLsn = loser.lastLsn();
    transaction.liveLsn = loser.lastLsn();
    transaction.credit = END_FRAME + transaction.prepayable(loser.undoBudget());
    transaction.lane().pinRelease(loser.firstLsn());
    log.space.addCredit(transaction.credit);
    return transaction;
  }

  @Override
  public long append(byte[] payload, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, payload.length);
    Lane own = lane;
    if (state == State.OPEN && undoer == null && own != null && own.canStageAnother(length)) {
      long size = Frame.footprint(length);
      long lsn = writer.appender.tryStageAnother(own, payload, offset, length, firstLsn, lastLsn);
      if (lsn != Lane.NONE) {
        bytesWritten += size;
        liveLsn = lsn;
        lastLsn = lsn;
        return lsn;
      }
    }
    return append(Copier.ARRAY, payload, offset, length);
  }

  @Override
  public long append(ByteBuffer payload) throws IOException {
    return append(Copier.BUFFER, payload, payload.position(), payload.remaining());
  }

  @Override
  public long append(MemorySegment payload) throws IOException {
    return append(Copier.SEGMENT, payload, 0, payload.byteSize());
  }

  @Override
  public long append(int length, PayloadWriter payload) throws IOException {
    return append(Copier.WRITER, payload, 0, length);
  }

  private <T> long append(Copier<T> copier, T source, int from, long length) throws IOException {
    require(State.OPEN);
    int bodyLength = writer.checkRecord(length);
    long size = Frame.footprint(bodyLength);
    long prepay = firstLsn == 0 ? END_FRAME : 0;
    if (undoer != null) {
      prepay += prepayable(Frame.compensationFootprint(bodyLength));
    }
    // The end is contended, so it is read only once the limit shows that room may be short.
    if (firstLsn != 0
        && log.limit.clearToLsn() - firstLsn + credit + size + prepay > log.space.usable() / 2) {
      checkCanEverFit(size + prepay, log.space.shareFor(Priority.BEGUN, prepay));
    }

    FrameType type = undoer == null ? FrameType.RECORD : FrameType.UPDATE;
    Lane own = lane();
    int at = own.beginFrame(type, bodyLength);
    state = State.IN_CALLBACK;
    try {
      copier.copy(source, from, own.bytes(), at + Frame.HEADER_LENGTH, bodyLength);
    } finally {
      state = State.OPEN;
    }
    liveLsn =
        appendFrame(
            type, firstLsn == 0 ? Priority.NEW : Priority.BEGUN, prepay, writer.flushesOnCommit);
    bytesWritten += size;
    if (!writer.flushesOnCommit) {
      writer.awaitDurable(liveLsn);
    }
    return liveLsn;
  }

  /**
   * Returns how much of an undo budget to prepay. With an archive a transaction can outgrow the
   * ring, so past a point its compensations wait for the archive instead.
   */
  private long prepayable(long undoBudget) {
    return hasArchive()
        ? Math.clamp(log.space.usable() / 4 - log.space.credit(), 0, undoBudget)
        : undoBudget;
  }

  private boolean hasArchive() {
    return log.opened.archive() != null;
  }

  /** Waiting is futile when the only thing in the way is this transaction's own first record. */
  private void checkCanEverFit(long more, long share) throws NotWrittenException {
    if (hasArchive()) {
      return;
    }
    long usable = log.space.usable();
    String advice = "; commit or abort it, and use a larger ring or an archive";
    if (bytesWritten + credit + more > usable) {
      throw new TooLargeException(
          writer.status.file(),
          "the transaction would pass the limit of " + usable + " bytes" + advice);
    }
    if (log.end.lsn() - firstLsn + credit + more > share) {
      throw new LogFullException(
          writer.status.file(),
          "the log has filled up since this transaction began at LSN " + firstLsn + advice,
          null);
    }
  }

  @Override
  public long savepoint() {
    require(State.OPEN);
    return liveLsn;
  }

  @Override
  public void walkBack(RecordHandler handler) throws IOException {
    RecordVisitor visitor = RecordImpl.visitor(handler);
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

  @Override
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
      writer.awaitDurable(lastLsn);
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
    Priority unpaid = budget > 0 && hasArchive() ? Priority.UNDO : Priority.BEGUN;
    long lsn =
        size <= prepaid
            ? appendFrame(type, Priority.PREPAID, prepaid, false)
            : appendFrame(type, unpaid, 0, false);
    liveLsn = undoNextLsn;
    bytesWritten += size;
    return lsn;
  }

  @Override
  public long commit() throws IOException {
    require(State.OPEN);
    return writer.awaitDurable(end(FrameType.COMMIT));
  }

  @Override
  public CompletableFuture<Long> commitAsync() throws IOException {
    require(State.OPEN);
    return writer.asyncCommits.whenDurable(end(FrameType.COMMIT));
  }

  @Override
  public void abort() throws IOException {
    requireCanRollBack();
    if (undoer != null && liveLsn != 0) {
      undoDownTo(0, undoer);
    }
    long lsn = end(FrameType.ABORT);
    // Without updates there is nothing to wait for: a crash drops the transaction just the same.
    if (undoer != null) {
      writer.awaitDurable(lsn);
    }
  }

  @Override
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

  /** Inserts the last frame, and returns its LSN, or 0 if the transaction wrote nothing. */
  long end(FrameType type) throws IOException {
    writer.status.checkRunning();
    long lsn = 0;
    if (firstLsn != 0) {
      lane().beginFrame(type, 0);
      lsn = appendFrame(type, Priority.PREPAID, credit, false);
    } else if (lane != null) {
      lane.pinRelease(Lane.NONE); // left by a first record that found no room
    }
    state = State.ENDED;
    Lane own = lane;
    lane = null;
    if (own != null) {
      writer.lanes.release(own);
    }
    return lsn;
  }

  /** No call follows the append, so no error can leave the next frame pointing at a wrong one. */
  private long appendFrame(FrameType type, Priority priority, long amount, boolean mayStage)
      throws IOException {
    lastLsn =
        writer.appender.appendLinked(lane(), type, firstLsn, lastLsn, priority, amount, mayStage);
    if (firstLsn == 0) {
      firstLsn = lastLsn;
    }
    credit += priority == Priority.PREPAID ? -amount : amount;
    return lastLsn;
  }

  private Lane lane() {
    if (lane == null) {
      lane = writer.lanes.acquire();
    }
    return lane;
  }

  private Chain chain() throws IOException {
    return log.reader.chainThrough(lastLsn);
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
