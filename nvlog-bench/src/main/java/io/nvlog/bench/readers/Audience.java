package io.nvlog.bench.readers;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Subscription;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.Samples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** One paced writer, which takes turns alone, with eight subscriptions and with a follower. */
final class Audience {
  private static final int READERS = 8;
  private static final int PAYLOAD = 256;

  final Samples alone = new Samples();
  final Samples withReaders = new Samples();
  final Samples withFollower = new Samples();
  final Samples followerDelay = new Samples();
  double idleShare;

  private final int rate;
  private final int count;
  private final int acknowledgeEvery;

  /** Prepares turns of so many milliseconds, at so many appends a second. */
  Audience(int rate, int millis, int acknowledgeEvery) {
    this.acknowledgeEvery = acknowledgeEvery;
    this.rate = rate;
    this.count = (int) Math.max(1, (long) rate * millis / 1000);
  }

  /** The first turn of each kind warms up, and does not count. */
  void measure(Path ring, Medium medium, int turns, int idleMillis)
      throws IOException, InterruptedException {
    try (NvLog log = NvLog.builder(ring).medium(medium).open();
        Follower follower = Follower.start(ring)) {
      for (int turn = 0; turn <= turns; turn++) {
        log.checkpoint(log.endLsn());
        long withReadersNanos = p99WithReaders(log);
        long aloneNanos = p99(log);
        follower.follow(log.endLsn(), count);
        long withFollowerNanos = p99(log);
        double delayNanos = follower.answer();
        if (turn > 0) {
          alone.add(aloneNanos);
          withReaders.add(withReadersNanos);
          withFollower.add(withFollowerNanos);
          followerDelay.add(delayNanos);
        }
      }
      follower.idle(log.endLsn(), idleMillis);
      idleShare = follower.answer();
    }
  }

  private long p99WithReaders(NvLog log) throws IOException, InterruptedException {
    try (ExecutorService threads = Executors.newFixedThreadPool(READERS)) {
      List<Future<?>> readers = new ArrayList<>();
      for (int i = 0; i < READERS; i++) {
        Subscription subscription = log.subscribe("reader " + i);
        readers.add(threads.submit(() -> readAll(log, subscription)));
      }
      long nanos = p99(log);
      for (Future<?> reader : readers) {
        reader.get();
      }
      return nanos;
    } catch (ExecutionException e) {
      throw new BenchException("a reader failed: " + e.getCause());
    }
  }

  private boolean readAll(NvLog log, Subscription subscription)
      throws IOException, InterruptedException {
    try (subscription) {
      for (int i = 0; i < count; i++) {
        if (!subscription.poll(Duration.ofMinutes(1), _ -> {})) {
          throw new IOException("the writer has gone silent");
        }
        if (i % acknowledgeEvery == acknowledgeEvery - 1) {
          subscription.acknowledge();
        }
      }
    }
    return log.dropSubscription(subscription.name());
  }

  private long p99(NvLog log) throws IOException {
    ByteBuffer payload = ByteBuffer.allocate(PAYLOAD);
    long[] nanos = new long[count];
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      LockSupport.parkNanos(start + i * 1_000_000_000L / rate - System.nanoTime());
      long before = System.nanoTime();
      log.append(payload.putLong(0, before));
      nanos[i] = System.nanoTime() - before;
    }
    Arrays.sort(nanos);
    return nanos[(int) (count * 0.99)];
  }
}
