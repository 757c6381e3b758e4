package io.nvlog.internal.log;

import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.persist.Parts;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Appender;
import io.nvlog.internal.ring.Backpressure;
import io.nvlog.internal.ring.Claims;
import io.nvlog.internal.ring.End;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Limit;
import io.nvlog.internal.ring.Reservations;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.ring.Watermarks;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The parts of an open log, wired together, and their life cycle. */
final class RunningLog implements Closeable {
  final OpenedLog opened;
  final RunOptions options;
  final Host host;
  final Status status;
  final Lanes lanes;
  final End end;
  final Space space;
  final Limit limit;
  final Backpressure backpressure;
  final Watermarks watermarks;
  final Persistence persistence;
  final WaitingReaders waitingReaders;
  final Reader reader;
  final Writer writer;
  final BackgroundErrors backgroundErrors = new BackgroundErrors();
  final Timekeeper timekeeper;
  final Retention retention;
  final Truncation truncation;
  final Subscriptions subscriptions;

  /** The transactions that recovery found unfinished with updates to undo, until it has. */
  final AtomicReference<@Nullable List<TransactionImpl>> losers = new AtomicReference<>();

  private final Lock closeLock;
  private final Lock headerLock;
  private @Nullable Chores chores;
  private boolean closed;

  /** Takes over an opened log. No background work runs until {@link #start}. */
  RunningLog(OpenedLog opened, RunOptions options, Host host) {
    Superblocks superblocks = opened.superblocks();
    Superblock block = superblocks.current();
    Scheduler scheduler = host.scheduler();
    long timeoutNanos = options.fullTimeoutNanos();
    this.opened = opened;
    this.options = options;
    this.host = host;
    this.status = opened.status();
    this.closeLock = scheduler.newLock();
    this.headerLock = scheduler.newLock();
    this.end = new End(opened.verdict().endLsn(), status);
    this.space = new Space(end, block.capacity(), block.ringStart());
    this.limit = new Limit(superblocks, space, end);
    this.backpressure = new Backpressure(space, superblocks, status, scheduler, timeoutNanos);
    var claims = new Claims(opened.claimDevice(), block.capacity(), scheduler);
    this.lanes = new Lanes(claims);
    this.watermarks = new Watermarks(end, lanes, status);
    var parts = new Parts(opened.ring(), lanes, watermarks, status, host);
    this.persistence = Persistence.of(parts, block.run().atHole());
    this.waitingReaders = new WaitingReaders(persistence, end, status, scheduler);
    this.reader = new Reader(opened, watermarks, persistence);
    var reservations = new Reservations(end, space, limit, backpressure, claims, status);
    var appender =
        new Appender(opened.ring().layout(), reservations, watermarks, persistence, status);
    var asyncCommits = new AsyncCommits(persistence, status, host);
    this.writer = new Writer(opened, options, lanes, persistence, appender, asyncCommits);
    this.timekeeper = new Timekeeper(this);
    this.retention = new Retention(this);
    this.truncation = new Truncation(this);
    this.subscriptions = new Subscriptions(this);
  }

  /** Starts the background work. The trigger is null if there is no checkpoint listener. */
  void start(@Nullable CheckpointTrigger trigger) {
    losers.set(
        opened.verdict().losers().stream()
            .map(loser -> TransactionImpl.resume(this, loser))
            .toList());
    if (options.readOnly()) {
      return;
    }
    opened.claim().onLoss(this::stopForLoss);
    Chores started = new Chores(this, trigger);
    chores = started;
    end.onWrite(
        () -> {
          started.onWrite();
          waitingReaders.wakeLookout();
        });
    limit.onStep(started::onStep);
    backpressure.onShortage(started::onSpaceChange);
    backpressure.adviseWith(retention::remedy);
    truncation.onCheckpoint(started::onSpaceChange);
    retention.onChange(started::onRetentionChange);
    retention.reconsider();
    end.watch(end.lsn());
    if (opened.superblocks().current().headLsn() < end.lsn()) {
      started.onSpaceChange(); // for what the last run left to archive or to free
    }
  }

  /** Changes the superblock of a running log. A close waits for that. */
  void changeHeader(UnaryOperator<Superblock> change) throws IOException {
    headerLock.lock();
    try {
      status.checkRunning();
      opened.superblocks().update(change);
    } finally {
      headerLock.unlock();
    }
  }

  private void stopForLoss(IOException cause) {
    status.stop(cause);
    Messages.log(Level.WARNING, status.file(), "the log has stopped", cause);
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
        writer.asyncCommits.stop();
        if (chores != null) {
          chores.stopListener();
        }
      }
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // taken only to wait for its holder
  private void awaitHeaderChange() {
    headerLock.lock();
    headerLock.unlock();
  }

  private void shutDown() throws IOException {
    Resources resources = opened.resources();
    // Stores use raw addresses, so the mapping has to outlive every one of them.
    resources.add(() -> persistence.awaitNoWriterBelow(end.lsn()));
    try (resources) {
      status.close();
      awaitHeaderChange();
      persistence.stop();
      if (chores != null) {
        chores.stop();
        opened.claim().loss().ifPresent(status::stop);
        truncation.finish();
      }
    }
  }
}
