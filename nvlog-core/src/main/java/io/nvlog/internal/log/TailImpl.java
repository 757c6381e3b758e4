package io.nvlog.internal.log;

import io.nvlog.LogTail;
import io.nvlog.RecordHandler;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** See {@link LogTail}. */
public final class TailImpl implements LogTail {
  private final RunningLog log;
  private final Commits commits;
  private boolean closed;

  TailImpl(RunningLog log, Commits commits) {
    this.log = log;
    this.commits = commits;
  }

  @Override
  public boolean poll(Duration timeout, RecordHandler handler)
      throws IOException, InterruptedException {
    if (closed) {
      throw new IllegalStateException("the tail is closed");
    }
    RecordVisitor visitor = RecordImpl.visitor(handler);
    long timeoutNanos = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    Scheduler scheduler = log.host.scheduler();
    long start = scheduler.nanoTime();
    while (true) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      log.status.checkRunning();
      // A reader that is behind need not work out the mark afresh for each transaction.
      long durableLsn = log.persistence.durable();
      if (commits.visitNext(durableLsn, durableLsn, visitor)) {
        return true;
      }
      durableLsn = log.persistence.advanceDurable();
      if (commits.visitNext(durableLsn, durableLsn, visitor)) {
        return true;
      }
      commits.rest();
      long leftNanos = timeoutNanos - (scheduler.nanoTime() - start);
      if (leftNanos <= 0) {
        return false;
      }
      log.waitingReaders.awaitDurablePast(durableLsn, leftNanos);
    }
  }

  @Override
  public long position() {
    return commits.position();
  }

  @Override
  public void close() throws IOException {
    closed = true;
    commits.close();
  }
}
