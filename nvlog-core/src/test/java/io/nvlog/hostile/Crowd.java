package io.nvlog.hostile;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** The threads of a test. Closing waits for them, and throws what any of them threw. */
final class Crowd implements AutoCloseable {
  /** Multiplies the rounds of the tests that race real threads. */
  static final int FACTOR = Integer.getInteger("nvlog.stressFactor", 1);

  final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<CompletableFuture<?>> results = new CopyOnWriteArrayList<>();

  interface Task {
    void run() throws Exception;
  }

  /** Starts a platform thread and a virtual one by turns. */
  CompletableFuture<Void> start(Task task) {
    return results.size() % 2 == 0 ? startPlatform(task) : startVirtual(task);
  }

  CompletableFuture<Void> startVirtual(Task task) {
    return start(Thread.ofVirtual(), task);
  }

  /** For a task that must get its turn, which a busy virtual thread does not give to another. */
  CompletableFuture<Void> startPlatform(Task task) {
    return start(Thread.ofPlatform().daemon(), task);
  }

  private CompletableFuture<Void> start(Thread.Builder kind, Task task) {
    CompletableFuture<Void> result = new CompletableFuture<>();
    results.add(result);
    threads.add(
        kind.start(
            () -> {
              try {
                task.run();
                result.complete(null);
              } catch (Exception | Error e) {
                result.completeExceptionally(e);
              }
            }));
    return result;
  }

  boolean isDone() {
    return results.stream().allMatch(CompletableFuture::isDone);
  }

  @Override
  public void close() {
    CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)).join();
  }
}
