package io.nvlog.internal.ring;

import io.nvlog.error.LogFailedException;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.MarksLayout;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the two copies of the superblock. One is on stable storage before the other is touched, so
 * a crash tears at most one. Both are there before anyone relies on a change, so either can serve
 * if the other is damaged later.
 */
public final class Superblocks {
  private final Device device;
  private final Status status;
  private final Lock lock;
  private final AtomicLong limit;

  /** The offsets of the copies. The first is the one that may have been torn at open. */
  private final long[] copies;

  private volatile Superblock current;
  private long sequence;
  private byte @Nullable [] storedState;

  /** Takes over a header that was read from the device. */
  public Superblocks(Device device, Header header, Status status, Scheduler scheduler) {
    this.device = device;
    this.status = status;
    this.lock = scheduler.newLock();
    this.limit = new AtomicLong(header.limit());
    long valid = (long) header.copy() * SuperblockLayout.COPY_LENGTH;
    this.copies = new long[] {SuperblockLayout.COPY_LENGTH - valid, valid};
    this.current = header.superblock();
    this.sequence = header.sequence();
  }

  /** Returns the superblock that both copies hold. */
  public Superblock current() {
    return current;
  }

  /** Tells whether a change waits for a disk. */
  boolean isSlow() {
    return device.syncBlocks();
  }

  /** Returns the limit that both copies hold. */
  public long limit() {
    return limit.get();
  }

  /**
   * Makes both copies hold what was read, before anything relies on it. It may have been only in a
   * cache, and the other copy may be older or damaged. The valid one goes first: storing the bytes
   * that it has cannot tear it, and until it is stable the other may be all that the medium has.
   */
  public void rewrite() throws IOException {
    byte[] word = SuperblockLayout.encodeLimit(current, limit());
    for (long copy : new long[] {copies[1], copies[0]}) {
      device.store(copy + SuperblockLayout.LIMIT_OFFSET, word, 0, word.length);
      write(
          copy,
          SuperblockLayout.encodeFields(current, sequence),
          MarksLayout.stateAndMarks(current));
    }
  }

  /** Changes the superblock atomically. A failure stops the log. */
  public void update(UnaryOperator<Superblock> change) throws IOException {
    lock.lock();
    try {
      status.checkNotFailed();
      replace(change.apply(current));
    } finally {
      lock.unlock();
    }
  }

  private void replace(Superblock next) throws LogFailedException {
    byte[] fields = SuperblockLayout.encodeFields(next, ++sequence);
    byte[] state = MarksLayout.stateAndMarks(next);
    try {
      for (long copy : copies) {
        write(copy, fields, state);
      }
      storedState = state;
      current = next;
    } catch (IOException | RuntimeException | Error e) {
      throw status.fail(e);
    }
  }

  private void write(long copy, byte[] fields, byte[] state) throws IOException {
    device.store(copy, fields, 0, fields.length);
    int from = storedState == null ? 0 : Arrays.mismatch(state, storedState);
    if (from >= 0 && from < state.length) {
      device.store(copy + SuperblockLayout.STATE_OFFSET + from, state, from, state.length - from);
    }
    persist(copy);
  }

  /**
   * Raises the limit to {@code lsn}, unless it covers {@code neededLsn} by then. On persistent
   * memory any number of writers do so at once, and none waits for another. Where it costs two
   * syncs they take turns, so that the first one serves the rest.
   */
  void raiseLimit(long neededLsn, long lsn) throws IOException {
    if (!isSlow()) {
      storeLimit(lsn);
      return;
    }
    lock.lock();
    try {
      status.checkNotFailed();
      if (limit() < neededLsn) {
        storeLimit(lsn);
      }
    } finally {
      lock.unlock();
    }
  }

  private void storeLimit(long lsn) throws IOException {
    try {
      long word = LimitWord.encode(lsn, current.identity().salt());
      for (long copy : copies) {
        device.raise(copy + SuperblockLayout.LIMIT_OFFSET, word);
        persist(copy);
      }
    } catch (IOException | RuntimeException | Error e) {
      if (e instanceof IllegalStateException) {
        status.checkRunning(); // a close has taken the mapping away
      }
      throw status.fail(e);
    }
    limit.accumulateAndGet(lsn, Math::max);
  }

  private void persist(long copy) throws IOException {
    device.fence();
    device.sync(copy, SuperblockLayout.COPY_LENGTH);
  }
}
