package io.nvlog.derby.internal.drain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the ring is copied to the log files, and by whom. A background thread does it on a
 * timer. A thread that cannot go on without it does it itself, and is spared two hand-overs.
 *
 * <p>There are two locks, so that a rollback, which needs its records in the files but not on the
 * disk, does not wait for another thread's sync. Whoever takes both takes {@link #lock} first.
 *
 * <p>The first failure stops it for good, since a second sync could report success for lost data.
 */
public final class Drainer {
  private static final long PERIOD_WITHOUT_LAG_NANOS = MILLISECONDS.toNanos(50);

  /**
   * Some five seconds' worth. Derby is at rest again within microseconds, unless a thread has lost
   * its core or is stuck. A clock would also count the waits for a thaw or for a slow disk.
   */
  private static final int MAX_TRIES_FOR_REST = 20_000;

  private static final long RETRY_NANOS = 200_000;

  private final NvLog ring;
  private final RingCopier copier;
  private volatile long maxLagNanos;

  /** Freeing costs the ring a sync, so it waits for this many bytes. */
  private final long freeingStep;

  /** Held to sync, to write the mark and to free the ring. */
  private final ReentrantLock lock = new ReentrantLock();

  /** Held to write to the log files, and to freeze them. */
  private final ReentrantLock copyLock = new ReentrantLock();

  private final Condition thawedOrStopped = lock.newCondition();
  private volatile @Nullable Thread thread;

  /** A drainer starts frozen, as its mark starts closed. */
  private volatile boolean frozen = true;

  private volatile @Nullable IOException stopReason;

  /** Every record inserted before this time is synced in the files. */
  private volatile long syncedAsOfNanos = System.nanoTime();

  private volatile long wakeLsn;

  /** One of the latest commits that the ring has made durable since the last round began. */
  private final AtomicLong latestCommitLsn = new AtomicLong(NvLog.NO_LSN);

  private final AtomicBoolean pageWritten = new AtomicBoolean();

  @FunctionalInterface
  private interface Work<T extends @Nullable Object> {
    T run() throws IOException;
  }

  @FunctionalInterface
  private interface Step {
    void run() throws IOException;
  }

  /** Returns the mark once it has {@linkplain RingCopier#syncAtRest synced at rest}, or null. */
  @FunctionalInterface
  private interface Attempt {
    @Nullable Mark make(boolean insist) throws IOException;
  }

  public Drainer(NvLog ring, RingCopier copier, long maxLagMillis) {
    this.ring = ring;
    this.copier = copier;
    maxLagNanos = MILLISECONDS.toNanos(maxLagMillis);
    freeingStep = ring.capacity() / 4;
    wakeLsn = copier.mark().lsn() + freeingStep;
  }

  /**
   * Starts the background thread.
   *
   * @param afterFlush runs after each round that has followed a commit or the write of a page
   */
  public void start(String name, Runnable afterFlush) {
    thread = Thread.ofPlatform().daemon().name(name).start(() -> drainInBackground(afterFlush));
  }

  /** Called after every insert. Wakes the background thread well before the ring is full. */
  public void inserted(long lsn) {
    if (lsn >= wakeLsn) {
      wakeLsn = Long.MAX_VALUE;
      LockSupport.unpark(thread);
    }
  }

  /**
   * Called before a commit is acknowledged. Holds it back while the log is frozen, or while the
   * files are further behind than they may be.
   */
  public void admit(long lsn) throws IOException {
    latestCommitLsn.setRelease(lsn);
    if (frozen || stopReason != null || System.nanoTime() - syncedAsOfNanos >= maxLagNanos) {
      syncTo(lsn + 1);
    }
  }

  /** Called before Derby writes a page that has logged changes. */
  public void writingPage() {
    pageWritten.setRelease(true);
  }

  /** Returns once the mark covers the records below {@code lsn}: at once, if a freeze did that. */
  public void syncTo(long lsn) throws IOException {
    whenThawedOrSynced(
        lsn,
        () -> {
          if (copier.mark().lsn() < lsn) {
            syncAll();
          }
          return null;
        });
  }

