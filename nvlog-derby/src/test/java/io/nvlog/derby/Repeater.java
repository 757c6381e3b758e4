package io.nvlog.derby;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Does something over and over on another thread. */
final class Repeater {
  private final FutureTask<Void> task;
  private volatile boolean stopping;

  Repeater(Callable<?> action) {
    task =
        new FutureTask<>(
            () -> {
              do {
                action.call();
              } while (!stopping);
              return null;
            });
    Thread.ofPlatform().daemon().start(task);
  }

  /** Waits for the round under way, and throws if any failed. */
  void stop() throws Exception {
    stopping = true;
    task.get();
  }
}
