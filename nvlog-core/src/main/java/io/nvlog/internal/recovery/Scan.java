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
 *  at an LSN                                    below the horizon   above it
 *  a whole frame, chained to its transaction    keep                keep (*)
 *  a whole frame whose predecessor was lost     damage              drop
 *  a gap marker                                 skip the gap        skip the gap
 *  anything else                                damage              a hole: try the next line
 *
 *  (*) dropped if a hole came before it and the log stops at holes
 * </pre>
 *
 * The horizon is the highest that the superblock or any whole frame names.
 */
final class Scan {
  private static final long NO_GAP = -1;

  private final FrameCursor cursor;
  private final Superblock block;
  private final long endLsn;
  private final boolean machineCrashAssumed;
  private final boolean stopsAtHole;

  private final Map<Long, Chain> open = new LinkedHashMap<>();
  private final List<LsnRange> gaps = new ArrayList<>();
  private final List<LsnRange> dropped = new ArrayList<>();
  private long horizonLsn;
  private long firstDropLsn = Long.MAX_VALUE;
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

  Scan(FrameCursor cursor, Superblock block, long limit, long bootId) {
    this.cursor = cursor;
    this.block = block;
    this.endLsn = block.closedCleanly() ? block.horizonLsn() : limit;
    this.horizonLsn = block.horizonLsn();
    this.machineCrashAssumed = block.run().machineCrashAssumed(bootId);
    this.stopsAtHole = block.run().stopsAtHole(bootId);
  }

  Verdict run() throws IOException {
    for (long lsn = block.checkpoint().retainedLsn(); lsn < endLsn; ) {
      if (cursor.tryLoad(lsn, endLsn)) {
        visitWhole();
        lsn = cursor.endLsn();
      } else {
        drop(lsn);
        if (cursor.isTorn()) {
          torn++;
          lastTraceEndLsn = lsn + Frame.LINE;
        }
        lsn += Frame.LINE;
      }
      if (firstDropLsn < horizonLsn) {
        throw cursor.damaged(firstDropLsn);
      }
    }
    // The stretch before the limit that nobody had reached is a gap, but no loss.
    endGap(endLsn, lastTraceEndLsn);
    return verdict();
  }

  private void visitWhole() {
    long lsn = cursor.lsn();
    boolean cutOff = stopsAtHole && firstDropLsn < lsn;
    if (cursor.type() == FrameType.GAP) {
      // Above the horizon, it is the seal of a recovery that crashed before it was done.
      if (!cutOff && lsn >= block.horizonLsn()) {
        endGap(lsn, lsn);
        gaps.add(new LsnRange(lsn, cursor.endLsn()));
      }
      return;
    }
    horizonLsn = Math.max(horizonLsn, cursor.horizonLsn());
    if (cutOff || !extendChain()) {
      drop(lsn);
      orphaned++;
      lastTraceEndLsn = cursor.endLsn();
      return;
    }
    endGap(lsn, lsn);
    if (cursor.type().commits() && lsn >= block.checkpoint().lsn()) {
      committed++;
    }
  }

  /** Adds the frame to its transaction, unless the frame before it there was lost. */
  private boolean extendChain() {
    FrameType type = cursor.type();
    if (type == FrameType.SINGLE) {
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
    var tally =
        new Verdict.Tally(
            machineCrashAssumed, committed, open.size(), torn, orphaned, List.copyOf(dropped));
    return new Verdict(endLsn, horizonLsn, gaps, losers, tally);
  }
}
