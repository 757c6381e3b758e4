package io.nvlog.internal.ring;

import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.StallEvent;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps account of the writers that find the ring full. */
public final class Stalls {
  private final Path file;
  private final AtomicLong count = new AtomicLong();
  private final AtomicLong totalNanos = new AtomicLong();

  Stalls(Path file) {
    this.file = file;
  }

  @Nullable StallEvent begin(int size) {
    count.incrementAndGet();
    return Events.stall(file, size);
  }

  void end(@Nullable StallEvent event, long nanos) {
    totalNanos.addAndGet(nanos);
    if (event != null) {
      event.commit();
    }
  }

  /** Returns how many stalls have begun. */
  public long count() {
    return count.get();
  }

  /** Returns the length of those that have ended. */
  public long totalNanos() {
    return totalNanos.get();
  }
}
