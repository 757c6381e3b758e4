package io.nvlog.internal.log;

import io.nvlog.error.LogClosedException;
import io.nvlog.internal.medium.Worker;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts the failures of a log's background work, and keeps the last. Thread-safe. */
final class BackgroundErrors {
  private final AtomicLong count = new AtomicLong();
  private volatile @Nullable Throwable last;

  /** Returns a job that does the same, and whose failures are noted here. */
  Worker.Job watch(Worker.Job job) {
    return () -> {
      try {
        return job.run();
      } catch (LogClosedException e) {
        throw e;
      } catch (IOException | RuntimeException | Error e) {
        note(e);
        throw e;
      }
    };
  }

  void note(Throwable error) {
    last = error;
    count.incrementAndGet();
  }

  long count() {
    return count.get();
  }

  Optional<Throwable> last() {
    return Optional.ofNullable(last);
  }
}
