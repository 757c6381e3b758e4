package io.nvlog.cli.inspect;

import io.nvlog.cli.inspect.Flaw.Kind;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import java.io.Closeable;
import java.io.IOException;

/**
 * Reads a log in LSN order, and judges it as recovery does. But where recovery refuses the log,
 * this names the range and goes on at the next whole frame.
 *
 * <pre>
 *  at an LSN                                   below the horizon   above it
 *  a whole frame, chained to its transaction   keep                keep (*)
 *  a whole frame whose predecessor is damaged  keep; it is broken  the same
 *  any other whole frame                       damaged             drop
 *  bytes that are missing or cannot be read    damaged             damaged
 *  anything else but a gap marker              damaged             torn
 *
 *  (*) dropped if something torn came before it and the log stops at holes
 * </pre>
 */
public final class Walk implements Closeable {
  private final Subject subject;
  private final Meter meter;
  private final ExtentReader bytes;
  private final FrameCursor cursor;
  private final long endLsn;
  private long stableLsn;
  private boolean pastHole;

  /** Hears what a walk finds, in LSN order. */
  public interface Listener {
    /** Hears of a whole frame or a gap, which recovery keeps unless it is {@code dropped}. */
    default void frame(FrameCursor frame, boolean dropped) throws IOException {}

    /** Hears of a range without a whole frame. */
    default void flaw(Flaw flaw) throws IOException {}

    /** Hears of a transaction after its last frame, or at the end of the log if it has no end. */
    default void transaction(Fate fate) throws IOException {}

    /** Tells whether the walk should go on to an LSN. */
    default boolean wants(long lsn) {
      return true;
    }
  }

  /** Prepares to walk a subject any number of times. */
  public Walk(Subject subject, Meter meter) {
    this.subject = subject;
    this.meter = meter;
    this.bytes = new ExtentReader(subject.disk(), subject.extents());
    this.cursor = new FrameCursor(new Frame(subject.block().identity().salt()), bytes);
    this.endLsn = subject.endLsn();
  }

  /**
   * Returns where to start so as not to miss an LSN: a frame boundary at or before it, and not
   * below {@code floorLsn}, which is one. Only from the horizon on can a crash's work be judged.
   */
  public long startFor(long lsn, long floorLsn) throws IOException {
    long at = Math.min(lsn & -Frame.LINE, stableLsn());
    while (at > floorLsn && at < stableLsn() && !cursor.tryLoad(at, endLsn)) {
      Extent extent = bytes.extentOf(at);
      at = (extent.absence() == null ? at : extent.fromLsn()) - Frame.LINE;
    }
    return Math.max(at, floorLsn);
  }

  /** Returns the highest horizon that the header or any whole frame names. */
  private long stableLsn() throws IOException {
    if (stableLsn == 0) {
      long fromLsn = subject.block().stableLsn();
      stableLsn = fromLsn;
      for (long lsn = fromLsn; lsn < endLsn; ) {
        meter.advance("reading the newest part", lsn - fromLsn, endLsn - fromLsn);
        boolean whole = cursor.tryLoad(lsn, endLsn);
        if (whole && cursor.type() != FrameType.GAP) {
          stableLsn = Math.max(stableLsn, cursor.stableLsn());
        }
        lsn = whole ? cursor.endLsn() : lsn + Frame.LINE;
      }
    }
    return stableLsn;
  }

