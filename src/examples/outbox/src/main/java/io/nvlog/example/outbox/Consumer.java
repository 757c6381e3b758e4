package io.nvlog.example.outbox;

import io.nvlog.NvLog;
import io.nvlog.RecordHandler;
import io.nvlog.Subscription;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A thread that hands a subscription's events to a handler. After a crash, the handler gets the
 * last few again, so it should pass over an LSN that it has seen.
 */
public final class Consumer implements Closeable {
  /** An acknowledgement costs a few syncs, so one covers many orders. */
  private static final int ORDERS_PER_ACKNOWLEDGEMENT = 500;

  private static final Duration PAUSE = Duration.ofMillis(100);

  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile boolean closing;

  /** Subscribes, and starts the thread. */
  public Consumer(NvLog log, String name, RecordHandler handler) throws IOException {
    Subscription subscription = log.subscribe(name);
    Thread.ofPlatform().name(name).start(() -> run(subscription, handler));
  }

  private void run(Subscription subscription, RecordHandler handler) {
    try (subscription) {
      for (boolean last = false; !last; ) {
        boolean wasClosing = closing;
        int orders = 0;
        while (orders < ORDERS_PER_ACKNOWLEDGEMENT && subscription.poll(PAUSE, handler)) {
          orders++;
        }
        subscription.acknowledge();
        last = wasClosing && orders < ORDERS_PER_ACKNOWLEDGEMENT;
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      System.getLogger("outbox").log(System.Logger.Level.ERROR, subscription + " has stopped", e);
      done.completeExceptionally(e);
    } finally {
      done.complete(null);
    }
  }

  /** Waits until the consumer has caught up, and ends it. It throws what stopped it earlier. */
  @Override
  public void close() throws IOException {
    closing = true;
    try {
      done.join();
    } catch (CompletionException e) {
      throw new IOException("the consumer failed", e);
    }
  }
}
