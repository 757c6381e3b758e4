package io.nvlog.internal.api;

import io.nvlog.LogTail;
import io.nvlog.RecordHandler;
import io.nvlog.internal.log.Commits;
import io.nvlog.internal.log.Reader;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** See {@link LogTail}. */
public final class TailImpl implements LogTail {
  private final Reader reader;
  private final Commits commits;
  private boolean closed;

  TailImpl(Reader reader, Commits commits) {
    this.reader = reader;
    this.commits = commits;
  }

  @Override
  public boolean poll(Duration timeout, RecordHandler handler)
      throws IOException, InterruptedException {
    if (closed) {
      throw new IllegalStateException("the tail is closed");
    }
    long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    return reader.poll(commits, nanos, RecordImpl.visitor(handler));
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
