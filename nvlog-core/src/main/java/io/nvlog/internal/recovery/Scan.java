package io.nvlog.internal.recovery;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a log from its oldest needed frame to its limit, and decides what it holds. It writes
 * nothing, and its memory grows only with the transactions that are open at one time.
 *
 * <pre>
 *  at an LSN                                    below stable LSN    above it
 *  a whole frame, chained to its transaction    keep                keep (*)
 *  a whole frame whose predecessor was lost     damage              drop
 *  a gap marker                                 skip the gap        skip the gap
 *  anything else                                damage              a hole: try the next line
 *
 *  (*) dropped if a hole came before it, and the {@link HoleRule} cuts the log off there
 * </pre>
 *
 * The stable LSN is the highest that the superblock or any whole frame names.
 */
final class Scan {
  private static final long NO_GAP = -1;

  private final FrameCursor cursor;
  private final Superblock block;
  private final long endLsn;
  private final HoleRule rule;

  private final Map<Long, Chain> open = new LinkedHashMap<>();
  private final List<LsnRange> gaps = new ArrayList<>();
  private final List<LsnRange> dropped = new ArrayList<>();
  private long stableLsn;
  private long firstDropLsn = Long.MAX_VALUE;
  private long cutLsn = Long.MAX_VALUE;
  private long lastFrameEndLsn;
  private long gapFromLsn = NO_GAP;
  private long lastTraceEndLsn;
  private long committed;
  private long torn;
  private long orphaned;

  /** A transaction that has not ended so far. */
  private static final class Chain {
    long lastLsn;
    long undoBudget;
    boolean undoable;
  }

  Scan(FrameCursor cursor, Superblock block, long limit, HoleRule rule) {
    this.cursor = cursor;
    this.block = block;
    this.endLsn = block.closedCleanly() ? block.stableLsn() : limit;
    this.stableLsn = block.stableLsn();
    this.rule = rule;
  }

  Verdict run() throws IOException {
    for (long lsn = block.checkpoint().retainedLsn(); lsn < endLsn; ) {
      if (cursor.tryLoad(lsn, endLsn)) {
        visitWhole();
        lsn = cursor.endLsn();
      } else {
        drop(lsn);
        if (lsn < cutLsn) {
          cutLsn = Math.min(cutLsn, rule.cutLsn(lsn));
        }
        if (cursor.isTorn()) {
          torn++;
          lastTraceEndLsn = lsn + Frame.LINE;
        }
        lsn += Frame.LINE;
      }
      if (firstDropLsn < stableLsn) {
        throw cursor.damaged(firstDropLsn);
      }
    }
    // The stretch before the limit that nobody had reached is a gap, but no loss.
    endGap(endLsn, lastTraceEndLsn);
    return verdict();
  }

  private void visitWhole() {
    long lsn = cursor.lsn();
    boolean cutOff = lsn >= cutLsn;
    if (cursor.type() == FrameType.GAP) {
      // Above the stable LSN, it is the seal of a recovery that crashed before it was done.
      if (!cutOff && lsn >= block.stableLsn()) {
        endGap(lsn, lsn);
        gaps.add(new LsnRange(lsn, cursor.endLsn()));
      }
      return;
    }
    stableLsn = Math.max(stableLsn, cursor.stableLsn());
    lastFrameEndLsn = cursor.endLsn();
    if (cutOff || !extendChain()) {
      drop(lsn);
      orphaned++;
      lastTraceEndLsn = cursor.endLsn();
      return;
    }
    endGap(lsn, lsn);
    if (cursor.type().commits() && cursor.lastRecordLsn() >= block.checkpoint().lsn()) {
      committed++;
    }
  }

  /** Adds the frame to its transaction, unless the frame before it there was lost. */
  private boolean extendChain() {
    FrameType type = cursor.type();
    if (type.standsAlone()) {
      return true;
    }
    Long id = cursor.transactionId();
    Chain chain = open.get(id);
    // A transaction that began before the scan did is one that a checkpoint has let go of.
    boolean unbroken =
        chain == null
            ? cursor.previousLsn() < block.checkpoint().retainedLsn()
            : cursor.previousLsn() == chain.lastLsn;
    if (!unbroken) {
      return false;
    }
    if (type.ends()) {
      open.remove(id);
      return true;
    }
    if (chain == null) {
      chain = new Chain();
      open.put(id, chain);
    }
    chain.lastLsn = cursor.lsn();
    long compensation = Frame.compensationFootprint(cursor.payloadLength());
    if (type == FrameType.UPDATE) {
      chain.undoable = true;
      chain.undoBudget += compensation;
    } else if (type.takesBack()) {
      chain.undoBudget = Math.max(0, chain.undoBudget - compensation);
    }
    return true;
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

  private Verdict verdict() {
    List<Verdict.Loser> losers = new ArrayList<>();
    open.forEach(
        (id, chain) -> {
          if (chain.undoable) {
            losers.add(new Verdict.Loser(id, chain.lastLsn, chain.undoBudget));
          }
        });
    boolean cacheLost = rule.cacheLost(cutLsn, lastFrameEndLsn);
    var tally =
        new Verdict.Tally(cacheLost, committed, open.size(), torn, orphaned, List.copyOf(dropped));
    return new Verdict(endLsn, stableLsn, gaps, losers, tally);
  }
}
