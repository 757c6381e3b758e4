package io.nvlog.internal.log;

import io.nvlog.LogTail;
import java.io.IOException;

/** See {@link LogTail}. */
public final class TailImpl extends PollingTail implements LogTail {
  private final RunningLog log;
  private final Commits commits;
  private long durableLsn;

  TailImpl(RunningLog log, Commits commits) {
    super(log.host.scheduler());
    this.log = log;
    this.commits = commits;
  }

  @Override
  boolean visitNext(RecordVisitor visitor) throws IOException {
    log.status.checkRunning();
    // A reader that is behind need not work out the mark afresh for each transaction.
    durableLsn = log.persistence.durable();
    if (commits.visitNext(durableLsn, durableLsn, visitor)) {
      return true;
    }
    durableLsn = log.persistence.advanceDurable();
    if (commits.visitNext(durableLsn, durableLsn, visitor)) {
      return true;
    }
    commits.rest();
    return false;
  }

  @Override
  void await(long nanos) throws IOException {
    log.waitingReaders.awaitDurablePast(durableLsn, nanos);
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
