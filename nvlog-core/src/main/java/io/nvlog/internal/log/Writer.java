package io.nvlog.internal.log;

import io.nvlog.FlushPolicy;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Appender;
import io.nvlog.internal.ring.Lane;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.ring.Status;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes one-record transactions, and starts the others. */
public final class Writer {
  final Lanes lanes;
  final Space space;
  final Appender appender;
  final Status status;
  final Reader reader;

  /** Whether a transaction's records may wait for its commit. */
  final boolean lazy;

  /** Whether an open transaction keeps the ring from being freed. */
  final boolean transactionsPinRing;

  private final AsyncCommits asyncCommits;
  private final boolean readOnly;
  private final int maxRecordLength;
  private final AtomicReference<@Nullable List<OpenTransaction>> losers;

  /** How long {@link #appendSingle} waits. */
  public enum Wait {
    /** Until the record is stored and fenced. */
    STORED,

    /** Until it would be recovered. */
    DURABLE
  }

  Writer(
      OpenedLog log,
      RunOptions options,
      Lanes lanes,
      Space space,
      Appender appender,
      AsyncCommits asyncCommits,
      Reader reader) {
    this.lanes = lanes;
    this.space = space;
    this.appender = appender;
    this.status = log.status();
    this.reader = reader;
    this.lazy = options.flushPolicy() == FlushPolicy.ON_COMMIT;
    this.transactionsPinRing = log.archive() == null;
    this.asyncCommits = asyncCommits;
    this.readOnly = options.readOnly();
    this.maxRecordLength = (int) Math.min(log.ring().capacity() / 4, Frame.MAX_PAYLOAD_LENGTH);
    this.losers =
        new AtomicReference<>(
            log.verdict().losers().stream()
                .map(loser -> OpenTransaction.resume(this, loser))
                .toList());
  }

  /** Commits a transaction of one record, and returns its LSN. */
  public <T> long appendSingle(Copier<T> copier, T source, int from, long length, Wait wait)
      throws IOException {
    int bodyLength = checkRecord(length);
    Lane lane = lanes.acquire();
    try {
      long lsn;
      if (source instanceof byte[] array && appender.prefersArray(bodyLength)) {
        lsn = appender.appendArray(lane, array, from, bodyLength);
      } else {
        int at = lane.beginFrame(FrameType.SINGLE, bodyLength);
        copier.copy(source, from, lane.bytes(), at + Frame.HEADER_LENGTH, bodyLength);
        lsn = appender.append(lane, FrameType.SINGLE, 0, 0, 0, false);
      }
      if (wait == Wait.DURABLE) {
        appender.awaitDurable(lane, lsn);
      }
      return lsn;
    } finally {
      lanes.release(lane);
    }
  }

  /** Waits until a stored frame would be recovered. */
  public void awaitDurable(long lsn) throws IOException {
    if (appender.commitsWait()) {
      Lane lane = lanes.acquire();
      try {
        appender.awaitDurable(lane, lsn);
      } finally {
        lanes.release(lane);
      }
    }
  }

  /** As {@link #awaitDurable}, for an LSN that a user gave. */
  public void awaitInserted(long lsn) throws IOException {
    // The tail's line is contended, so it is read only where a wrong LSN would wait for ever.
    if (appender.commitsWait() && lsn >= space.tail()) {
      throw new IllegalArgumentException("LSN " + lsn + " has not been given out");
    }
    awaitDurable(lsn);
  }

  /** Returns a future that gives the LSN of a stored frame once that would be recovered. */
  public CompletableFuture<Long> whenDurable(long lsn) throws IOException {
    if (appender.commitsSync()) {
      return asyncCommits.whenSynced(lsn);
    }
    awaitDurable(lsn);
    return CompletableFuture.completedFuture(lsn);
  }

  /** Begins a transaction, whose records are undone if it has an undoer and just dropped if not. */
  public OpenTransaction begin(@Nullable Undoer undoer) throws IOException {
    checkWritable();
    return new OpenTransaction(this, undoer);
  }

  /** Hands over, once, the transactions that recovery found unfinished with updates to undo. */
  List<OpenTransaction> takeLosers() throws IOException {
    checkWritable();
    List<OpenTransaction> taken = losers.getAndSet(null);
    if (taken == null) {
      throw new IllegalStateException("recovery has run on this log already");
    }
    return taken;
  }

  /** Returns the longest payload. */
  public int maxRecordLength() {
    return maxRecordLength;
  }

  /** Throws unless the log takes writes. */
  public void checkWritable() throws IOException {
    status.checkRunning();
    if (readOnly) {
      throw new IllegalStateException(status.file() + " is open read-only");
    }
  }

  /** Throws unless the log takes a payload of this length, and returns the length. */
  int checkRecord(long length) throws IOException {
    checkWritable();
    if (length < 0) {
      throw new IllegalArgumentException("a record's length cannot be " + length);
    }
    if (length > maxRecordLength) {
      throw new TooLargeException(
          status.file(),
          "a record of %d bytes is over the limit of %d (a quarter of the ring, and at most 64 MiB)"
              .formatted(length, maxRecordLength));
    }
    return (int) length;
  }

  /**
   * Returns how much of an undo budget to prepay. With an archive a transaction can outgrow the
   * ring, so past a point its compensations wait for the archive as any record does.
   */
  long prepayable(long undoBudget) {
    return transactionsPinRing
        ? undoBudget
        : Math.clamp(space.usable() / 4 - space.credit(), 0, undoBudget);
  }
}
