package io.nvlog.crash;

import static io.nvlog.crash.Oracle.check;

import io.nvlog.Batch;
import io.nvlog.FlushPolicy;
import io.nvlog.LogRecord;
import io.nvlog.LogTail;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.crash.Ledger.Checkpoint;
import io.nvlog.crash.Ledger.Closing;
import io.nvlog.crash.Ledger.Entry;
import io.nvlog.crash.Ledger.Txn;
import io.nvlog.crash.Setup.Archiving;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.crash.Write.State;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.error.NotWrittenException;
import io.nvlog.sim.Machine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** Uses an open log, and enters in the ledger each call before it begins and after it returns. */
final class Client {
  final NvLog log;
  final Oracle oracle;

  private final Ledger ledger;
  private final Setup setup;
  private final State acknowledged;
  private final Set<Long> givenLsns = new HashSet<>();

  /** Null without undo, and if the losers are not undone yet. */
  private AriesLog aries;

  private interface Call<T> {
    T make() throws IOException;
  }

  /** Checks what the log recovered, and undoes the losers if the setup has undo. */
  Client(NvLog log, Ledger ledger, Setup setup) throws IOException {
    this.log = log;
    this.ledger = ledger;
    this.setup = setup;
    this.acknowledged = setup.survivesPowerLoss() ? State.STABLE : State.CACHED;
    this.oracle = new Oracle(log, ledger, setup);
    oracle.read();
    try {
      aries = setup.undo() ? AriesLog.recover(log, new Engine()) : null;
    } catch (LogFullException e) {
      // The case that docs/engines.md admits. The losers wait for the next open.
      if (setup.platform() == Platform.DAX_DEVICE && setup.archiving() == Archiving.NONE) {
        oracle.settle();
        return;
      }
      throw new AssertionError("promise 8: recovery found no room to undo", e);
    }
    oracle.settle();
    for (Txn txn : ledger.transactions) {
      if (txn.undoable && !Write.mayExist(txn.commit)) {
        txn.entries.stream().filter(entry -> entry.write.isPromised()).forEach(this::checkUndone);
      }
      txn.ended = true;
      txn.givenUp = Math.min(txn.givenUp, ledger.tick());
    }
  }

  long append(int length) throws IOException {
    Txn txn = standingAlone(length);
    long lsn = call(txn.entries, () -> log.append(txn.entries.getFirst().payload));
    committed(txn, lsn);
    return lsn;
  }

  CompletableFuture<Long> appendAsync(int length) throws IOException {
    Txn txn = standingAlone(length);
    return whenCommitted(
        txn, call(txn.entries, () -> log.appendAsync(txn.entries.getFirst().payload)));
  }

  long batch(int... lengths) throws IOException {
    Txn txn = standingAlone(lengths);
    long lsn = call(txn.entries, () -> batchOf(txn).commit());
    committed(txn, lsn);
    return lsn;
  }

  CompletableFuture<Long> batchAsync(int... lengths) throws IOException {
    Txn txn = standingAlone(lengths);
    return whenCommitted(txn, call(txn.entries, () -> batchOf(txn).commitAsync()));
  }

  private Batch batchOf(Txn txn) throws IOException {
    Batch batch = log.batch();
    for (Entry entry : txn.entries) {
      batch.add(entry.payload);
    }
    return batch;
  }

  /** Enters a transaction that one call writes and commits. */
  private Txn standingAlone(int... lengths) {
    Txn txn = ledger.begin(false);
    for (int length : lengths) {
      ledger.add(txn, length, newWrite());
    }
    txn.commit = newWrite();
    txn.ended = true;
    return txn;
  }

  Tx begin() throws IOException {
    return new Tx(log.begin(), ledger.begin(false));
  }

  /** Begins a transaction that is undone, if the log can have those. */
  Tx beginUndoable() throws IOException {
    return aries == null ? begin() : new Tx(aries.begin(), ledger.begin(true));
  }

  void flush(long lsn) throws IOException {
    long belowLsn = Math.min(lsn + 1, log.endLsn());
    log.flush(lsn);
    ledger.flushed(belowLsn);
  }

