package io.nvlog.crash;

import io.nvlog.LogRecord;
import io.nvlog.crash.Write.State;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * What the callers of a log have asked for and been told. It knows nothing of frames, watermarks or
 * recovery. Each payload starts with a serial number, by which it is recognized later.
 */
final class Ledger {
  final List<Txn> transactions = new ArrayList<>();

  /** The acknowledged checkpoint, and then any whose calls have not returned. */
  final List<Checkpoint> checkpoints = new ArrayList<>();

  /** Null until an open has returned. */
  UUID logId;

  /** Every LSN given out is below this. */
  long endLsn;

  long tailPosition;
  boolean deleting;
  Closing closing = Closing.NOT_BEGUN;

  /** Crashes and resizes since the last open returned. After one, the report is predictable. */
  int restarts;

  /** Whether the last open was on a medium that does not survive a power loss. */
  boolean onlyCached;

  /** Whether such a medium has lost power since. */
  boolean cacheLost;

  /** Whether the boot id has stayed, so that the loss can look just like an earlier kill. */
  boolean lossUnannounced;

  /** Whether it is known that no writer had claimed a range that went to another. */
  boolean claimsAreExact;

  private final Map<Long, Entry> entries = new HashMap<>();
  private long clock;

  enum Closing {
    NOT_BEGUN,
    BEGUN,
    DONE
  }

  record Checkpoint(long lsn, byte[] state) {}

  /** A transaction. */
  static final class Txn {
    final List<Entry> entries = new ArrayList<>();
    final boolean undoable;
    Write commit;

    /** Whether nothing more will be written for it. */
    boolean ended;

    /** When an abort or a recovery ended it, by the ledger's clock. */
    long givenUp = Write.UNKNOWN;

    Txn(boolean undoable) {
      this.undoable = undoable;
    }

    List<Entry> live() {
      List<Entry> live = new ArrayList<>(entries);
      live.removeIf(entry -> entry.rolledBack);
      return live;
    }

    void forEachWrite(Consumer<Write> action) {
      for (Entry entry : entries) {
        action.accept(entry.write);
        if (entry.compensation != null) {
          action.accept(entry.compensation);
        }
      }
      if (commit != null) {
        action.accept(commit);
      }
    }
  }

  /** A record. */
  static final class Entry {
    final Txn txn;
    final byte[] payload;
    final Write write;
    Write compensation;
    boolean rolledBack;

    Entry(Txn txn, byte[] payload, Write write) {
      this.txn = txn;
      this.payload = payload;
      this.write = write;
    }

    /** Returns what undoing it logs: the same bytes under the negated serial number. */
    byte[] compensationPayload() {
      ByteBuffer bytes = ByteBuffer.wrap(payload.clone());
      return bytes.putLong(0, -bytes.getLong(0)).array();
    }
  }

  long tick() {
    return ++clock;
  }

  Txn begin(boolean undoable) {
    Txn txn = new Txn(undoable);
    transactions.add(txn);
    return txn;
  }

  /** Makes up a record of at least 8 bytes. */
  Entry add(Txn txn, int length, Write write) {
    byte[] payload = new byte[length];
    long serial = tick();
    new SplittableRandom(serial).nextBytes(payload);
    ByteBuffer.wrap(payload).putLong(serial);
    return register(new Entry(txn, payload, write));
  }

  private Entry register(Entry entry) {
    entry.txn.entries.add(entry);
    entries.put(ByteBuffer.wrap(entry.payload).getLong(), entry);
    return entry;
  }

  static boolean isCompensation(LogRecord record) {
    return record.length() >= Long.BYTES && record.asByteBuffer().getLong() < 0;
  }

  /** Returns the entry that a record or its compensation stands for, having compared every byte. */
  Entry recognize(LogRecord record) {
    ByteBuffer bytes = record.asByteBuffer();
    Entry entry = record.length() < Long.BYTES ? null : entries.get(Math.abs(bytes.getLong(0)));
    boolean undoes = isCompensation(record);
    Write write = entry == null ? null : undoes ? entry.compensation : entry.write;
    if (write == null
        || !bytes.equals(ByteBuffer.wrap(undoes ? entry.compensationPayload() : entry.payload))) {
      throw new AssertionError("promise 3: nobody wrote the record at LSN " + record.lsn());
    }
    write.foundAt(record.lsn());
    return entry;
  }