  /** Walks from a frame boundary that is not above the horizon. */
  public void run(String task, long startLsn, Listener listener) throws IOException {
    boolean stopsAtHole = subject.block().run().stopsAtHole(subject.disk().bootId());
    long durableLsn = stableLsn();
    Transactions transactions = new Transactions(startLsn);
    pastHole = false;
    for (long lsn = startLsn; lsn < endLsn; ) {
      if (!listener.wants(lsn)) {
        return;
      }
      meter.advance(task, lsn - startLsn, endLsn - startLsn);
      if (!cursor.tryLoad(lsn, endLsn)) {
        lsn = skipFlaw(lsn, transactions, listener);
        continue;
      }
      if (cursor.type() == FrameType.GAP) {
        listener.frame(cursor, false);
      } else if (transactions.follows(cursor) && !(stopsAtHole && pastHole)) {
        Fate fate = transactions.add(cursor);
        listener.frame(cursor, false);
        if (fate != null) {
          listener.transaction(fate);
        }
      } else if (lsn < durableLsn) {
        transactions.noteDamage(lsn, cursor.endLsn());
        listener.flaw(
            flaw(Kind.DAMAGED, lsn, cursor.endLsn(), "the frame does not follow its transaction"));
      } else {
        pastHole = true;
        listener.frame(cursor, true);
      }
      lsn = cursor.endLsn();
    }
    for (Fate fate : transactions.unended()) {
      listener.transaction(fate);
    }
  }

  /** Reports what starts at an LSN whose load has just failed, and returns where it ends. */
  private long skipFlaw(long fromLsn, Transactions transactions, Listener listener)
      throws IOException {
    Extent extent = bytes.extentOf(fromLsn);
    boolean durable = fromLsn < stableLsn;
    long boundLsn = Math.min(extent.toLsn(), durable ? stableLsn : endLsn);
    long toLsn = extent.absence() == null ? fromLsn : extent.toLsn();
    long traceEndLsn = fromLsn;
    while (toLsn < boundLsn && !cursor.tryLoad(toLsn, endLsn)) {
      toLsn += Frame.LINE;
      traceEndLsn = cursor.isTorn() ? toLsn : traceEndLsn;
    }
    String fault = bytes.faultIn(fromLsn, toLsn);
    long freedLsn = subject.freedUpTo(fromLsn, extent);
    Flaw flaw;
    if (freedLsn > fromLsn) {
      toLsn = Math.min(freedLsn, endLsn);
      flaw = flaw(Kind.OVERTAKEN, fromLsn, toLsn, "the writer moved on before this was read");
    } else if (extent.absence() != null) {
      flaw = flaw(Kind.DAMAGED, fromLsn, toLsn, extent.absence());
    } else if (fault != null) {
      flaw = flaw(Kind.DAMAGED, fromLsn, toLsn, "the file cannot be read: " + fault);
    } else if (durable) {
      flaw = flaw(Kind.DAMAGED, fromLsn, toLsn, "what had been durable is no longer intact");
    } else {
      return skipHole(fromLsn, toLsn, traceEndLsn, listener);
    }
    transactions.noteDamage(fromLsn, toLsn);
    listener.flaw(flaw);
    return toLsn;
  }

  /** A hole goes on past the end of the ring. What nobody had reached before the limit is none. */
  private long skipHole(long fromLsn, long scannedLsn, long tracedLsn, Listener listener)
      throws IOException {
    long toLsn = scannedLsn;
    long traceEndLsn = tracedLsn;
    while (toLsn < endLsn && isReadable(toLsn) && !cursor.tryLoad(toLsn, endLsn)) {
      toLsn += Frame.LINE;
      traceEndLsn = cursor.isTorn() ? toLsn : traceEndLsn;
    }
    pastHole = true;
    long lossEndLsn = toLsn == endLsn ? traceEndLsn : toLsn;
    if (lossEndLsn > fromLsn) {
      listener.flaw(flaw(Kind.TORN, fromLsn, lossEndLsn, "the crash came before this was whole"));
    }
    return toLsn;
  }

  private boolean isReadable(long lsn) {
    return bytes.extentOf(lsn).absence() == null && bytes.faultIn(lsn, lsn + Frame.LINE) == null;
  }

  private Flaw flaw(Kind kind, long fromLsn, long toLsn, String reason) {
    Extent extent = bytes.extentOf(fromLsn);
    return new Flaw(kind, fromLsn, toLsn, extent.file(), extent.offsetOf(fromLsn), reason);
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }
}
