package io.nvlog.internal.medium;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The one background job that looks after the files of all logs that are open for writing. */
final class Watch {
  /** A log notices within this time that its file is gone. An idle log costs one stat a round. */
  static final long ROUND_NANOS = 400_000_000;

  private final Workers workers;
  private final Set<WriterLock> locks = ConcurrentHashMap.newKeySet();

  /** Null while there is nothing to watch. */
  private @Nullable Worker worker;

  Watch(Workers workers) {
    this.workers = workers;
  }

  synchronized void add(WriterLock lock) {
    if (worker == null) {
      worker = workers.add(Path.of("files"), "watching", this::round);
      worker.beginAfter(ROUND_NANOS);
    }
    locks.add(lock);
  }

  void remove(WriterLock lock) {
    Worker ending = null;
    synchronized (this) {
      if (locks.remove(lock) && locks.isEmpty()) {
        ending = worker;
        worker = null;
      }
    }
    if (ending != null) {
      ending.stop();
    }
  }

  private long round() {
    locks.forEach(WriterLock::attend);
    return ROUND_NANOS;
  }
}
