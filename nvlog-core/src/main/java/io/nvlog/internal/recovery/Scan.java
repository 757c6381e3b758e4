package io.nvlog.internal.recovery;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a log in LSN order, and decides what it holds. Recovery and the command-line tool both
 * judge a log by this class. It writes nothing, and its memory grows only with the transactions
 * that are open at one time.
 *
 * <pre>
 *  at an LSN                                    below stable LSN    above it
 *  a whole frame, chained to its transaction    keep                keep (*)
 *  a whole frame whose predecessor was lost     damage              drop
 *  a gap marker                                 skip the gap        skip the gap
 *  bytes that cannot be read                    damage              damage
 *  anything else                                damage              a hole: try the next line
 *
 *  (*) dropped if a hole came before it, and the {@link HoleRule} cuts the log off there
 * </pre>
 *
 * The stable LSN is the highest that the superblock or any whole frame names. Damage ends the scan,
 * unless the {@link Listener} goes on past it. A frame whose predecessor was in such damage is
 * kept, and its transaction counts as broken.
 */
public final class Scan {
  private static final long NO_GAP = -1;

  private final FrameCursor cursor;
  private final Superblock block;
  private final HoleRule rule;
  private final long endLsn;
  private final Listener listener;

  private final Transactions transactions;
  private final List<LsnRange> gaps = new ArrayList<>();
  private final List<LsnRange> dropped = new ArrayList<>();
  private long nextLsn;
  private long stableLsn;
  private long firstDropLsn = Long.MAX_VALUE;
  private long cutLsn = Long.MAX_VALUE;
  private long lastFrameEndLsn;
  private long gapFromLsn = NO_GAP;
  private long lastTraceEndLsn;
  private long committed;
  private long torn;
  private long orphaned;

  /** Hears what a scan finds, in LSN order. By default it hears nothing, and refuses damage. */
  public interface Listener {
    /** Tells whether the scan should go on to an LSN. */
    default boolean wants(long lsn) {
      return true;
    }

    /** Hears of a whole frame or a gap, which recovery keeps unless it is {@code dropped}. */
    default void frame(FrameCursor frame, boolean dropped) throws IOException {}

    /** Hears of a transaction after its last frame, or at the end of the log if it has no end. */
    default void transaction(Fate fate) throws IOException {}

    /** Hears of a hole. The stretch at the end that no writer had reached is left out. */
    default void torn(long fromLsn, long toLsn) throws IOException {}

    /** Tells whether a load that has just failed met bytes that are missing or unreadable. */
    default boolean wasUnreadable(FrameCursor failed) {
      return false;
    }

    /** Hears of damage where a load has just failed, and returns the later LSN to go on at. */
    default long skipDamage(FrameCursor failed) throws IOException {
      throw failed.damaged(failed.lsn());
    }

    /** Hears of a whole frame that is damage, because it does not follow its transaction. */
    default void stray(FrameCursor frame) throws IOException {
      throw frame.damaged(frame.lsn());
    }
  }

  /** Prepares the scan of a recovery, from the oldest needed frame on. */
  Scan(FrameCursor cursor, Superblock block, long limit, HoleRule rule) {
    this(
        cursor,
        block,
        rule,
        new LsnRange(
            block.checkpoint().retainedLsn(), block.closedCleanly() ? block.stableLsn() : limit),
        new Listener() {});
  }

  /**
   * Prepares to scan a range that starts on a frame boundary, not above the stable LSN. If the
   * listener goes on past damage, the superblock has to name the {@link #highestStableLsn}.
   */
  public Scan(
      FrameCursor cursor, Superblock block, HoleRule rule, LsnRange range, Listener listener) {
    this.cursor = cursor;
    this.block = block;
    this.rule = rule;
    this.nextLsn = range.fromLsn();
    this.endLsn = range.toLsn();
    this.listener = listener;
    this.transactions = new Transactions(nextLsn);
    this.stableLsn = block.stableLsn();
  }

  /**
   * Reads ahead for the stable LSN that a scan would only learn on its way. With that, damage can
   * be told from a hole as soon as it is met.
   */
  public static long highestStableLsn(FrameCursor cursor, long knownLsn, long endLsn)
      throws IOException {
    long highest = knownLsn;
    for (long lsn = knownLsn; lsn < endLsn; ) {
      boolean whole = cursor.tryLoad(lsn, endLsn);
      if (whole && cursor.type() != FrameType.GAP) {
        highest = Math.max(highest, cursor.stableLsn());
      }
      lsn = whole ? cursor.endLsn() : lsn + Frame.LINE;
    }
    return highest;
  }

