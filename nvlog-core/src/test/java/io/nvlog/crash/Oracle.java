package io.nvlog.crash;

import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.RecordHandler;
import io.nvlog.RecoveryReport;
import io.nvlog.crash.Ledger.Closing;
import io.nvlog.crash.Ledger.Entry;
import io.nvlog.crash.Ledger.Txn;
import io.nvlog.crash.Write.State;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Holds a log that has just been opened against the ledger, through the public API alone. What it
 * finds then becomes binding: what survived has to stay, and what was dropped must not return.
 */
final class Oracle {
  private final NvLog log;
  private final Ledger ledger;
  private final Setup setup;
  private final long checkpointLsn;
  private final long endLsn;

  /** From where the log has to show everything. */
  private final long fromLsn;

  private final Set<Write> seen = new HashSet<>();
  private final List<Txn> replayed = new ArrayList<>();

  /** The LSNs of the commits and then of the records, for comparing two recoveries. */
  private final List<Long> verdict = new ArrayList<>();

  private boolean settled;

  Oracle(NvLog log, Ledger ledger, Setup setup) {
    this.log = log;
    this.ledger = ledger;
    this.setup = setup;
    this.checkpointLsn = log.checkpointLsn();
    this.endLsn = log.endLsn();
    this.fromLsn = setup.archiving() == Setup.Archiving.KEPT ? 0 : checkpointLsn;
  }

  static void check(boolean holds, String problem) {
    if (!holds) {
      throw new AssertionError(problem);
    }
  }

  /** Returns a handler that gathers records into transactions. */
  static RecordHandler byTransaction(List<LogRecord> pending, Consumer<List<LogRecord>> action) {
    return record -> {
      pending.add(record);
      if (record.endsTransaction()) {
        action.accept(pending);
        pending.clear();
      }
    };
  }

  List<Long> verdict() {
    return verdict;
  }

  /** Reads the commits and the records, and checks that each is one that was asked for. */
  void read() throws IOException {
    if (ledger.logId != null) {
      check(log.id().equals(ledger.logId), "promise 1: the log that was created is gone");
      check(
          ledger.expects(checkpointLsn, log.checkpointState()),
          "the checkpoint is not the last one taken");
    }
    check(endLsn >= ledger.endLsn, "promise 3: LSNs would be given out again");
    verdict.add(checkpointLsn);
    List<LogRecord> pending = new ArrayList<>();
    RecordHandler handler = byTransaction(pending, this::seeTransaction);
    if (fromLsn == checkpointLsn) {
      log.replay(handler);
    } else {
      log.replay(fromLsn, handler);
    }
    check(pending.isEmpty(), "promise 2: the replay ends inside a transaction");
    log.scan(
        fromLsn,
        record -> {
          check(seen.add(ledger.recognize(record).write), "promise 3: a record is there twice");
          verdict.add(record.lsn());
        });
  }

  private void seeTransaction(List<LogRecord> records) {
    Txn txn = ledger.recognize(records);
    long floorLsn = replayed.isEmpty() ? fromLsn : replayed.getLast().commit.lowLsn + 1;
    check(
        txn.commit.lowLsn >= floorLsn,
        "promise 2: a commit is out of order, or below the checkpoint");
    replayed.add(txn);
    seen.add(txn.commit);
    verdict.add(txn.commit.lowLsn);
  }

  /** Takes a record of the redo pass, which alone shows compensations. */
  void seeRedo(LogRecord record) {
    Entry entry = ledger.recognize(record);
    if (Ledger.isCompensation(record)) {
      check(seen.add(entry.compensation), "an update has two compensations");
    } else {
      check(
          entry.txn.undoable || seen.contains(entry.txn.commit),
          "redo shows an uncommitted record");
    }
  }

  /** Checks that nothing is missing, and makes the verdict binding. Only the first call counts. */
  void settle() {
    if (settled) {
      return;
    }
    settled = true;
    checkOrder();
    checkReport(log.recoveryReport());
    for (Txn txn : ledger.transactions) {
      settle(txn);
    }
    ledger.logId = log.id();
    ledger.endLsn = endLsn;
    ledger.checkpoints.clear();
    ledger.checkpoints.add(new Ledger.Checkpoint(checkpointLsn, log.checkpointState()));
    ledger.closing = Closing.NOT_BEGUN;
    ledger.deleting = false;
    ledger.restarts = 0;
    ledger.onlyCached = !setup.survivesPowerLoss();
    ledger.cacheLost = false;
    ledger.lossUnannounced = false;
    ledger.claimsAreExact = false;
  }