  /** Makes the records so far readable in the files, and returns the last one's instant, or 0. */
  public long copy() throws IOException {
    long endLsn = ring.endLsn();
    while (true) {
      Long lastInstant = holding(copyLock, () -> frozen ? null : copier.copy(endLsn));
      if (lastInstant != null) {
        return lastInstant;
      }
      whenThawed(() -> {});
    }
  }

  /** For a writer that found the ring full. */
  public void makeRoom() throws IOException {
    long freedLsn = ring.checkpointLsn();
    whenThawed(
        () -> {
          if (ring.checkpointLsn() == freedLsn) {
            syncAll();
            freeRing();
          }
        });
  }

  /** For a writer whose epoch has ended or is ending, which happens under the lock. */
  public FileMap mapOf(long lsn, Epoch epochAtInsert) throws IOException {
    return locked(() -> epochAtInsert.mapOf(lsn));
  }

  /** Syncs too. A page that had to wait for that would keep its users waiting with it. */
  public RingCopier.LowWaterMarks lowWaterMarks() throws IOException {
    return getWhenThawed(
        () -> {
          // First, so that the sync covers the redo mark.
          RingCopier.LowWaterMarks marks =
              holding(copyLock, () -> copier.lowWaterMarks(ring.endLsn()));
          syncAll();
          return marks;
        });
  }

  /** Ends the current log file at rest, and returns the instant at which it ends. */
  public long endFile(int logSwitchInterval) throws IOException {
    return atRest(
            insist ->
                getWhenThawed(
                    () ->
                        holding(copyLock, () -> copier.endFile(logSwitchInterval, insist))
                            ? copier.mark()
                            : null))
        .endInstant();
  }

  /**
   * Leaves the files complete and at rest, and the mark closed. They stay so, and no commit is
   * acknowledged, until {@link #thaw}.
   */
  public void freeze() throws IOException {
    atRest(
        insist ->
            locked(
                () -> frozen || holding(copyLock, () -> tryFreeze(insist)) ? copier.mark() : null));
  }

  public void thaw() throws IOException {
    locked(
        () -> {
          copier.setOpen(true);
          frozen = false;
          thawedOrStopped.signalAll();
          return null;
        });
  }

  /**
   * From now on no commit is acknowledged before the files have it, and the mark says so. The
   * process may then end at any moment, and the ring is not needed afterwards.
   *
   * @param ringState what to store with the ring's checkpoint once that is so
   */
  public void keepUp(byte[] ringState) throws IOException {
    maxLagNanos = 0; // first: a commit that misses this is below the end read next
    locked(
        () -> {
          if (!frozen) {
            syncAll();
          }
          copier.markKeptUp();
          ring.checkpoint(copier.mark().lsn(), ringState);
          return null;
        });
  }

  /** Gives the follower all that is written after the instant returned. */
  public long follow(LogFileWriter.Follower follower) throws IOException {
    return locked(
        () ->
            holding(
                copyLock,
                () -> {
                  if (!frozen) {
                    syncAll();
                  }
                  copier.setFollower(follower);
                  return copier.mark().endInstant();
                }));
  }

  public boolean isFrozen() {
    return frozen;
  }

  /** Tells whether this thread is inside a drain, as a follower's callback is. */
  public boolean isDraining() {
    return copyLock.isHeldByCurrentThread();
  }

  /** Returns an upper bound on the age of the oldest record that the files lack. */
  public long lagMillis() {
    long lagNanos = System.nanoTime() - syncedAsOfNanos;
    return copier.mark().lsn() == ring.endLsn() ? 0 : NANOSECONDS.toMillis(lagNanos);
  }

  /** Fails every call from now on. Nothing is written to the files once this has returned. */
  public void stop(IOException reason) {
    lock.lock();
    copyLock.lock();
    try {
      noteStop(reason);
    } finally {
      copyLock.unlock();
      lock.unlock();
    }
  }

  /** A thread with only the copy lock has nobody to wake, since the log is not frozen. */
  private void noteStop(IOException reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
    if (lock.isHeldByCurrentThread()) {
      thawedOrStopped.signalAll();
    }
    LockSupport.unpark(thread);
  }

