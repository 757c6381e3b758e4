package io.nvlog.derby.internal.drain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the ring is copied to the log files, and by whom. A background thread does it on a
 * timer. A thread that cannot go on without it does it itself, and is spared two hand-overs.
 */
public final class Drainer {
  private static final long PERIOD_WITHOUT_LAG_NANOS = MILLISECONDS.toNanos(50);

  private final NvLog ring;
  private final RingCopier copier;
  private final DrainGate gate;
  private final Freezer freezer;
  private volatile long maxLagNanos;

  /** Freeing costs the ring a sync, so it waits for this many bytes. */
  private final long freeingStep;

  private volatile @Nullable Thread thread;

  /** Every record inserted before this time is synced in the files. */
  private volatile long syncedAsOfNanos = System.nanoTime();

  private volatile long wakeLsn;

  /** One of the latest commits that the ring has made durable since the last round began. */
  private final AtomicLong latestCommitLsn = new AtomicLong(NvLog.NO_LSN);

  private final AtomicBoolean pageWritten = new AtomicBoolean();

  public Drainer(NvLog ring, RingCopier copier, long maxLagMillis) {
    this.ring = ring;
    this.copier = copier;
    gate = new DrainGate(() -> LockSupport.unpark(thread));
    freezer = new Freezer(ring, copier, gate);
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

  public Freezer freezer() {
    return freezer;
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
    if (!gate.isOpen() || System.nanoTime() - syncedAsOfNanos >= maxLagNanos) {
      syncTo(lsn + 1);
    }
  }

  /** Called before Derby writes a page that has logged changes. */
  public void writingPage() {
    pageWritten.setRelease(true);
  }

  /** Returns once the mark covers the records below {@code lsn}: at once, if a freeze did that. */
  public void syncTo(long lsn) throws IOException {
    gate.whenThawedUnless(() -> copier.mark().lsn() >= lsn, this::syncAll);
  }

  /** Makes the records so far readable in the files, and returns the last one's instant, or 0. */
  public long copy() throws IOException {
    long endLsn = ring.endLsn();
    while (true) {
      Long lastInstant = gate.copying(() -> gate.isFrozen() ? null : copier.copy(endLsn));
      if (lastInstant != null) {
        return lastInstant;
      }
      gate.whenThawed(() -> {});
    }
  }

  /** For a writer that found the ring full. */
  public void makeRoom() throws IOException {
    long freedLsn = ring.checkpointLsn();
    gate.whenThawed(
        () -> {
          if (ring.checkpointLsn() == freedLsn) {
            syncAll();
            freeRing();
          }
        });
  }

  /** For a writer whose epoch has ended or is ending, which happens under the lock. */
  public FileMap mapOf(long lsn, Epoch epochAtInsert) throws IOException {
    return gate.get(() -> epochAtInsert.mapOf(lsn));
  }

  /** Syncs too. A page that had to wait for that would keep its users waiting with it. */
  public RingCopier.LowWaterMarks lowWaterMarks() throws IOException {
    return gate.getWhenThawed(
        () -> {
          // First, so that the sync covers the redo mark.
          RingCopier.LowWaterMarks marks = gate.copying(() -> copier.lowWaterMarks(ring.endLsn()));
          syncAll();
          return marks;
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
    gate.run(
        () -> {
          if (!gate.isFrozen()) {
            syncAll();
          }
          copier.markKeptUp();
          ring.checkpoint(copier.mark().lsn(), ringState);
        });
  }

  /** Gives the follower all that is written after the instant returned. */
  public long follow(LogFileWriter.Follower follower) throws IOException {
    return gate.get(
        () ->
            gate.copying(
                () -> {
                  if (!gate.isFrozen()) {
                    syncAll();
                  }
                  copier.setFollower(follower);
                  return copier.mark().endInstant();
                }));
  }

  /** Tells whether this thread is inside a drain, as a follower's callback is. */
  public boolean isDraining() {
    return gate.isCopying();
  }

  /** Returns an upper bound on the age of the oldest record that the files lack. */
  public long lagMillis() {
    long lagNanos = System.nanoTime() - syncedAsOfNanos;
    return copier.mark().lsn() == ring.endLsn() ? 0 : NANOSECONDS.toMillis(lagNanos);
  }

  /** Fails every call from now on. Nothing is written to the files once this has returned. */
  public void stop(IOException reason) {
    gate.stop(reason);
  }

  private void drainInBackground(Runnable afterFlush) {
    long periodNanos = periodNanos();
    try {
      while (true) {
        LockSupport.parkNanos(periodNanos);
        Thread.interrupted(); // or it would never park again
        long commitLsn = latestCommitLsn.getAndSet(NvLog.NO_LSN);
        boolean flushed = pageWritten.getAndSet(false) || commitLsn != NvLog.NO_LSN;
        gate.whenThawed(() -> drainRound(commitLsn));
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
    copier.sync(gate.copying(() -> copier.copied(ring.endLsn())));
    syncedAsOfNanos = startNanos;
  }

  private void freeRing() throws IOException {
    copier.freeRing();
    wakeLsn = ring.checkpointLsn() + freeingStep;
  }
}
