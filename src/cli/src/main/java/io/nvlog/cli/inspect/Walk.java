package io.nvlog.cli.inspect;

import io.nvlog.LsnRange;
import io.nvlog.cli.inspect.Flaw.Kind;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.recovery.Fate;
import io.nvlog.internal.recovery.Scan;
import io.nvlog.internal.recovery.Verdict;
import java.io.Closeable;
import java.io.IOException;

/**
 * Runs recovery's own {@link Scan} over the files of a subject. Where recovery would refuse the
 * log, this names the range, its file and the cause, and has the scan go on at the next whole
 * frame.
 */
public final class Walk implements Closeable {
  private final Subject subject;
  private final Meter meter;
  private final ExtentReader bytes;
  private final FrameCursor cursor;
  private final Jumps jumps;
  private final long endLsn;
  private long stableLsn;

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
    this.jumps = subject.block().jumps();
    this.endLsn = subject.endLsn();
  }

  /**
   * Returns where to start so as not to miss an LSN: a frame boundary at or before it, and not
   * below {@code floorLsn}, which is one. Only from the stable LSN on can a crash's work be judged.
   */
  public long startFor(long lsn, long floorLsn) throws IOException {
    long at = Math.min(lsn & -Frame.LINE, stableLsn());
    while (at > floorLsn && at < stableLsn() && !cursor.tryLoad(at, endLsn)) {
      Extent extent = bytes.extentOf(at);
      at = (extent.absence() == null ? at : extent.fromLsn()) - Frame.LINE;
    }
    return Math.max(at, floorLsn);
  }

  private long stableLsn() throws IOException {
    if (stableLsn == 0) {
      stableLsn = Scan.highestStableLsn(cursor, subject.block().stableLsn(), endLsn);
    }
    return stableLsn;
  }

  /** Walks from a frame boundary that is not above the stable LSN. */
  public Verdict run(String task, long startLsn, Listener listener) throws IOException {
    var block = subject.block().withStable(stableLsn());
    var range = new LsnRange(startLsn, endLsn);
    return new Scan(cursor, block, subject.rule(), range, new Pass(task, startLsn, listener)).run();
  }

  /** Puts what one scan finds in terms of files. */
  private final class Pass implements Scan.Listener {
    private final String task;
    private final long startLsn;
    private final Listener listener;

    Pass(String task, long startLsn, Listener listener) {
      this.task = task;
      this.startLsn = startLsn;
      this.listener = listener;
    }

    @Override
    public boolean wants(long lsn) {
      meter.advance(task, jumps.distance(startLsn, lsn), jumps.distance(startLsn, endLsn));
      return listener.wants(lsn);
    }

    @Override
    public void frame(FrameCursor frame, boolean dropped) throws IOException {
      listener.frame(frame, dropped);
    }

    @Override
    public void transaction(Fate fate) throws IOException {
      listener.transaction(fate);
    }

    @Override
    public void torn(long fromLsn, long toLsn) throws IOException {
      report(Kind.TORN, fromLsn, toLsn, "the crash came before this was whole");
    }

    @Override
    public void stray(FrameCursor frame) throws IOException {
      report(
          Kind.DAMAGED, frame.lsn(), frame.endLsn(), "the frame does not follow its transaction");
    }

    @Override
    public boolean wasUnreadable(FrameCursor failed) {
      long lsn = failed.lsn();
      long lineEndLsn = lsn + Frame.LINE;
      long toLsn = failed.isTorn() ? Math.clamp(failed.endLsn(), lineEndLsn, endLsn) : lineEndLsn;
      return bytes.extentOf(lsn).absence() != null || bytes.faultIn(lsn, toLsn) != null;
    }

    @Override
    public long skipDamage(FrameCursor failed) throws IOException {
      long fromLsn = failed.lsn();
      Extent extent = bytes.extentOf(fromLsn);
      if (extent.isSkipped()) {
        return extent.toLsn(); // the jump's marker is damaged, and has been reported
      }
      String absence = extent.absence();
      long toLsn = absence == null ? nextWholeFrame(fromLsn, extent) : extent.toLsn();
      long freedLsn = Math.min(subject.freedUpTo(fromLsn, extent), endLsn);
      if (freedLsn > fromLsn) {
        report(Kind.OVERTAKEN, fromLsn, freedLsn, "the writer moved on before this was read");
        return freedLsn;
      }
      report(Kind.DAMAGED, fromLsn, toLsn, absence == null ? cause(fromLsn, toLsn) : absence);
      return toLsn;
    }

    private void report(Kind kind, long fromLsn, long toLsn, String reason) throws IOException {
      Extent extent = bytes.extentOf(fromLsn);
      listener.flaw(
          new Flaw(kind, fromLsn, toLsn, extent.file(), extent.offsetOf(fromLsn), reason));
    }
  }

  /** A damaged range lies in one file, and on one side of the stable LSN. */
  private long nextWholeFrame(long damagedLsn, Extent extent) throws IOException {
    long boundLsn = Math.min(extent.toLsn(), damagedLsn < stableLsn ? stableLsn : endLsn);
    long lsn = damagedLsn + Frame.LINE;
    while (lsn < boundLsn && !cursor.tryLoad(lsn, endLsn)) {
      lsn += Frame.LINE;
    }
    return lsn;
  }

  private String cause(long fromLsn, long toLsn) {
    String fault = bytes.faultIn(fromLsn, toLsn);
    return fault == null
        ? "what had been durable is no longer intact"
        : "the file cannot be read: " + fault;
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }
}