  /** Takes a checkpoint, with no state if the length is 0. One thread may do so at a time. */
  void checkpoint(long lsn, int stateLength) throws IOException {
    byte[] state = new byte[stateLength];
    new SplittableRandom(ledger.tick()).nextBytes(state);
    Checkpoint old = ledger.checkpoints.getFirst();
    Checkpoint next = stateLength == 0 && lsn <= old.lsn() ? old : new Checkpoint(lsn, state);
    ledger.checkpoints.add(next);
    try {
      if (stateLength == 0) {
        log.checkpoint(lsn);
      } else {
        log.checkpoint(lsn, state);
      }
    } catch (LogFullException e) {
      throw new AssertionError("promise 8: a checkpoint was refused", e);
    }
    ledger.checkpoints.clear();
    ledger.checkpoints.add(next);
    ledger.flushed(next.lsn());
  }

  void archiveNow() throws IOException {
    long endLsn = log.endLsn();
    log.archiveNow();
    ledger.flushed(endLsn);
  }

  /** Follows the log from the saved position. What a tail shows counts as acknowledged. */
  void follow(int transactions, Duration patience) throws IOException, InterruptedException {
    long[] position = {Math.max(ledger.tailPosition, ledger.checkpoints.getFirst().lsn())};
    try (LogTail tail = log.tail(position[0])) {
      var handler = Oracle.byTransaction(new ArrayList<>(), records -> shown(position[0], records));
      for (int i = 0; i < transactions && tail.poll(patience, handler); i++) {
        position[0] = tail.position();
        ledger.tailPosition = position[0];
      }
    } catch (LogTruncatedException e) {
      if (position[0] >= ledger.checkpoints.getLast().lsn()) {
        throw new AssertionError("promise 7: no checkpoint has passed the tail", e);
      }
    }
  }

  private void shown(long position, List<LogRecord> records) {
    Write commit = ledger.recognize(records).commit;
    check(commit.lowLsn >= position, "the tail repeats " + commit);
    for (Txn txn : ledger.transactions) {
      if (txn.commit != null && txn.commit.liesIn(position, commit.lowLsn)) {
        check(txn.live().isEmpty(), "the tail misses " + txn.commit);
      }
    }
    commit.promise(acknowledged);
  }

  void close() throws IOException {
    ledger.closing = Closing.BEGUN;
    log.close();
    ledger.closing = Closing.DONE;
    ledger.flushed(log.endLsn());
  }

  private Write newWrite() {
    ledger.endLsn = log.endLsn();
    return new Write(ledger.endLsn, ledger.tick());
  }

  private <T> T call(List<Entry> entries, Call<T> call) throws IOException {
    try {
      return call.make();
    } catch (NotWrittenException e) {
      for (Entry entry : entries) {
        entry.write.state = State.LOST;
        entry.rolledBack = true;
      }
      throw e;
    }
  }

  private void returned(Write write) {
    ledger.endLsn = log.endLsn();
    write.returned = Math.min(write.returned, ledger.tick());
    write.highLsn = Math.min(write.highLsn, ledger.endLsn - 1);
  }

  private void given(Write write, long lsn) {
    check(givenLsns.add(lsn), "promise 3: an LSN was given out twice");
    returned(write);
    write.foundAt(lsn);
  }

  private void committed(Txn txn, long lsn) {
    given(txn.commit, lsn);
    txn.forEachWrite(write -> write.promise(acknowledged));
    txn.entries.forEach(entry -> entry.write.highLsn = Math.min(entry.write.highLsn, lsn));
  }

  private CompletableFuture<Long> whenCommitted(Txn txn, CompletableFuture<Long> future) {
    txn.forEachWrite(this::returned);
    return future.thenApply(
        lsn -> {
          committed(txn, lsn);
          return lsn;
        });
  }

  private void checkUndone(Entry entry) {
    check(Write.mayExist(entry.compensation), "nothing undid " + entry.write);
    entry.compensation.promise(acknowledged);
  }

  /** An open transaction. */
  final class Tx {
    private final Transaction transaction;
    private final Txn txn;

