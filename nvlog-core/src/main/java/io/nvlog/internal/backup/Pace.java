package io.nvlog.internal.backup;

import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;

/**
 * Keeps a backup out of the way of commits that wait for a disk. For one thread.
 *
 * <p>A backup delays such a commit in two ways. The commit's sync queues behind whatever the backup
 * has given the disk. And a writer that the disk wakes on the backup's CPU can wait there for
 * milliseconds, until the backup sleeps; yielding does not help. So beside such commits, a backup
 * goes in short steps that each end in a sync, and takes them in the lull after a commit. It
 * expects the next commit to follow as the last one did; one that comes sooner waits for one step.
 */
public final class Pace {
  /** The bytes of one step. */
  static final int STEP_LENGTH = 128 << 10;

  /** How long before and after its expected time a commit is worth waiting for. */
  private static final long PATIENCE_NANOS = 2_000_000;

  private static final long PAUSE_NANOS = 10_000;

  private final Scheduler scheduler;
  private final Commits commits;
  private boolean gentle;
  private long seenBytes;
  private long seenNanos;
  private long intervalNanos;
  private long stepStartNanos;

  /** Tells how far the commits have come that wait for a disk. */
  @FunctionalInterface
  public interface Commits {
    /**
     * Returns how many bytes they have made durable since the backup's point, or 0 if none wait.
     */
    long bytes() throws IOException;
  }

  Pace(Scheduler scheduler, Commits commits) {
    this.scheduler = scheduler;
    this.commits = commits;
    this.seenNanos = scheduler.nanoTime();
    this.stepStartNanos = seenNanos;
  }

  /** Notes how much the backup has copied. */
  void at(long doneBytes) throws IOException {
    // Writers that might outrun the backup are better served by its ending soon.
    long grownBytes = commits.bytes();
    gentle = grownBytes > 0 && grownBytes < doneBytes / 2;
  }

  /** Tells whether the backup should go in steps. */
  boolean isGentle() {
    return gentle;
  }

  /** Waits for the end of the next commit, unless another step fits in well before it. */
  void awaitLull() throws IOException {
    long now = scheduler.nanoTime();
    long dueNanos = seenNanos + intervalNanos;
    long stepNanos = now - stepStartNanos;
    if (notice()) {
      awaitCommit(now); // it ended at some time during the last step, so the lull may be over
    } else if (dueNanos - now - stepNanos < Math.min(intervalNanos / 2, PATIENCE_NANOS)) {
      awaitCommit(now + Math.min(dueNanos - now, PATIENCE_NANOS));
    }
    stepStartNanos = scheduler.nanoTime();
  }

  private void awaitCommit(long dueNanos) throws IOException {
    while (scheduler.nanoTime() - dueNanos < PATIENCE_NANOS && !notice()) {
      scheduler.parkUninterruptibly(PAUSE_NANOS);
    }
  }

  /** Returns whether a commit has ended since the last call. */
  private boolean notice() throws IOException {
    long bytes = commits.bytes();
    if (bytes == seenBytes) {
      return false;
    }
    seenBytes = bytes;
    intervalNanos = scheduler.nanoTime() - seenNanos;
    seenNanos += intervalNanos;
    return true;
  }
}
