package io.nvlog.internal.log;

import io.nvlog.internal.medium.Worker;
import io.nvlog.internal.ring.Superblocks;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The background work of a log that is open for writing: flushing, freeing space, trimming, raising
 * the limit, and asking for checkpoints. While nobody writes, none of it runs or has a thread.
 */
final class Chores {
  /** Each step of the limit wakes the jobs that go by growth; this bounds the time in between. */
  private static final long ROUND_NANOS = 100_000_000;

  private final RunningLog log;
  private final Superblocks superblocks;
  private final boolean archives;
  private final Worker flusher;
  private final Worker freer;
  private final Worker trimmer;
  private final Worker raiser;
  private final @Nullable Worker asker;

  private boolean flusherSleeps = true;
  private long lastFlushNanos;

  /** Starts the work. The trigger is null if the application has no checkpoint listener. */
  Chores(RunningLog log, @Nullable CheckpointTrigger trigger) {
    this.log = log;
    this.superblocks = log.opened.superblocks();
    this.archives = log.opened.archive() != null;
    this.flusher = add("flushing", this::flushWhenDue);
    this.freer =
        archives
            ? add("archiving", new Rounds(this::archive))
            : add("freeing space", this::reclaim);
    this.trimmer = add("trimming", this::trim);
    this.raiser = add("raising the limit", this::raiseLimit);
    this.asker = trigger == null ? null : add("the checkpoint listener", new Rounds(trigger));
  }

  private Worker add(String duty, Worker.Job job) {
    return log.host.workers().add(log.status.file(), duty, log.backgroundErrors.watch(job));
  }

  /** Wakes what a write after a pause makes due. */
  void onWrite() {
    flusher.wake();
    onSpaceChange();
  }

  /** Wakes what a step of the limit makes due. */
  void onStep() {
    if (log.limit.isRaisedAhead()) {
      raiser.wake();
    }
    onSpaceChange();
  }

  /** Wakes what growth, a shortage of room or a checkpoint may make due. */
  void onSpaceChange() {
    log.retention.reconsider();
    if (archives || log.truncation.isHeldBack()) {
      freer.wake();
    }
    if (asker != null) {
      asker.wake();
    }
  }

  /** Wakes what frees the part of the log that nobody wants any more. */
  void onRetentionChange() {
    trimmer.wake();
  }

  /** Persists what no commit has, and records how far the log is stable, and the time. */
  private long flushWhenDue() throws IOException {
    long now = log.host.scheduler().nanoTime();
    if (flusherSleeps) {
      flusherSleeps = false;
      lastFlushNanos = now;
    }
    long intervalNanos = log.options.flushIntervalNanos();
    if (now - lastFlushNanos < intervalNanos) {
      return intervalNanos - (now - lastFlushNanos);
    }
    log.timekeeper.mark();
    log.persistence.awaitStable(log.persistence.advanceWritten());
    long stableLsn = log.watermarks.stable();
    boolean allMarked = log.timekeeper.store(stableLsn);
    lastFlushNanos = log.host.scheduler().nanoTime();
    flusherSleeps = allMarked && log.end.watch(stableLsn);
    return flusherSleeps ? Worker.UNTIL_WOKEN : intervalNanos;
  }

  private long reclaim() throws IOException {
    log.truncation.reclaim();
    return log.truncation.isHeldBack() ? ROUND_NANOS : Worker.UNTIL_WOKEN;
  }

  private void archive() throws IOException {
    log.truncation.reclaim();
    long used = log.end.lsn() - superblocks.current().ringStart();
    if (log.backpressure.takeShortage()
        || used >= log.options.archiveWatermark() * log.opened.ring().capacity()) {
      log.truncation.archiveUpTo(log.persistence.advanceWritten());
    }
  }

  private long trim() throws IOException {
    log.truncation.moveStart();
    return log.retention.nanosUntilNextLook();
  }

  private long raiseLimit() throws IOException {
    log.limit.raiseAhead();
    return Worker.UNTIL_WOKEN;
  }

  /** Ends the work that touches the ring. */
  void stop() {
    flusher.stop();
    freer.stop();
    trimmer.stop();
    raiser.stop();
  }

  /** Waits for the checkpoint listener, unless that is the caller. */
  void stopListener() {
    if (asker != null) {
      asker.stop();
    }
  }

  /** Runs an action in rounds, until the log has not grown for the length of one. */
  private final class Rounds implements Worker.Job {
    private final IoAction action;
    private long seenEndLsn;
    private long seenNanos;

    Rounds(IoAction action) {
      this.action = action;
    }

    @Override
    public long run() throws IOException {
      long endLsn = log.end.lsn();
      long now = log.host.scheduler().nanoTime();
      if (endLsn != seenEndLsn) {
        seenEndLsn = endLsn;
        seenNanos = now;
      }
      action.run();
      if (now - seenNanos < ROUND_NANOS || log.truncation.isHeldBack() || !log.end.watch(endLsn)) {
        return ROUND_NANOS;
      }
      seenEndLsn = 0; // a writer wakes this before it reserves, so the next round must not sleep
      return Worker.UNTIL_WOKEN;
    }
  }
}
