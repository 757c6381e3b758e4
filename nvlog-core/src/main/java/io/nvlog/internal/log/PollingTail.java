package io.nvlog.internal.log;

import io.nvlog.RecordHandler;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What a tail and a follower share: {@link io.nvlog.LogTail#poll} looks and waits in turn. */
abstract sealed class PollingTail permits FollowerImpl, TailImpl {
  final Scheduler scheduler;
  boolean closed;

  PollingTail(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Visits the next transaction if it is durable, and tells whether there was one. */
  abstract boolean visitNext(RecordVisitor visitor) throws IOException;

  /** Waits until there may be news, for a time at most. */
  abstract void await(long nanos) throws IOException;

  /** See {@link io.nvlog.LogTail#poll}. */
  public boolean poll(Duration timeout, RecordHandler handler)
      throws IOException, InterruptedException {
    if (closed) {
      throw new IllegalStateException("the tail is closed");
    }
    RecordVisitor visitor = RecordImpl.visitor(handler);
    long timeoutNanos = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    long start = scheduler.nanoTime();
    while (true) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (visitNext(visitor)) {
        return true;
      }
      long leftNanos = timeoutNanos - (scheduler.nanoTime() - start);
      if (leftNanos <= 0) {
        return false;
      }
      await(leftNanos);
    }
  }
}