  /**
   * Returns the transaction that some replayed records are, having checked that they are all of it.
   */
  Txn recognize(List<LogRecord> records) {
    List<Entry> found = new ArrayList<>(records.size());
    long commitLsn = records.getFirst().commitLsn();
    for (LogRecord record : records) {
      found.add(recognize(record));
      if (record.commitLsn() != commitLsn) {
        throw new AssertionError("promise 2: two transactions are mixed at LSN " + record.lsn());
      }
    }
    Txn txn = found.getFirst().txn;
    if (txn.commit == null) {
      throw new AssertionError("promise 3: nobody asked for the commit at LSN " + commitLsn);
    }
    txn.commit.foundAt(commitLsn);
    if (!found.equals(txn.live())) {
      throw new AssertionError(
          "promises 2 and 7: the commit at LSN " + commitLsn + " is not whole");
    }
    return txn;
  }

  /** Tells whether another transaction was under way during the commit of this one. */
  boolean ranBesideAnother(Txn txn) {
    return transactions.stream()
        .filter(other -> other != txn && !other.entries.isEmpty())
        .anyMatch(
            other ->
                other.entries.getFirst().write.began < txn.commit.returned
                    && other.givenUp > txn.commit.began
                    && (other.commit == null || other.commit.returned > txn.commit.began));
  }

  /** Notes that all below an LSN is on stable storage. */
  void flushed(long lsn) {
    forEachWrite(
        write -> {
          if (write.highLsn < lsn) {
            write.promise(State.STABLE);
          }
        });
  }

  void forEachWrite(Consumer<Write> action) {
    transactions.forEach(txn -> txn.forEachWrite(action));
  }

  boolean expects(long checkpointLsn, byte[] state) {
    return checkpoints.stream()
        .anyMatch(one -> one.lsn == checkpointLsn && Arrays.equals(one.state, state));
  }

  /**
   * Returns what is owed after a crash, in a copy.
   *
   * @param keepsAll false to forget what lies wholly below the checkpoint
   */
  Ledger afterCrash(boolean powerLost, boolean keepsAll) {
    Ledger next = new Ledger();
    next.checkpoints.addAll(checkpoints);
    next.logId = logId;
    next.endLsn = endLsn;
    next.tailPosition = tailPosition;
    next.closing = closing;
    next.deleting = deleting;
    next.restarts = restarts + 1;
    next.onlyCached = onlyCached;
    next.cacheLost = cacheLost || (powerLost && onlyCached);
    next.lossUnannounced = lossUnannounced;
    next.claimsAreExact = claimsAreExact;
    next.clock = clock;
    long floorLsn = keepsAll || checkpoints.isEmpty() ? 0 : checkpoints.getFirst().lsn;
    for (Txn txn : transactions) {
      if (!txn.ended || reaches(txn, floorLsn)) {
        next.copy(txn);
      }
    }
    if (powerLost) {
      next.forEachWrite(
          write -> write.state = write.state == State.CACHED ? State.UNPROMISED : write.state);
    }
    return next;
  }

  private static boolean reaches(Txn txn, long lsn) {
    boolean[] reaches = {false};
    txn.forEachWrite(write -> reaches[0] |= write.highLsn >= lsn);
    return reaches[0];
  }

  private void copy(Txn old) {
    Txn txn = begin(old.undoable);
    txn.commit = Write.copyOf(old.commit);
    txn.ended = old.ended;
    txn.givenUp = old.givenUp;
    for (Entry oldEntry : old.entries) {
      Entry entry = register(new Entry(txn, oldEntry.payload, Write.copyOf(oldEntry.write)));
      entry.compensation = Write.copyOf(oldEntry.compensation);
      entry.rolledBack = oldEntry.rolledBack;
    }
  }
}
