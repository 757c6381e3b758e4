package io.nvlog.narayana;

import static java.util.Objects.requireNonNull;

import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.NotWrittenException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A durable map from keys to states: the live entries in memory, and every change in a log.
 * Thread-safe.
 *
 * <p>A change is durable before it is visible, with one exception. The removal of a finished
 * transaction's decision is deferred, and rides in the next record that anyone writes. A two-phase
 * commit thus costs one sync and not two. If a crash loses the removal, recovery repeats the second
 * phase.
 *
 * <p>Live entries may take a quarter of the ring. The writer that finds half of the ring used
 * copies them forward, and frees all that came before.
 */
final class Table {
  static final System.Logger LOGGER = System.getLogger("io.nvlog.narayana");

  /** More than the log adds to a record, in header and padding. */
  private static final int RECORD_OVERHEAD = 128;

  private static final int MAX_CARRIED_BYTES = 16 << 10;

  /** A writer holds one through its sync, so there are enough that two seldom meet. */
  private static final int KEY_LOCKS = 4096;

  private final NvLog log;
  private final Executor later;
  private final Runnable onFailure;
  private final long maxLiveBytes;
  private final long maxEntryBytes;

  private final Map<Key, Entry> live = new ConcurrentHashMap<>();
  private final AtomicLong liveBytes = new AtomicLong();
  private final AtomicLong lastVersion = new AtomicLong();
  private final Queue<Entry> deferred = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean sweepIsDue = new AtomicBoolean();
  private final Lock[] keyLocks = new Lock[KEY_LOCKS];

  /** Shared by changes. Whoever holds it alone sees no change half made. */
  private final ReadWriteLock gate = new ReentrantReadWriteLock();

  private volatile boolean defersRemovals = true;
  private volatile boolean closed;
  private volatile @Nullable Throwable failure;

  private interface Work {
    void run() throws IOException;
  }

  private Table(NvLog log, Executor later, Runnable onFailure) throws IOException {
    this.log = log;
    this.later = later;
    this.onFailure = onFailure;
    this.maxLiveBytes = log.capacity() / 4;
    this.maxEntryBytes = Math.min(log.capacity() / 16, log.maxRecordLength() / 4);
    Arrays.setAll(keyLocks, _ -> new ReentrantLock());
    log.replay(record -> Entry.allIn(record).forEach(this::replay));
    live.values().forEach(entry -> liveBytes.addAndGet(footprint(entry)));
  }

  /**
   * Creates or recovers a table.
   *
   * @param later runs, after a short delay, the task that writes the removals that nobody carried
   * @param onFailure runs when the log fails, before the call that met the failure returns
   */
  static Table open(NvLogBuilder builder, Executor later, Runnable onFailure) throws IOException {
    // Only a writer frees space here, so one that waited for space would wait in vain.
    NvLog log = builder.fullTimeout(Duration.ZERO).open();
    try {
      return new Table(log, later, onFailure);
    } catch (IOException | RuntimeException | Error e) {
      try (log) {
        throw e;
      }
    }
  }

  private void replay(Entry entry) {
    lastVersion.accumulateAndGet(entry.version, Math::max);
    if (entry.states.isEmpty()) {
      live.computeIfPresent(entry.key, (_, old) -> old.version == entry.version ? null : old);
    } else {
      live.put(entry.key, entry);
    }
  }

  States get(Key key) throws ObjectStoreException {
    checkUsable();
    Entry entry = live.get(key);
    return entry == null ? States.NONE : entry.states;
  }

  List<Entry> entries() throws ObjectStoreException {
    checkUsable();
    return new ArrayList<>(live.values());
  }

  /** Changes an object atomically, and returns what it was before. */
  States update(Key key, UnaryOperator<States> change) throws ObjectStoreException {
    makeRoom();
    Lock keyLock = keyLocks[Math.floorMod(key.hashCode(), KEY_LOCKS)];
    keyLock.lock();
    try {
      States before = get(key);
      States after = change.apply(before);
      if (after.isEmpty() && !before.isEmpty()) {
        holding(gate.readLock(), () -> remove(key));
      } else if (!after.equals(before)) {
        put(new Entry(key, lastVersion.incrementAndGet(), after));
      }
      return before;
    } finally {
      keyLock.unlock();
    }
  }

  private void put(Entry entry) throws ObjectStoreException {
    if (entry.encodedLength() > maxEntryBytes) {
      throw noRoom(
          "%s takes %d bytes, and the limit for one object is %d"
              .formatted(entry.key, entry.encodedLength(), maxEntryBytes));
    }
    long growth = footprint(entry) - footprint(live.get(entry.key));
    long claimed = Math.max(0, growth);
    long kept = 0;
    try {
      if (liveBytes.addAndGet(claimed) > maxLiveBytes && claimed > 0) {
        throw noRoom(
            "the log is full: %d unfinished transactions and objects leave no room in the %d bytes"
                    .formatted(live.size(), maxLiveBytes)
                + " that they may take");
      }
      holding(
          gate.readLock(),
          () -> {
            appendWithRemovals(entry);
            live.put(entry.key, entry);
          });
      kept = growth;
    } finally {
      liveBytes.addAndGet(kept - claimed);
    }
  }

  private void remove(Key key) throws IOException {
    Entry old = requireNonNull(live.get(key));
    if (defersRemovals && key.isDecision()) {
      deferred.add(old.removal());
      if (!sweepIsDue.get() && !sweepIsDue.getAndSet(true)) {
        later.execute(this::sweep);
      }
    } else {
      appendWithRemovals(old.removal());
    }
    live.remove(key);
    liveBytes.addAndGet(-footprint(old));
  }

