package io.nvlog.internal.log;

import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.medium.Worker;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.ring.Status;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The futures of commits. Where a commit waits for no disk, its future is born complete. Any other
 * joins the <em>backlog</em>, which one thread, the <em>completer</em>, works off in order. That
 * thread also runs the application's callbacks.
 */
final class AsyncCommits {
  /** At about 150 bytes for a future and a callback, this bounds the backlog to some 10 MB. */
  private static final int MAX_BACKLOG = 1 << 16;

  /** A stack deeper than this may be a loop of futures that are each complete when chained. */
  private static final int DEEP_STACK = 512;

  /** Measuring the stack takes microseconds, so only one call in this many does. */
  private static final int CALLS_PER_DEPTH_CHECK = 64;

  private static final long DEPENDENT_PATIENCE_NANOS = 5_000_000;
  private static final long ROOM_PATIENCE_NANOS = 1_000_000_000;
  private static final long PAUSE_NANOS = 100_000;

  private final Persistence persistence;
  private final Status status;
  private final Scheduler scheduler;
  private final Worker completer;
  private final CallbackWatch watch;
  private final Queue<Commit> backlog = new ConcurrentLinkedQueue<>();
  private final AtomicInteger backlogLength = new AtomicInteger();

  AsyncCommits(Persistence persistence, Status status, Host host) {
    this.persistence = persistence;
    this.status = status;
    this.scheduler = host.scheduler();
    this.completer = host.workers().add(status.file(), "completing futures", this::workOff);
    this.watch = new CallbackWatch(completer, host.workers(), status.file());
  }

  /** Returns a future that gives the LSN of an inserted commit once that is durable. */
  CompletableFuture<Long> whenDurable(long lsn) throws IOException {
    // A loop that chains each commit to the last recurses for as long as futures come complete.
    // On the completer none can, so a deep stack is sent there, and unwinds.
    boolean onCompleter = completer.isCurrentThread();
    boolean deep = !onCompleter && isStackDeep();
    boolean defers = deep || onCompleter || persistence.commitsWaitForDisk();
    if (!defers || !awaitRoom(onCompleter)) {
      persistence.awaitDurable(lsn + 1);
      return CompletableFuture.completedFuture(lsn);
    }
    Commit commit = new Commit(lsn, deep);
    backlog.add(commit);
    backlogLength.incrementAndGet();
    completer.wake();
    if (status.isStopped()) {
      completeAll(); // the completer may be gone
    }
    return commit;
  }

  /** Returns false if the backlog stays full, so that the caller has to wait for its own commit. */
  private boolean awaitRoom(boolean onCompleter) {
    if (onCompleter) {
      // A callback that waited would keep the backlog from shrinking. Most add one commit for the
      // one that has just left it, so a second allowance lets them through.
      return backlogLength.get() < 2 * MAX_BACKLOG;
    }
    for (long waited = 0; backlogLength.get() >= MAX_BACKLOG; waited += PAUSE_NANOS) {
      if (waited >= ROOM_PATIENCE_NANOS) {
        return false;
      }
      scheduler.parkUninterruptibly(PAUSE_NANOS);
    }
    return true;
  }

  private static boolean isStackDeep() {
    return ThreadLocalRandom.current().nextInt(CALLS_PER_DEPTH_CHECK) == 0
        && StackWalker.getInstance().walk(frames -> frames.skip(DEEP_STACK).findAny().isPresent());
  }

  private long workOff() {
    for (Commit next; completer.isCurrentThread() && (next = backlog.peek()) != null; ) {
      IOException failure = next.awaitOutcome();
      next.awaitDependent();
      watch.enter(); // first, so that a stop finds the commit either in the backlog or watched
      try {
        if (take(next)) {
          next.settle(failure);
        }
      } finally {
        watch.leave();
      }
    }
    return Worker.UNTIL_WOKEN;
  }

  private void completeAll() {
    for (Commit next; (next = backlog.peek()) != null; ) {
      IOException failure = next.awaitOutcome();
      if (take(next)) {
        next.settle(failure);
      }
    }
  }

  /** A commit leaves the backlog only with its outcome known, so that no error can strand it. */
  private boolean take(Commit commit) {
    boolean taken = backlog.remove(commit);
    if (taken) {
      backlogLength.decrementAndGet();
    }
    return taken;
  }

  /**
   * Completes every future of a log that has stopped, and ends the threads. A callback may be
   * waiting for the caller, so the watch goes on until each has returned or has been given up on.
   */
  void stop() {
    for (int attempt = 0;
        (!backlog.isEmpty() || watch.isInCallback()) && !completer.isCurrentThread();
        attempt++) {
      scheduler.backOff(attempt);
    }
    completeAll();
    watch.stop();
    completer.stop();
  }

  /** The future of one commit. */
  private final class Commit extends CompletableFuture<Long> {
    /** Boxed ahead, so that completing needs no memory. */
    private final Long lsn;

    private final boolean fromDeepStack;

    Commit(long lsn, boolean fromDeepStack) {
      this.lsn = lsn;
      this.fromDeepStack = fromDeepStack;
    }

    @Nullable IOException awaitOutcome() {
      try {
        persistence.awaitDurable(lsn + 1);
        return null;
      } catch (IOException e) {
        return e;
      }
    }

    /** Lets a deep stack chain its next step first, which would otherwise run there again. */
    void awaitDependent() {
      for (long waited = 0;
          fromDeepStack && getNumberOfDependents() == 0 && waited < DEPENDENT_PATIENCE_NANOS;
          waited += PAUSE_NANOS) {
        scheduler.parkUninterruptibly(PAUSE_NANOS);
      }
    }

    void settle(@Nullable IOException failure) {
      do {
        try {
          var _ = failure == null ? complete(lsn) : completeExceptionally(failure);
        } catch (OutOfMemoryError e) {
          scheduler.parkUninterruptibly(DEPENDENT_PATIENCE_NANOS);
        }
      } while (!isDone());
    }

    /** A callback that waits for a later commit would wait for its own thread. */
    private void settleIfOnCompleter() {
      if (!isDone() && completer.isCurrentThread()) {
        settle(awaitOutcome());
      }
    }

    @Override
    public Long join() {
      settleIfOnCompleter();
      return super.join();
    }

    @Override
    public Long get() throws InterruptedException, ExecutionException {
      settleIfOnCompleter();
      return super.get();
    }

    @Override
    public Long get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException, TimeoutException {
      settleIfOnCompleter();
      return super.get(timeout, unit);
    }
  }
}