  private void checkOrder() {
    long lastBegan = replayed.stream().mapToLong(txn -> txn.commit.began).max().orElse(0);
    long lastLsn = replayed.isEmpty() ? 0 : replayed.getLast().commit.lowLsn;
    for (Txn txn : ledger.transactions) {
      Write commit = txn.commit;
      if (commit != null
          && !seen.contains(commit)
          && commit.liesIn(fromLsn, Write.UNKNOWN)
          && !txn.live().isEmpty()) {
        check(!commit.isPromised(), "promise 1: lost " + commit);
        check(
            commit.returned > lastBegan || looksLikeAKill(txn),
            "promise 2: a later commit survived " + commit);
        check(!rebooted() || commit.highLsn > lastLsn, "the prefix has a gap: " + commit);
      }
    }
  }

  /**
   * The limit that docs/durability.md admits: the claim page may be from a moment at which another
   * writer claimed the lost range. The report then has to name that range, unless an open that
   * crashed just before it returned may have taken that report with it.
   */
  private boolean looksLikeAKill(Txn txn) {
    return ledger.lossUnannounced
        && !ledger.claimsAreExact
        && ledger.ranBesideAnother(txn)
        && (ledger.restarts > 1
            || log.recoveryReport().droppedRanges().stream()
                .anyMatch(range -> range.fromLsn() <= txn.commit.highLsn));
  }

  /** Any other loss has to leave a prefix in time, which may lack a commit that was under way. */
  private boolean rebooted() {
    return ledger.cacheLost && !ledger.lossUnannounced;
  }

  private void checkReport(RecoveryReport report) {
    long shown = replayed.stream().filter(txn -> txn.commit.lowLsn >= checkpointLsn).count();
    long empty =
        ledger.transactions.stream()
            .filter(txn -> txn.commit != null && txn.live().isEmpty())
            .count();
    long counted = report.committedTransactions();
    check(counted >= shown && counted <= shown + empty, "the report miscounts the commits");
    check(!report.created() || !report.headerCopyDamaged(), "a new log has a damaged header");
    if (ledger.logId != null && ledger.restarts == 1) {
      boolean clean = report.closedCleanly();
      check(
          ledger.closing != (clean ? Closing.NOT_BEGUN : Closing.DONE),
          "the report is wrong about the close");
      check(
          clean || !rebooted() || report.machineCrashAssumed(), "the report hides a machine crash");
    }
  }

  private void settle(Txn txn) {
    boolean broken = false;
    for (Entry entry : txn.entries) {
      boolean refused = entry.write.state == State.LOST;
      check(
          !broken || !seen.contains(entry.write),
          "a record survived the one before it in its transaction");
      settle(entry.write, fromLsn);
      broken |= !refused && entry.write.state == State.LOST;
      if (entry.compensation != null) {
        settle(entry.compensation, checkpointLsn);
      }
    }
    if (txn.commit != null) {
      // The commit of a transaction that rolled everything back shows nowhere.
      settle(txn.commit, txn.live().isEmpty() ? Write.UNKNOWN : fromLsn);
    }
    txn.ended |= !txn.undoable;
  }

  private void settle(Write write, long visibleFromLsn) {
    if (write.state != State.LOST && write.state != State.HIDDEN) {
      if (seen.contains(write) || write.highLsn < Math.min(visibleFromLsn, checkpointLsn)) {
        write.state = State.STABLE;
      } else if (write.lowLsn >= visibleFromLsn) {
        check(!write.isPromised(), "promises 1 and 4: lost " + write);
        write.state = State.LOST;
      } else {
        write.state = State.HIDDEN;
        write.highLsn = Math.min(write.highLsn, visibleFromLsn - 1);
      }
    }
    write.highLsn = Math.min(write.highLsn, endLsn);
  }
}
