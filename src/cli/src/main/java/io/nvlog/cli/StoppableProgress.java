package io.nvlog.cli;

import io.nvlog.cli.inspect.Meter;
import io.nvlog.internal.backup.BackupProgress;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * Shows the progress of a backup or a restore. After Ctrl-C it makes the work fail, and keeps the
 * JVM alive until the work has deleted what it had written.
 */
final class StoppableProgress implements BackupProgress {
  private final Meter meter;
  private final String task;
  private volatile boolean stopping;

  /** Work that reports its progress. */
  @FunctionalInterface
  interface Work<T> {
    T run(BackupProgress progress) throws IOException;
  }

  private StoppableProgress(Meter meter, String task) {
    this.meter = meter;
    this.task = task;
  }

  static <T> T run(Meter meter, String task, Work<T> work) throws IOException {
    var progress = new StoppableProgress(meter, task);
    var ended = new CompletableFuture<Boolean>();
    Runnable stop =
        () -> {
          progress.stopping = true;
          ended.join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "nvlog-stopper"));
    try {
      return work.run(progress);
    } catch (CancellationException e) {
      throw new InterruptedIOException("stopped");
    } finally {
      ended.complete(true);
    }
  }

  @Override
  public void at(long doneBytes, long totalBytes) {
    if (stopping) {
      throw new CancellationException();
    }
    meter.advance(task, doneBytes, totalBytes);
  }
}
