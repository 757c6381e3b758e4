package io.nvlog.derby.internal.lock;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;

/**
 * A row's lock, held for a scan that asked only to wait for it.
 *
 * <p>At {@code READ COMMITTED}, a scan that finds a row locked lets go of the page, waits until the
 * lock is free, takes the page again and reads the row with no lock. The next writer can get in
 * between, so the scan would return a change that is not durable, or not even committed.
 *
 * <p>Nothing says when the row has been read. The lock goes at the transaction's next request,
 * which is as a rule for the next row, or after a second if the application has stopped fetching.
 */
final class ScanLock {
  private static final long LEASE_SECONDS = 1;

  private final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private final CompletableFuture<?> unlocked;

  /** Starts the lease of a lock that has been granted. */
  ScanLock(Runnable unlock) {
    unlocked = over.completeOnTimeout(true, LEASE_SECONDS, SECONDS).thenRun(unlock);
  }

  /** Returns once the lock is gone, whichever thread has released it. */
  void release() {
    over.complete(true);
    unlocked.join();
  }
}
