package io.nvlog.cli.salvage;

import io.nvlog.cli.inspect.Flaw;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.inspect.Walk;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.recovery.Fate;
import io.nvlog.internal.recovery.Fate.Ending;
import io.nvlog.internal.recovery.Fate.Integrity;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/**
 * Decides which frames the new log gets, and names every transaction that it will lack.
 *
 * <pre>
 *  the transaction                                 its frames   a loss?
 *  whole, and committed or aborted                 kept         no
 *  whole and unfinished                            kept (*)     no
 *  broken, or began before the start               left out     if it commits at or after the
 *                                                               start, or has updates
 *  ... but began earlier and is done with by then  kept         no
 *  in doubt                                        left out     yes
 *
 *  (*) so that an engine can undo it, as after any crash
 * </pre>
 *
 * With a cut, the new log is what a crash at the first damage would have left, except that nothing
 * which ended below the checkpoint is left to be undone.
 */
public final class Plan implements Walk.Listener {
  private static final long NO_CUT = Long.MAX_VALUE;

  private final Subject subject;
  private final LogStart start;
  private final boolean cutsAtDamage;
  private final Losses losses;

  private final Set<Long> leftOut = new HashSet<>();
  private final Reading reading = new Reading();
  private long cutLsn = NO_CUT;
  private long kept;
  private long behindCut;

  /** Hears what the new log will lack. */
  public interface Losses {
    /** Hears of a range that cannot be read. */
    void flaw(Flaw flaw) throws IOException;

    /** Hears of a transaction of which something can be read. */
    void transaction(Fate fate) throws IOException;

    /** Hears of a commit that a crash cut off, and that recovery would drop too. */
    void droppedCommit(long transactionId, long commitLsn) throws IOException;
  }

  /** Plans a log that starts at a frame boundary, once a walk from there has told it all. */
  public Plan(Subject subject, LogStart start, boolean cutsAtDamage, Losses losses) {
    this.subject = subject;
    this.start = start;
    this.cutsAtDamage = cutsAtDamage;
    this.losses = losses;
  }

  @Override
  public void frame(FrameCursor frame, boolean dropped) throws IOException {
    reading.add(frame, dropped);
    if (dropped && frame.type().commits()) {
      long id = frame.type().standsAlone() ? frame.lsn() : frame.transactionId();
      losses.droppedCommit(id, frame.lastRecordLsn());
    }
  }

  @Override
  public void flaw(Flaw flaw) throws IOException {
    if (flaw.kind() == Flaw.Kind.OVERTAKEN) {
      throw new IOException(flaw.file() + ": a writer is changing the log; stop it first");
    }
    // What only a subscription needs is in the checkpoint already, so later commits may build on
    // it.
    boolean recovered = flaw.toLsn() > subject.block().checkpoint().retainedLsn();
    if (cutsAtDamage && recovered && flaw.kind() == Flaw.Kind.DAMAGED) {
      cutLsn = Math.min(cutLsn, flaw.fromLsn());
    }
    losses.flaw(flaw);
  }

  @Override
  public void transaction(Fate fate) throws IOException {
    boolean needed = fate.ending() == Ending.COMMITTED && fate.lastLsn() >= start.position();
    boolean inDoubt = fate.ending() == Ending.IN_DOUBT;
    if (fate.id() >= cutLsn) {
      behindCut += needed ? 1 : 0;
    } else if (isCut() && (fate.lastLsn() >= cutLsn || inDoubt)) {
      // What it wrote before the cut stays to be undone, if all of that is there. But the pages
      // have the outcome of one that ended below the checkpoint, and an undo would split that.
      if (fate.id() < startLsn() || (!inDoubt && fate.lastLsn() < checkpointLsn())) {
        leftOut.add(fate.id());
      }
      if (needed || inDoubt) {
        losses.transaction(fate);
      }
    } else if (!inDoubt && isComplete(fate, needed)) {
      kept += needed && fate.lastLsn() >= checkpointLsn() ? 1 : 0;
    } else {
      leftOut.add(fate.id());
      if (needed || inDoubt || fate.hasUpdates()) {
        losses.transaction(fate);
      }
    }
  }

  private static boolean isComplete(Fate fate, boolean needed) {
    return fate.integrity() == Integrity.WHOLE
        || (fate.integrity() == Integrity.BEGAN_EARLIER
            && fate.ending() != Ending.UNFINISHED
            && !needed);
  }

  /** Tells whether the new log gets a frame that recovery would not drop. */
  boolean keeps(FrameCursor frame) {
    return frame.type() != FrameType.GAP
        && frame.lsn() < cutLsn
        && (frame.type().standsAlone() || !leftOut.contains(frame.transactionId()));
  }

  /** Tells whether another walk found the frames that this plan was made for. */
  boolean fits(Reading other) {
    return reading.matches(other);
  }

  /** Returns the first LSN of the new log. */
  public long startLsn() {
    return start.frameLsn();
  }

  /**
   * Returns how far back the new log can be read, which subscriptions may put before the
   * checkpoint.
   */
  public LogStart start() {
    return start;
  }

  /** Returns the checkpoint of the new log. It moves only for a later start. */
  public long checkpointLsn() {
    var checkpoint = subject.block().checkpoint();
    return startLsn() > checkpoint.retainedLsn()
        ? Math.max(startLsn(), checkpoint.lsn())
        : checkpoint.lsn();
  }

  /** Returns how many commits the new log has at or after its checkpoint. */
  public long keptCommits() {
    return kept;
  }

  /** Tells whether the new log stops at some damage. */
  public boolean isCut() {
    return cutLsn != NO_CUT;
  }

  /** Returns where it stops, if it {@link #isCut}. */
  public long cutLsn() {
    return cutLsn;
  }

  /** Returns how many commits were found of transactions that began at or after the cut. */
  public long commitsBehindCut() {
    return behindCut;
  }
}