  /** Writes one record: some of the deferred removals, and then the entry, if there is one. */
  private void appendWithRemovals(@Nullable Entry entry) throws IOException {
    List<Entry> record = new ArrayList<>();
    for (long bytes = 0; bytes < MAX_CARRIED_BYTES; ) {
      Entry removal = deferred.poll();
      if (removal == null) {
        break;
      }
      record.add(removal);
      bytes += removal.encodedLength();
    }
    int carried = record.size();
    if (entry != null) {
      record.add(entry);
    }
    try {
      if (!record.isEmpty()) {
        Entry.append(log, record);
      }
    } catch (NotWrittenException e) {
      deferred.addAll(record.subList(0, carried));
      throw e;
    }
  }

  /** Writes the removals that no other record has carried. */
  private void sweep() {
    sweepIsDue.set(false);
    try {
      // Others may keep adding to the queue, but they also have a new sweep scheduled.
      for (int left = deferred.size(); left > 0 && !deferred.isEmpty(); left--) {
        makeRoom();
        holding(gate.readLock(), () -> appendWithRemovals(null));
      }
    } catch (ObjectStoreException e) {
      LOGGER.log(Level.DEBUG, "deferred removals were not written", e); // the cause is logged
    }
  }

  /** Puts every change so far on stable storage, on every medium. */
  void sync() throws ObjectStoreException {
    holding(
        gate.writeLock(),
        () -> {
          while (!deferred.isEmpty()) {
            compactIfDue();
            appendWithRemovals(null);
          }
          log.flush();
        });
  }

  /** Makes the removals so far durable, and each later one before it returns. */
  void stopDeferring() throws ObjectStoreException {
    defersRemovals = false;
    sync();
  }

  private void makeRoom() throws ObjectStoreException {
    if (isCompactionDue()) {
      holding(gate.writeLock(), this::compactIfDue);
    }
  }

  private boolean isCompactionDue() {
    return log.endLsn() - log.checkpointLsn() > log.capacity() / 2;
  }

  /**
   * Copies the live entries forward, oldest first. Each record of copies frees its originals, so a
   * crash in the middle does not leave the next attempt with less room.
   */
  private void compactIfDue() throws IOException {
    if (!isCompactionDue()) {
      return;
    }
    long endLsn = log.endLsn();
    List<Entry> entries = new ArrayList<>(live.values());
    entries.sort(Comparator.comparingLong(entry -> entry.lsn));
    for (int from = 0, to = 0; from < entries.size(); from = to) {
      if (from > 0 || log.freeBytes() < 4 * maxEntryBytes) {
        freeBelow(entries.get(from).lsn);
      }
      for (long bytes = 0; to < entries.size() && bytes < maxEntryBytes; to++) {
        bytes += entries.get(to).encodedLength();
      }
      Entry.append(log, entries.subList(from, to));
    }
    freeBelow(endLsn);
  }

  private void freeBelow(long lsn) throws IOException {
    log.flush(); // on a medium that syncs in the background, the copies could still be lost
    log.checkpoint(lsn);
  }

  /** Writes what is deferred, unless the log has failed, and releases the file. */
  void close() throws ObjectStoreException {
    gate.writeLock().lock();
    try (log) {
      if (failure == null) {
        sync();
      }
    } catch (IOException e) {
      throw new ObjectStoreException("the log could not be closed: " + e.getMessage(), e);
    } finally {
      closed = true;
      gate.writeLock().unlock();
    }
  }

  /** Anything but a plain refusal may leave memory and log at odds, and so stops the table. */
  private void holding(Lock lock, Work work) throws ObjectStoreException {
    lock.lock();
    try {
      checkUsable();
      work.run();
    } catch (NotWrittenException e) {
      throw logged(new ObjectStoreException("not written: " + e.getMessage(), e));
    } catch (IOException | RuntimeException e) {
      throw fail(e);
    } catch (Error e) {
      fail(e);
      throw e;
    } finally {
      lock.unlock();
    }
  }

  private ObjectStoreException fail(Throwable cause) {
    failure = cause;
    try {
      return logged(
          new ObjectStoreException(
              "the outcome is unknown until the store is opened again, as its log failed: " + cause,
              cause));
    } finally {
      onFailure.run();
    }
  }

  /** Reads fail too, because recovery takes "no such transaction" for an order to roll back. */
  private void checkUsable() throws ObjectStoreException {
    Throwable cause = failure;
    if (cause != null) {
      throw new ObjectStoreException(
          "what the store holds is unknown until it is opened again, as its log failed: " + cause,
          cause);
    }
    if (closed) {
      throw new ObjectStoreException("the store in " + log.file() + " has been stopped");
    }
  }

  private ObjectStoreException noRoom(String problem) {
    return logged(
        new ObjectStoreException(
            "not written: %s: %s; raise NvLogEnvironmentBean.capacity and restart"
                .formatted(log.file(), problem)));
  }

  /** Narayana drops the exception of a decision that it could not write, without a word. */
  private static ObjectStoreException logged(ObjectStoreException problem) {
    LOGGER.log(Level.ERROR, problem.getMessage(), problem.getCause());
    return problem;
  }

  private static long footprint(@Nullable Entry entry) {
    return entry == null ? 0 : entry.encodedLength() + RECORD_OVERHEAD;
  }
}
