package io.nvlog.hostile;

import static io.nvlog.internal.format.SuperblockLayout.HEADER_LENGTH;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** No kind of thread keeps another from its work. These tests count events, and time nothing. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FairnessTest {
  @TempDir Path folder;

  private static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(100_000);
    }
  }

  @Test
  void aVirtualThreadThatCommitsSharesItsOnlyCarrier() throws IOException {
    new OtherJvm()
        .withOptions(
            "-Djdk.virtualThreadScheduler.parallelism=1",
            "-Djdk.virtualThreadScheduler.maxPoolSize=1")
        .run(FairnessTest.class, "commitBesideATicker", folder);
  }

  @Test
  void aVirtualThreadThatCommitsLeavesSomeSyncsToAPlatformThread() throws IOException {
    List<Boolean> byVirtual = new CopyOnWriteArrayList<>();
    TappedHost.Tap tap =
        call -> {
          if (call.isSync() && call.isDeviceCall() && (long) call.arguments()[0] >= HEADER_LENGTH) {
            byVirtual.add(Thread.currentThread().isVirtual());
          }
          return !call.isSync();
        };
    var builder = new BuilderImpl(Logs.ring(folder), TappedHost.of(tap)).capacity(Logs.MIB);
    try (NvLog log = builder.medium(Medium.FILE).open();
        Crowd crowd = new Crowd()) {
      crowd.startVirtual(
          () -> {
            for (int i = 0; i < 500; i++) {
              log.append(new byte[8]);
            }
          });
    }
    assertThat(byVirtual).contains(true);
    assertThat(Collections.indexOfSubList(byVirtual, Collections.nCopies(33, true))).isEqualTo(-1);
  }

  static void commitBesideATicker(Path folder) throws Exception {
    AtomicInteger ticks = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    Thread.startVirtualThread(
        () -> {
          while (!done.get()) {
            LockSupport.parkNanos(1_000_000);
            ticks.incrementAndGet();
          }
        });
    try (NvLog log = Logs.small(folder, Medium.FILE).capacity(64 * Logs.MIB).open();
        Crowd crowd = new Crowd()) {
      crowd.startVirtual(
          () -> {
            // A starved ticker lets this fill the ring, which fails the test.
            for (int before = ticks.get(); ticks.get() < before + 200; ) {
              log.append(new byte[1000]);
            }
          });
    }
    done.set(true);
  }

  @Test
  void aWriterWakesNoMoreThanOneOfManyTails() throws IOException {
    Thread writer = Thread.currentThread();
    Set<Thread> waiting = ConcurrentHashMap.newKeySet();
    List<Object> woken = new ArrayList<>();
    TappedHost.Tap tap =
        call -> {
          if (call.isWait()) {
            waiting.add(Thread.currentThread());
          } else if (call.method().getName().equals("unpark")
              && writer.equals(Thread.currentThread())) {
            woken.add(call.arguments()[0]);
          }
          return true;
        };
    try (NvLog log =
            new BuilderImpl(Logs.ring(folder), TappedHost.of(tap))
                .capacity(Logs.MIB)
                .medium(Medium.PAGE_CACHE)
                .open();
        Crowd crowd = new Crowd()) {
      for (int reader = 0; reader < 200; reader++) {
        crowd.start(
            () -> {
              try (LogTail tail = log.tail(0)) {
                assertThat(tail.poll(Duration.ofDays(1), _ -> {})).isTrue();
              }
            });
      }
      await(() -> waiting.containsAll(crowd.threads));

      log.append(Logs.bytes("news"));

      assertThat(woken).filteredOn(crowd.threads::contains).hasSizeLessThan(2);
      assertThat(waiting).doesNotContain(writer);
    }
  }

  @Test
  void aLargeRecordGetsTheRoomThatIsFreedBeforeSmallOnesDo() throws IOException {
    int large = 250_000;
    int step = 16 << 10;
    try (NvLog log = Logs.small(folder).fullTimeout(Duration.ofDays(1)).open();
        Crowd crowd = new Crowd()) {
      while (log.freeBytes() > 2000) {
        log.append(new byte[1000]);
      }
      CompletableFuture<Void> first = crowd.startPlatform(() -> log.append(new byte[large]));
      await(() -> log.statistics().spaceWaits() == 1);
      long fullLsn = log.endLsn();
      for (int writer = 0; writer < 2; writer++) {
        crowd.startPlatform(
            () -> {
              for (int i = 0; i < 100; i++) {
                log.append(new byte[1000]);
              }
            });
      }
      await(() -> log.statistics().spaceWaits() == 3);

      for (int freed = step; freed < large - step; freed += step) {
        log.checkpoint(freed);
        LockSupport.parkNanos(1_000_000);
      }
      long endLsnWhileItWaited = log.endLsn();
      log.checkpoint(large + step);
      first.join();
      log.checkpoint(fullLsn);

      assertThat(endLsnWhileItWaited).isEqualTo(fullLsn);
    }
  }

  @Test
  void idleLogsHaveNoThreadsOfTheirOwn() throws IOException {
    List<NvLog> logs = new ArrayList<>();
    try {
      for (int i = 0; i < 20; i++) {
        NvLog log =
            NvLog.builder(folder.resolve("idle-" + i))
                .capacity(Logs.MIB)
                .medium(i % 2 == 0 ? Medium.FILE : Medium.PAGE_CACHE)
                .archiveTo(folder.resolve("archive-" + i))
                .onCheckpointNeeded(0.5, self -> self.checkpoint(self.endLsn()))
                .flushInterval(Duration.ofMillis(10))
                .open();
        logs.add(log);
        log.appendAsync(Logs.bytes("once")).join();
      }
      assertThat(threadsOfIdleLogs()).isPositive();

      await(() -> threadsOfIdleLogs() == 0);

      assertThat(logs.getFirst().appendAsync(Logs.bytes("again")).join()).isPositive();
    } finally {
      for (NvLog log : logs) {
        log.close();
      }
    }
  }

  private static long threadsOfIdleLogs() {
    Thread[] threads = new Thread[2 * Thread.activeCount() + 100];
    return Arrays.stream(threads, 0, Thread.enumerate(threads))
        .filter(thread -> thread.getName().matches("nvlog-.*-idle-.*"))
        .count();
  }
}