    private Tx(Transaction transaction, Txn txn) {
      this.transaction = transaction;
      this.txn = txn;
    }

    long append(int length) throws IOException {
      Entry entry = ledger.add(txn, length, newWrite());
      long lsn = call(List.of(entry), () -> transaction.append(entry.payload));
      given(entry.write, lsn);
      if (setup.policy() == FlushPolicy.ON_INSERT) {
        entry.write.promise(acknowledged);
      }
      return lsn;
    }

    int liveRecords() {
      return txn.live().size();
    }

    /** Rolls back all but the oldest records. */
    void rollBackTo(int keep) throws IOException {
      List<Entry> live = txn.live();
      long savepoint = keep == 0 ? NvLog.NO_LSN : live.get(keep - 1).write.lowLsn;
      if (txn.undoable) {
        undo(() -> transaction.rollbackTo(savepoint));
      } else {
        transaction.rollbackTo(savepoint);
      }
      takenBack(live.subList(keep, live.size()));
    }

    void walkBack() throws IOException {
      List<Entry> found = new ArrayList<>();
      transaction.walkBack(record -> found.add(ledger.recognize(record)));
      check(found.equals(txn.live().reversed()), "promise 7: an open transaction is not whole");
    }

    void commit() throws IOException {
      if (startCommit()) {
        committed(txn, end(transaction::commit));
      }
    }

    CompletableFuture<Long> commitAsync() throws IOException {
      return startCommit()
          ? whenCommitted(txn, end(transaction::commitAsync))
          : CompletableFuture.completedFuture(NvLog.NO_LSN);
    }

    private boolean startCommit() throws IOException {
      if (txn.entries.stream().noneMatch(entry -> Write.mayExist(entry.write))) {
        check(transaction.commit() == NvLog.NO_LSN, "an empty transaction wrote a commit");
        txn.ended = true;
        return false;
      }
      txn.commit = newWrite();
      return true;
    }

    void abort() throws IOException {
      undo(transaction::abort);
      txn.givenUp = ledger.tick();
      txn.ended = true;
      takenBack(txn.live());
    }

    private void undo(Machine.Task<IOException> rollback) throws IOException {
      try {
        rollback.run();
      } catch (LogFullException e) {
        throw new AssertionError("promise 8: an open transaction could not roll back", e);
      }
    }

    private <T> T end(Call<T> call) throws IOException {
      try {
        T result = call.make();
        txn.ended = true;
        return result;
      } catch (LogClosedException e) {
        txn.commit.state = State.LOST;
        throw e;
      } catch (NotWrittenException e) {
        throw new AssertionError("promise 8: an open transaction could not commit", e);
      }
    }

    private void takenBack(List<Entry> entries) {
      for (Entry entry : entries) {
        entry.rolledBack = true;
        if (txn.undoable) {
          checkUndone(entry);
        }
      }
    }
  }

  /** An engine with no pages, which checks that each update is undone once, and newest first. */
  private final class Engine implements AriesHandler {
    @Override
    public void redo(LogRecord record) {
      oracle.seeRedo(record);
    }

    @Override
    public void undo(LogRecord record, Compensation compensation) throws IOException {
      oracle.settle();
      Entry entry = ledger.recognize(record);
      check(!isKnown(entry.txn.commit), "undo of a committed update");
      check(!isKnown(entry.compensation), "second undo of " + entry.write);
      List<Entry> entries = entry.txn.entries;
      for (Entry later : entries.subList(entries.indexOf(entry) + 1, entries.size())) {
        check(!later.write.isPromised() || Write.mayExist(later.compensation), "undo out of order");
      }
      // An undo proves that a hidden commit was not written.
      entry.txn.commit = null;
      entry.txn.ended = false;
      Write write = newWrite();
      entry.compensation = write;
      try {
        given(write, compensation.log(entry.compensationPayload()));
      } catch (NotWrittenException e) {
        write.state = State.LOST;
        throw e;
      }
    }

    private static boolean isKnown(Write write) {
      return Write.mayExist(write) && write.state != State.HIDDEN;
    }
  }
}
