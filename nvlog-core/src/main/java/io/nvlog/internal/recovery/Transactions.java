package io.nvlog.internal.recovery;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.recovery.Fate.Ending;
import io.nvlog.internal.recovery.Fate.Integrity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Follows the transactions of a scan. Its memory grows with the open ones, and with the damage. */
final class Transactions {
  private final long startLsn;
  private final Map<Long, Open> open = new LinkedHashMap<>();
  private final NavigableMap<Long, Long> damage = new TreeMap<>();

  private static final class Open {
    Integrity integrity = Integrity.WHOLE;
    long lastLsn;
    long records;
    boolean hasUpdates;
    boolean undoable;
    long undoBudget;

    Fate fate(long id, Ending ending) {
      return new Fate(id, lastLsn, ending, integrity, records, hasUpdates);
    }
  }

  Transactions(long startLsn) {
    this.startLsn = startLsn;
  }

  void noteDamage(long fromLsn, long toLsn) {
    damage.put(fromLsn, toLsn);
  }

  /**
   * Tells whether the frame before this one in its transaction was seen, is damaged, or lies before
   * the scan's start. A recovery meets the last case in transactions that a checkpoint has let go
   * of.
   */
  boolean follows(FrameCursor frame) {
    if (frame.type().standsAlone()) {
      return true;
    }
    long previousLsn = frame.previousLsn();
    Open known = open.get(frame.transactionId());
    return (known == null ? previousLsn < startLsn : previousLsn == known.lastLsn)
        || isDamaged(previousLsn);
  }

  /** Adds a frame that {@link #follows}, and returns the fate of its transaction if it ends it. */
  @Nullable Fate add(FrameCursor frame) {
    FrameType type = frame.type();
    if (type.standsAlone()) {
      return new Fate(
          frame.lsn(),
          frame.lastRecordLsn(),
          Ending.COMMITTED,
          Integrity.WHOLE,
          frame.recordCount(),
          false);
    }
    long id = frame.transactionId();
    Open transaction = open.computeIfAbsent(id, _ -> new Open());
    if (frame.previousLsn() != transaction.lastLsn) {
      transaction.integrity =
          isDamaged(frame.previousLsn()) ? Integrity.BROKEN : Integrity.BEGAN_EARLIER;
    }
    transaction.lastLsn = frame.lsn();
    transaction.records += frame.recordCount();
    transaction.hasUpdates |= type == FrameType.UPDATE || type == FrameType.COMPENSATION;
    long compensation = Frame.compensationFootprint(frame.payloadLength());
    if (type == FrameType.UPDATE) {
      transaction.undoable = true;
      transaction.undoBudget += compensation;
    } else if (type.takesBack()) {
      transaction.undoBudget = Math.max(0, transaction.undoBudget - compensation);
    }
    if (!type.ends()) {
      return null;
    }
    open.remove(id);
    return transaction.fate(id, type.commits() ? Ending.COMMITTED : Ending.ABORTED);
  }

  /** Returns the fates of those that have not ended. */
  List<Fate> unended() {
    return open.entrySet().stream()
        .map(
            entry -> {
              boolean inDoubt = damage.higherKey(entry.getValue().lastLsn) != null;
              Ending ending = inDoubt ? Ending.IN_DOUBT : Ending.UNFINISHED;
              return entry.getValue().fate(entry.getKey(), ending);
            })
        .toList();
  }

  /** Returns those that have not ended, and have updates to undo. */
  List<Verdict.Loser> losers() {
    List<Verdict.Loser> losers = new ArrayList<>();
    open.forEach(
        (id, transaction) -> {
          if (transaction.undoable) {
            losers.add(new Verdict.Loser(id, transaction.lastLsn, transaction.undoBudget));
          }
        });
    return losers;
  }

  private boolean isDamaged(long lsn) {
    Map.Entry<Long, Long> range = damage.floorEntry(lsn);
    return range != null && lsn < range.getValue();
  }
}
