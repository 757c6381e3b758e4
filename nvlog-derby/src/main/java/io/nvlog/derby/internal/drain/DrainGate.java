package io.nvlog.derby.internal.drain;

import java.io.IOException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.jspecify.annotations.Nullable;

/**
 * Admits work on the log files: one thread at a time, none while they are frozen, and none once
 * they have failed. The first failure is final, since a second sync could report success for lost
 * data.
 *
 * <p>There are two locks, so that a rollback, which needs its records in the files but not on the
 * disk, does not wait for another thread's sync. Whoever takes both takes the sync lock first.
 */
final class DrainGate {
  /** Held to sync, to write the mark and to free the ring. */
  private final ReentrantLock syncLock = new ReentrantLock();

  /** Held to write to the log files, and to freeze them. */
  private final ReentrantLock copyLock = new ReentrantLock();

  private final Condition thawedOrStopped = syncLock.newCondition();
  private final Runnable onStop;

  /** The files start frozen, as their mark starts closed. */
  private volatile boolean frozen = true;

  private volatile @Nullable IOException stopReason;

  @FunctionalInterface
  interface Work<T extends @Nullable Object> {
    T run() throws IOException;
  }

  @FunctionalInterface
  interface Step {
    void run() throws IOException;
  }

  DrainGate(Runnable onStop) {
    this.onStop = onStop;
  }

  boolean isFrozen() {
    return frozen;
  }

  boolean isOpen() {
    return !frozen && stopReason == null;
  }

  /** Tells whether this thread holds the copy lock. */
  boolean isCopying() {
    return copyLock.isHeldByCurrentThread();
  }

  /** The caller holds both locks. */
  void freeze() {
    frozen = true;
  }

  /** The caller holds the sync lock. */
  void thaw() {
    frozen = false;
    thawedOrStopped.signalAll();
  }

  /** Fails all work from now on. None is under way once this has returned. */
  void stop(IOException reason) {
    syncLock.lock();
    copyLock.lock();
    try {
      noteStop(reason);
    } finally {
      copyLock.unlock();
      syncLock.unlock();
    }
  }

  /** Works under the copy lock, frozen or not. */
  <T extends @Nullable Object> T copying(Work<T> work) throws IOException {
    return holding(copyLock, work);
  }

  /** Works under the sync lock, frozen or not. */
  <T extends @Nullable Object> T get(Work<T> work) throws IOException {
    return holding(syncLock, work);
  }

  /** As {@link #get}, with no result. */
  void run(Step step) throws IOException {
    get(withoutResult(step));
  }

  /** Waits for a thaw, and then works under the sync lock. */
  <T extends @Nullable Object> T getWhenThawed(Work<T> work) throws IOException {
    return getWhenThawedOr(() -> false, work);
  }

  /** As {@link #getWhenThawed}, with no result. */
  void whenThawed(Step step) throws IOException {
    getWhenThawed(withoutResult(step));
  }

  /** As {@link #whenThawed}, but it does nothing and waits for no thaw if the step is done. */
  void whenThawedUnless(BooleanSupplier done, Step step) throws IOException {
    getWhenThawedOr(done, () -> done.getAsBoolean() ? null : withoutResult(step).run());
  }

  private <T extends @Nullable Object> T getWhenThawedOr(BooleanSupplier ready, Work<T> work)
      throws IOException {
    syncLock.lock();
    try {
      while (frozen && stopReason == null && !ready.getAsBoolean()) {
        thawedOrStopped.awaitUninterruptibly();
      }
      return get(work);
    } finally {
      syncLock.unlock();
    }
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

  /** A thread with only the copy lock has nobody to wake, since the files are not frozen. */
  private void noteStop(IOException reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
    if (syncLock.isHeldByCurrentThread()) {
      thawedOrStopped.signalAll();
    }
    onStop.run();
  }

  private static Work<@Nullable Void> withoutResult(Step step) {
    return () -> {
      step.run();
      return null;
    };
  }
}
