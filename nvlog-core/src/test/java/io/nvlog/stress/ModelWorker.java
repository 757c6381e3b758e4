package io.nvlog.stress;

import io.nvlog.internal.medium.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * A background job without a thread. The one that commits wait for runs on whichever thread wakes
 * it. No other runs at all: a race does their work on a thread of its own.
 */
final class ModelWorker implements Worker {
  private final boolean runs;
  private final Job job;

  ModelWorker(Path file, String duty, Job job) {
    this.runs = duty.equals("syncing");
    this.job = job;
  }

  @Override
  public void wake() {
    try {
      if (runs) {
        job.run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void beginAfter(long delayNanos) {}

  @Override
  public boolean isCurrentThread() {
    return false;
  }

  @Override
  public void replaceThread() {}

  @Override
  public void stop() {}
}
