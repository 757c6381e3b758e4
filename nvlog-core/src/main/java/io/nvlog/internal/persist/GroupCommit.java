package io.nvlog.internal.persist;

import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.medium.StackRoom;
import io.nvlog.internal.ring.Lane;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.Lock;

/**
 * {@code FILE}: a commit is a copy into a buffer, and a wait for a sync that it shares with every
 * commit of its group. {@link SyncQueue} decides who makes that sync.
 *
 * <p>The buffer is a <em>window</em> on the log from the written mark on. Each frame has its place
 * there by its LSN, so writers copy in any order and take no lock, and the frames of a group still
 * reach the file in one piece.
 *
 * <p>One stalled writer can keep the window from moving. The others then <em>spill</em> their
 * frames to a table. If they waited, each would hold up the next with its own unfilled reservation.
 */
final class GroupCommit extends Persistence {
  /** Every commit waits for all before it, so nothing after a hole was acknowledged. */
  static final AtHole AT_HOLE = AtHole.STOP;

  private static final int MAX_WINDOW_LENGTH = 256 << 10;

  /** How far beyond the written mark frames may spill, which bounds their memory. */
  private static final int MAX_SPILL_LENGTH = 8 << 20;

  private final byte[] window;
  private final NavigableMap<Long, byte[]> spilled = new ConcurrentSkipListMap<>();
  private final SyncQueue queue;

  /** Held while writing to the file. */
  private final Lock writeLock;

  GroupCommit(Parts parts) {
    super(parts);
    this.window =
        new byte[(int) Math.min(MAX_WINDOW_LENGTH, Long.highestOneBit(ring.capacity()) / 8)];
    this.writeLock = scheduler.newLock();
    this.queue = new SyncQueue(parts, this::syncAsLeader, syncTimes);
  }

  @Override
  public void put(Lane lane, long lsn, byte[] frames, int at, int size, boolean mayStage)
      throws IOException {
    if (size > window.length) {
      awaitWritten(lsn);
      ring.store(lsn, frames, at, size);
      watermarks.raiseWritten(lsn + size);
      return;
    }
    if (lsn + size - watermarks.written() > window.length / 2) {
      StackRoom.prove();
      writeUnlessAnotherDoes();
      awaitWritten(lsn + size - MAX_SPILL_LENGTH);
      if (lsn + size - watermarks.written() > window.length) {
        spilled.put(lsn, Arrays.copyOfRange(frames, at, at + size));
        return;
      }
    }
    copyToWindow(lsn, frames, at, size);
  }

  private void copyToWindow(long lsn, byte[] frames, int at, int size) {
    int offset = offsetOf(lsn);
    int first = Math.min(size, window.length - offset);
    System.arraycopy(frames, at, window, offset, first);
    System.arraycopy(frames, at + first, window, 0, size - first);
  }

  @Override
  public void awaitDurable(long lsn) throws IOException {
    awaitStable(lsn);
  }

  @Override
  public void awaitStable(long lsn) throws IOException {
    if (watermarks.stable() < lsn) {
      checkGivenOut(lsn);
      queue.await(lsn);
    }
  }

  /** There is one leader at a time and nobody else syncs, so this needs no lock. */
  private void syncAsLeader(long lsn) throws IOException {
    writeUnlessAnotherDoes();
    awaitWritten(lsn);
    sync(watermarks.written());
  }

  /** Hands the kernel the part of the window that is filled. */
  @Override
  public long advanceWritten() throws IOException {
    if (watermarks.written() < watermarks.end()) {
      long filledLsn = watermarks.filled();
      if (watermarks.written() < filledLsn) {
        writeUpTo(filledLsn);
      }
    }
    return watermarks.written();
  }

  private void writeUpTo(long filledLsn) throws IOException {
    writeLock.lock();
    try {
      writeWindows(filledLsn);
    } finally {
      writeLock.unlock();
    }
  }

  /** The caller has proved its stack. */
  private void writeUnlessAnotherDoes() throws IOException {
    long filledLsn = watermarks.filled();
    if (filledLsn > watermarks.written() && writeLock.tryLock()) {
      try {
        writeWindows(filledLsn);
      } finally {
        writeLock.unlock();
      }
    }
  }

  private void writeWindows(long filledLsn) throws IOException {
    status.checkNotFailed();
    for (long fromLsn; (fromLsn = watermarks.written()) < filledLsn; ) {
      write(fromLsn, takeSpilled(Math.min(filledLsn, fromLsn + window.length)));
    }
  }

  /** Moves spilled frames into the window, and returns how far up to a bound it is then filled. */
  private long takeSpilled(long boundLsn) {
    for (Map.Entry<Long, byte[]> next; (next = spilled.firstEntry()) != null; ) {
      long lsn = next.getKey();
      byte[] frame = next.getValue();
      if (lsn + frame.length > boundLsn) {
        return Math.min(lsn, boundLsn);
      }
      copyToWindow(lsn, frame, 0, frame.length);
      spilled.remove(next.getKey());
    }
    return boundLsn;
  }

  private void write(long fromLsn, long toLsn) throws IOException {
    try {
      for (long lsn = fromLsn; lsn < toLsn; ) {
        int length = (int) Math.min(toLsn - lsn, window.length - offsetOf(lsn));
        ring.store(lsn, window, offsetOf(lsn), length);
        lsn += length;
      }
    } catch (IOException | RuntimeException | Error e) {
      throw status.fail(e);
    }
    watermarks.raiseWritten(toLsn);
  }

  private int offsetOf(long lsn) {
    return (int) lsn & (window.length - 1);
  }

  @Override
  public long advanceDurable() {
    return durable();
  }

  @Override
  public long durable() {
    return watermarks.stable();
  }

  @Override
  public boolean commitsWaitForDisk() {
    return true;
  }

  @Override
  public void stop() {
    queue.stop();
  }
}