  /** Scans, once. If the listener stops it early, the verdict is only about what was read. */
  public Verdict run() throws IOException {
    advanceTo(endLsn);
    long lsn = nextLsn;
    // The stretch before the limit that nobody had reached is a gap, but no loss.
    endGap(lsn, lastTraceEndLsn);
    List<Fate> unended = transactions.unended();
    if (lsn >= endLsn) {
      for (Fate fate : unended) {
        listener.transaction(fate);
      }
    }
    boolean cacheLost = rule.cacheLost(cutLsn, lastFrameEndLsn);
    var tally =
        new Verdict.Tally(
            cacheLost, committed, unended.size(), torn, orphaned, List.copyOf(dropped));
    return new Verdict(endLsn, stableLsn, gaps, transactions.losers(), tally);
  }

  /** Does the part of {@link #run} for the frames that start below an LSN, at most the end. */
  void advanceTo(long boundLsn) throws IOException {
    long lsn = nextLsn;
    while (lsn < boundLsn && listener.wants(lsn)) {
      if (cursor.tryLoad(lsn, endLsn)) {
        lsn = cursor.endLsn();
        visitWhole();
      } else if (lsn < stableLsn || listener.wasUnreadable(cursor)) {
        long fromLsn = lsn;
        lsn = listener.skipDamage(cursor);
        transactions.noteDamage(fromLsn, lsn);
      } else {
        lsn = stepOverHole(lsn);
      }
    }
    nextLsn = lsn;
  }

  private void visitWhole() throws IOException {
    long lsn = cursor.lsn();
    boolean cutOff = lsn >= cutLsn;
    if (cursor.type() == FrameType.GAP) {
      // Above the stable LSN, it is the seal of a recovery that crashed before it was done.
      if (cutOff) {
        drop(lsn);
      } else if (lsn >= block.stableLsn()) {
        endGap(lsn, lsn);
        gaps.add(new LsnRange(lsn, cursor.endLsn()));
        if (cursor.endLsn() < endLsn) {
          dropped.add(gaps.getLast()); // a hole between frames, which nobody has been told of
        }
      }
      listener.frame(cursor, false);
      return;
    }
    stableLsn = Math.max(stableLsn, cursor.stableLsn());
    if (firstDropLsn < stableLsn) {
      throw cursor.damaged(firstDropLsn); // what was taken for a hole had been durable
    }
    lastFrameEndLsn = cursor.endLsn();
    if (!cutOff && transactions.follows(cursor)) {
      keep();
    } else if (lsn < stableLsn) {
      transactions.noteDamage(lsn, cursor.endLsn());
      listener.stray(cursor);
    } else {
      drop(lsn);
      orphaned++;
      lastTraceEndLsn = cursor.endLsn();
      listener.frame(cursor, true);
    }
  }

  private void keep() throws IOException {
    endGap(cursor.lsn(), cursor.lsn());
    if (cursor.type().commits() && cursor.lastRecordLsn() >= block.checkpoint().lsn()) {
      committed++;
    }
    Fate fate = transactions.add(cursor);
    listener.frame(cursor, false);
    if (fate != null) {
      listener.transaction(fate);
    }
  }

  /** Drops the lines from one whose load has just failed on, and returns where they end. */
  private long stepOverHole(long fromLsn) throws IOException {
    drop(fromLsn);
    long lsn = fromLsn;
    do {
      if (lsn < cutLsn) {
        cutLsn = Math.min(cutLsn, rule.cutLsn(lsn));
      }
      lsn += Frame.LINE;
      if (cursor.isTorn()) {
        torn++;
        lastTraceEndLsn = lsn;
      }
    } while (lsn < endLsn && !cursor.tryLoad(lsn, endLsn) && !listener.wasUnreadable(cursor));
    long lossEndLsn = lsn < endLsn ? lsn : lastTraceEndLsn;
    if (lossEndLsn > fromLsn) {
      listener.torn(fromLsn, lossEndLsn);
    }
    return lsn;
  }

  private void drop(long lsn) {
    firstDropLsn = Math.min(firstDropLsn, lsn);
    if (gapFromLsn == NO_GAP) {
      gapFromLsn = lsn;
    }
  }

  private void endGap(long toLsn, long lossToLsn) {
    if (gapFromLsn != NO_GAP) {
      gaps.add(new LsnRange(gapFromLsn, toLsn));
      if (lossToLsn > gapFromLsn) {
        dropped.add(new LsnRange(gapFromLsn, lossToLsn));
      }
      gapFromLsn = NO_GAP;
    }
  }
}
