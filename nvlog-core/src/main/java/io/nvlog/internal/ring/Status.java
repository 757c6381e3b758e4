package io.nvlog.internal.ring;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFailedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Whether a log is running, closed or failed. */
public final class Status {
  private final Path file;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean stopped;

  /** Starts as running. */
  public Status(Path file) {
    this.file = file;
  }

  /** Returns the ring's path, for error messages. */
  public Path file() {
    return file;
  }

  /** Runs an action, which must not block, whenever the log is closed or fails. */
  void whenStopped(Runnable action) {
    listeners.add(action);
  }

  /** Tells whether the log is closed or has failed. */
  public boolean isStopped() {
    return stopped;
  }

  /** Throws if the log is closed or has failed. */
  public void checkRunning() throws IOException {
    if (stopped) {
      checkNotFailed();
      throw new LogClosedException(file, "the log is closed");
    }
  }

  /** Throws if the log has failed. */
  public void checkNotFailed() throws LogFailedException {
    Throwable cause = failure.get();
    if (cause != null) {
      throw failed(cause);
    }
  }

  /** Stops the log for good, and returns what to throw. The first cause is the one that stays. */
  public LogFailedException fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    stop();
    return failed(cause);
  }

  /** Turns new work away. */
  public void stop() {
    stopped = true;
    listeners.forEach(Runnable::run);
  }

  private LogFailedException failed(Throwable cause) {
    return new LogFailedException(
        file, "the log has stopped, and must be closed and opened again: " + cause, cause);
  }
}
