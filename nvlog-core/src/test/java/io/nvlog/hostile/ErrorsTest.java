package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import io.nvlog.error.LogFailedException;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An {@link Error} in any thread leaves the log working or stopped, and never damaged or hung. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ErrorsTest {
  private static final int ROUNDS = 12 * Crowd.FACTOR;

  /** How many levels above the end of the stack try to commit. */
  private static final int LEVELS = 400;

  private static Object hoard;

  @TempDir Path folder;

  @OnEachMedium
  void aStackOverflowAtAnyCallLosesNothing(Medium medium) throws IOException {
    Libpmem.assumeFor(medium);
    // Interpreted code has the most calls at which to overflow, and a JVM of its own starts so.
    new OtherJvm().withOptions("-Dmedium=" + medium).run(ErrorsTest.class, "overflow", folder);
  }

  static void overflow(Path folder) throws Exception {
    Medium medium = Medium.valueOf(System.getProperty("medium"));
    for (int round = 0; round < ROUNDS; round++) {
      Path own = Files.createDirectory(folder.resolve("round-" + round));
      NvLogBuilder builder = Logs.archiving(own, medium);
      Diver diver = new Diver(round % 3);
      try (NvLog log = builder.open()) {
        diver.log = log;
        diver.commit(); // a class whose initializer overflows is lost for good
        Thread thread = new Thread(null, diver::dive, "diver", 200_000 + 24 * round);
        thread.start();
        thread.join();
        diver.commit();
        log.flush();
      } catch (LogFailedException e) {
        assertThat(e).hasRootCauseInstanceOf(StackOverflowError.class);
      }
      assertThat(diver.overflows).isPositive();
      try (NvLog log = builder.open()) {
        List<Long> commits = new ArrayList<>();
        log.replay(record -> commits.add(record.commitLsn()));
        for (int i = 0; i < diver.acknowledged; i++) {
          assertThat(commits).contains(diver.lsns[i]);
        }
      }
    }
  }

  /** Recurses until the stack ends, and commits at each level on the way back. */
  private static final class Diver {
    final byte[] payload = new byte[100];
    final long[] lsns = new long[LEVELS + 2];
    final int way;
    NvLog log;
    int acknowledged;
    int overflows;

    Diver(int way) {
      this.way = way;
    }

    int dive() {
      int height;
      try {
        height = dive() + 1;
      } catch (StackOverflowError e) {
        height = 0;
      }
      try {
        if (height < LEVELS) {
          commit();
        }
      } catch (StackOverflowError e) {
        overflows++;
      } catch (IOException | RuntimeException e) {
        overflows++; // the log has stopped, which the caller checks
      }
      return height;
    }

    void commit() throws IOException {
      long lsn =
          switch (way) {
            case 0 -> log.append(payload);
            case 1 -> log.appendAsync(payload).join();
            default -> {
              try (Transaction transaction = log.begin()) {
                transaction.append(payload);
                yield transaction.commit();
              }
            }
          };
      lsns[acknowledged++] = lsn;
    }
  }

  @OnEachMedium
  void anErrorFromAnyStoreFenceOrSyncLosesNothing(Medium medium) throws IOException {
    Libpmem.assumeFor(medium);
    Thread self = Thread.currentThread();
    boolean struck = true;
    for (int nth = 1; struck; nth++) {
      Path own = Files.createDirectory(folder.resolve("call-" + nth));
      AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
      TappedHost.Tap tap =
          call -> {
            boolean counts = call.isDeviceCall() && self.equals(Thread.currentThread());
            if (counts && left.decrementAndGet() == 0) {
              throw new OutOfMemoryError("planted");
            }
            return !call.isSync();
          };
      NvLogBuilder builder =
          new BuilderImpl(Logs.ring(own), TappedHost.of(tap)).capacity(Logs.MIB).medium(medium);
      List<Integer> acknowledged = new ArrayList<>();
      try (NvLog log = builder.open()) {
        left.set(nth);
        for (int number = 0; number < 4; number++) {
          try {
            Numbered.commit(log, number);
            acknowledged.add(number);
          } catch (OutOfMemoryError e) {
            assertThat(e).hasMessage("planted");
          }
        }
        struck = left.getAndSet(Integer.MAX_VALUE) <= 0;
      } catch (LogFailedException e) {
        assertThat(e).hasRootCauseMessage("planted");
      }
      try (NvLog log = builder.open()) {
        assertThat(Logs.replayedNumbers(log)).containsAll(acknowledged).isSorted();
      }
    }
  }

  @Test
  void futuresCompleteAgainAfterTheHeapWasFull() throws IOException {
    new OtherJvm().withOptions("-Xmx24m").run(ErrorsTest.class, "fillTheHeap", folder);
  }

  static void fillTheHeap(Path folder) throws Exception {
    NvLogBuilder builder = Logs.small(folder, Medium.FILE).flushInterval(Duration.ofMillis(1));
    List<CompletableFuture<Long>> futures = new ArrayList<>(1000);
    try (NvLog log = builder.open()) {
      Thread.sleep(1);
      for (int number = 0; number < 1000; number++) {
        futures.add(log.appendAsync(Logs.numbered(number, 8)));
      }
      for (int size = 1 << 16; size > 0; size /= 16) {
        try {
          while (true) {
            Object[] link = new Object[size];
            link[0] = hoard;
            hoard = link;
          }
        } catch (OutOfMemoryError e) {
          // Smaller links fill what is left.
        }
      }
      for (int i = 0; i < 15; i++) {
        try {
          Thread.sleep(100);
        } catch (OutOfMemoryError e) {
          i--;
        }
      }
      hoard = null;
      for (CompletableFuture<Long> future : futures) {
        future.handle((_, _) -> null).join();
      }
      log.appendAsync(Logs.numbered(1000, 8)).join();
    } catch (LogFailedException e) {
      assertThat(e).hasRootCauseInstanceOf(OutOfMemoryError.class);
    }
    try (NvLog log = builder.open()) {
      long acknowledged = futures.stream().filter(f -> !f.isCompletedExceptionally()).count();
      assertThat(Logs.replayedNumbers(log)).containsAll(Logs.range(0, (int) acknowledged));
    }
  }

  @Test
  void aLoggerThatThrowsAnErrorEndsNoBackgroundWork() throws Exception {
    Logger logger = Logger.getLogger("io.nvlog");
    AtomicBoolean logged = new AtomicBoolean();
    CountDownLatch calls = new CountDownLatch(2);
    logger.setFilter(
        _ -> {
          logged.set(true);
          throw new AssertionError("a broken logger");
        });
    NvLogBuilder builder =
        Logs.small(folder, Medium.FILE)
            .onCheckpointNeeded(
                0.1,
                _ -> {
                  calls.countDown();
                  throw new IOException("something to report");
                });
    try (NvLog log = builder.open()) {
      log.append(new byte[200_000]);
      calls.await();

      assertThat(logged).isTrue();
      assertThat(log.appendAsync(Logs.bytes("later")).join()).isPositive();
    } finally {
      logger.setFilter(null);
    }
  }
}
