package io.nvlog.internal.log;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Appender;
import io.nvlog.internal.ring.Counts;
import io.nvlog.internal.ring.Horizon;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The parts of an open log, wired together, and their life cycle. */
public final class RunningLog implements Closeable {
  /** Growth wakes the archiver and the trigger; this only bounds a retry. */
  private static final long RETRY_NANOS = 100_000_000;

  private final OpenedLog opened;
  private final RunOptions options;
  private final Scheduler scheduler;
  private final Status status;
  private final Lanes lanes = new Lanes();
  private final Space space;
  private final Horizon horizon;
  private final Truncation truncation;
  private final AsyncCommits asyncCommits;
  private final Writer writer;
  private final Reader reader;
  private final Lock closeLock;

  /** Whether the file is on a disk for which commits do not wait. */
  private final boolean paced;

  /** The threads that touch the ring. */
  private final List<Worker> workers = new ArrayList<>();

  private @Nullable Worker trigger;
  private boolean closed;

  /** Takes over an opened log. It starts no thread yet. */
  public RunningLog(OpenedLog opened, RunOptions options, Scheduler scheduler) {
    this.opened = opened;
    this.options = options;
    this.scheduler = scheduler;
    this.status = opened.status();
    Superblocks superblocks = opened.superblocks();
    long endLsn = opened.verdict().endLsn();
    Device device = opened.ring().device();
    this.paced = device.syncBlocks() && device.medium() != Medium.FILE;
    this.space =
        new Space(superblocks, status, scheduler, endLsn, options.fullTimeoutNanos(), paced);
    this.horizon = new Horizon(opened.ring(), space, lanes, status, scheduler);
    this.truncation = new Truncation(opened, space, lanes, horizon, scheduler);
    this.asyncCommits = new AsyncCommits(horizon, status, scheduler);
    var atHole = superblocks.current().run().atHole();
    var appender = new Appender(opened.ring(), space, horizon, status, atHole);
    this.reader = new Reader(opened, space, horizon, scheduler);
    this.writer = new Writer(opened, options, lanes, space, appender, asyncCommits, reader);
    this.closeLock = scheduler.newLock();
  }

  /** Sets what to call when a share of the capacity has been written since the checkpoint. */
  public void onCheckpointNeeded(double fraction, IoAction listener) {
    var job = new CheckpointTrigger(opened, space, scheduler, fraction, listener);
    trigger = new Worker(scheduler, status, "checkpoint-listener", RETRY_NANOS, job);
  }

  /** Starts the background threads. */
  public void start() {
    if (options.readOnly()) {
      return;
    }
    Device device = opened.ring().device();
    if (device.medium() == Medium.FILE) {
      asyncCommits.start();
      if (device.durability() != Durability.POWER_LOSS) {
        Messages.log(
            Level.WARNING,
            status.file(),
            "it is on a file system in memory, and will not survive a machine crash",
            null);
      }
    }
    workers.add(new Worker(scheduler, status, "truncator", RETRY_NANOS, this::freeSpace));
    if (paced) {
      workers.add(new Worker(scheduler, status, "limit", RETRY_NANOS, space::raiseLimitAhead));
    }
    List<Worker> watchers = new ArrayList<>(workers);
    if (trigger != null) {
      watchers.add(trigger);
    }
    space.onGrowth(() -> watchers.forEach(Worker::wake));
    var flusher =
        new Worker(scheduler, status, "flusher", options.flushIntervalNanos(), this::flush);
    workers.add(flusher);
    flusher.start();
    watchers.forEach(Worker::start);
  }

  /** Persists what idle transactions have staged, and narrows what a crash leaves ambiguous. */
  private void flush() throws IOException {
    horizon.awaitSynced(horizon.advance());
    long syncedLsn = horizon.synced();
    if (syncedLsn > opened.superblocks().current().horizonLsn()) {
      opened.superblocks().update(block -> block.withHorizon(syncedLsn));
    }
  }

  private void freeSpace() throws IOException {
    truncation.reclaim();
    if (opened.archive() != null) {
      long used = space.tail() - opened.superblocks().current().headLsn();
      if (space.takeShortage() || used >= options.archiveWatermark() * opened.ring().capacity()) {
        truncation.archiveUpTo(horizon.advance());
      }
    }
  }

  /** Returns what opening found. */
  public OpenedLog opened() {
    return opened;
  }

  /** Returns how it was told to run. */
  public RunOptions options() {
    return options;
  }

  /** Returns the ring's space. */
  public Space space() {
    return space;
  }

  /** Returns how far the log is whole. */
  public Horizon horizon() {
    return horizon;
  }

  /** Returns what has been appended. */
  public Counts counts() {
    return lanes.counts();
  }

  /** Returns what writes. */
  public Writer writer() {
    return writer;
  }

  /** Returns what reads. */
  public Reader reader() {
    return reader;
  }

  /** Returns what frees space. */
  public Truncation truncation() {
    return truncation;
  }

  @Override
  public void close() throws IOException {
    boolean first = false;
    closeLock.lock();
    try {
      first = !closed;
      if (first) {
        closed = true;
        shutDown();
      }
    } finally {
      closeLock.unlock();
      // These two run the application's code, which may itself be calling close.
      if (first) {
        asyncCommits.stop();
        if (trigger != null) {
          trigger.stop();
        }
      }
    }
  }

  private void shutDown() throws IOException {
    Resources resources = opened.resources();
    // Stores use raw addresses, so the mapping has to outlive every one of them.
    resources.add(() -> horizon.awaitNoWriterBelow(space.tail()));
    try (resources) {
      status.stop();
      workers.forEach(Worker::stop);
      if (!options.readOnly()) {
        truncation.finish();
      }
    }
  }
}
