package io.nvlog.internal.ring;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFailedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Whether a log is running, closed or failed. */
public final class Status {
  private final Path file;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  /** Why the log has failed. {@link Appender} sets it directly, where no call may be possible. */
  volatile @Nullable Throwable failure;

  /** Starts as running. */
  public Status(Path file) {
    this.file = file;
  }

  /** Returns the ring's path, for error messages. */
  public Path file() {
    return file;
  }

  /** Runs an action, which must not block, whenever the log is closed or fails. */
  public void whenStopped(Runnable action) {
    listeners.add(action);
  }

  /** Tells whether the log is closed or has failed. */
  public boolean isStopped() {
    return closed || failure != null;
  }

  /** Tells whether the log has failed. */
  public boolean hasFailed() {
    return failure != null;
  }

  /** Returns why the log has failed, if it has. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /** Throws if the log is closed or has failed. */
  public void checkRunning() throws IOException {
    if (isStopped()) {
      checkNotFailed();
      throw new LogClosedException(file, "the log is closed");
    }
  }

  /** Throws if the log has failed. */
  public void checkNotFailed() throws LogFailedException {
    Throwable cause = failure;
    if (cause != null) {
      throw failed(cause);
    }
  }

  /** As {@link #stop}, and returns what to throw. */
  public LogFailedException fail(Throwable cause) {
    stop(cause);
    return failed(cause);
  }

  /** Stops the log for good, and throws nothing. The first cause is the one that stays. */
  public void stop(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    try {
      tellListeners();
    } catch (VirtualMachineError e) {
      // Whoever waits looks at the failure again in time, and a close tells them again.
    }
  }

  /** Turns new work away. */
  public void close() {
    closed = true;
    tellListeners();
  }

  private void tellListeners() {
    for (int i = 0; i < listeners.size(); i++) { // by index, as there may be no memory to spare
      listeners.get(i).run();
    }
  }

  private LogFailedException failed(Throwable cause) {
    String hint =
        cause instanceof InternalError ? "the disk under its mapping is full or failing: " : "";
    return new LogFailedException(
        file, "the log has stopped, and must be closed and opened again: " + hint + cause, cause);
  }
}
