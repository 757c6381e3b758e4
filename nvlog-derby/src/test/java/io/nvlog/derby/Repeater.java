package io.nvlog.derby;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Does something over and over on another thread. */
final class Repeater {
  private final FutureTask<Void> task;
  private final Thread thread;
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
    thread = Thread.ofPlatform().daemon().start(task);
  }

  /** Tells whether the thread is in a method, named as in {@code "Drainer.admit"}, and waits. */
  boolean isWaitingIn(String method) {
    return thread.getState() == Thread.State.WAITING
        && Arrays.toString(thread.getStackTrace()).contains("." + method + "(");
  }

  /** Waits for the round under way, and throws if any failed. */
  void stop() throws Exception {
    stopping = true;
    task.get();
  }
}
