package io.nvlog.internal.log;

import io.nvlog.LogTail;
import io.nvlog.RecordHandler;
import io.nvlog.Subscription;
import io.nvlog.error.LogTruncatedException;
import java.io.IOException;
import java.time.Duration;

/** See {@link Subscription}. */
public final class SubscriptionImpl implements Subscription {
  private final Subscriptions all;
  private final String name;
  private final LogTail tail;
  private long acknowledged;
  private boolean closed;

  SubscriptionImpl(Subscriptions all, String name, long acknowledged, LogTail tail) {
    this.all = all;
    this.name = name;
    this.acknowledged = acknowledged;
    this.tail = tail;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean poll(Duration timeout, RecordHandler handler)
      throws IOException, InterruptedException {
    checkUsable();
    try {
      return tail.poll(timeout, handler);
    } catch (LogTruncatedException e) {
      all.checkValid(name, acknowledged);
      throw e;
    }
  }

  @Override
  public long position() {
    return tail.position();
  }

  @Override
  public void acknowledge() throws IOException {
    checkUsable();
    long position = position();
    if (position > acknowledged) {
      all.acknowledge(name, position);
      acknowledged = position;
    }
  }

  private void checkUsable() throws IOException {
    if (closed) {
      throw new IllegalStateException("the subscription \"" + name + "\" is closed");
    }
    all.checkValid(name, acknowledged);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      all.release(name);
      tail.close();
    }
  }

  @Override
  public String toString() {
    return "Subscription[%s, position=%d]".formatted(name, position());
  }
}