  /** The lock is free between attempts, as the thread that is waited for may need it. */
  private static Mark atRest(Attempt attempt) throws IOException {
    boolean interrupted = false;
    try {
      for (int tries = 1; ; tries++) {
        Mark mark = attempt.make(tries >= MAX_TRIES_FOR_REST);
        if (mark != null) {
          return mark;
        }
        interrupted |= Thread.interrupted(); // or it would not park
        LockSupport.parkNanos(RETRY_NANOS);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean tryFreeze(boolean insist) throws IOException {
    frozen = true; // first: a commit that misses this is below the end read next
    frozen = copier.syncAtRest(ring.endLsn(), insist);
    if (frozen) {
      copier.setOpen(false);
    }
    return frozen;
  }

  private void drainInBackground(Runnable afterFlush) {
    long periodNanos = periodNanos();
    try {
      while (true) {
        LockSupport.parkNanos(periodNanos);
        Thread.interrupted(); // or it would never park again
        long commitLsn = latestCommitLsn.getAndSet(NvLog.NO_LSN);
        boolean flushed = pageWritten.getAndSet(false) || commitLsn != NvLog.NO_LSN;
        whenThawed(() -> drainRound(commitLsn));
        if (flushed) {
          afterFlush.run();
        }
      }
    } catch (IOException stopped) {
      // The next transaction to need the log reports it. Marking the store corrupt from here would
      // take Derby's caches away under threads that then could not say why.
    }
  }

  /**
   * The rest of the lag is for the round itself, and commits wait if it takes longer. On {@code
   * FILE} a round's syncs delay the commits' in any case, so there it comes less often.
   */
  private long periodNanos() {
    if (maxLagNanos == 0) {
      return PERIOD_WITHOUT_LAG_NANOS;
    }
    return ring.medium() == Medium.FILE ? maxLagNanos / 4 * 3 : maxLagNanos / 2;
  }

  private void drainRound(long durableCommitLsn) throws IOException {
    copier.witnessRing(durableCommitLsn);
    syncAll();
    if (copier.mark().lsn() - ring.checkpointLsn() >= freeingStep) {
      freeRing();
    }
    wakeLsn = ring.checkpointLsn() + freeingStep;
  }

  private void syncAll() throws IOException {
    long startNanos = System.nanoTime();
    copier.sync(holding(copyLock, () -> copier.copied(ring.endLsn())));
    syncedAsOfNanos = startNanos;
  }

  private void freeRing() throws IOException {
    copier.freeRing();
    wakeLsn = ring.checkpointLsn() + freeingStep;
  }

  private void whenThawed(Step step) throws IOException {
    getWhenThawed(
        () -> {
          step.run();
          return null;
        });
  }

  private <T extends @Nullable Object> T getWhenThawed(Work<T> work) throws IOException {
    return whenThawedOrSynced(Long.MAX_VALUE, work);
  }

  private <T extends @Nullable Object> T whenThawedOrSynced(long lsn, Work<T> work)
      throws IOException {
    lock.lock();
    try {
      while (frozen && stopReason == null && copier.mark().lsn() < lsn) {
        thawedOrStopped.awaitUninterruptibly();
      }
      return locked(work);
    } finally {
      lock.unlock();
    }
  }

  private <T extends @Nullable Object> T locked(Work<T> work) throws IOException {
    return holding(lock, work);
  }

  private <T extends @Nullable Object> T holding(ReentrantLock held, Work<T> work)
      throws IOException {
    held.lock();
    try {
      if (stopReason != null) {
        throw new IOException(stopReason.getMessage(), stopReason);
      }
      return stopOnFailure(work);
    } finally {
      held.unlock();
    }
  }

  /** An error counts too: whatever breaks off a copy leaves the writer in an unknown state. */
  private <T extends @Nullable Object> T stopOnFailure(Work<T> work) throws IOException {
    try {
      return work.run();
    } catch (IOException | RuntimeException | Error e) {
      var failure = new IOException("nvlog cannot drain its ring to the log files: " + e, e);
      boolean first = stopReason == null;
      noteStop(failure);
      if (first) {
        Monitor.logThrowable(failure);
      }
      throw failure;
    }
  }
}
