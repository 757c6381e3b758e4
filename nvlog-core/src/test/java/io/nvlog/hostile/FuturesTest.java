package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What applications do with the futures of commits. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FuturesTest {
  private final AtomicBoolean holdSyncs = new AtomicBoolean();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  @TempDir Path folder;
  private NvLog log;

  @AfterEach
  void close() throws IOException {
    released.complete(null);
    if (log != null) {
      log.close();
    }
  }

  private void open(Medium medium) throws IOException {
    Libpmem.assumeFor(medium);
    TappedHost.Tap tap =
        call -> {
          boolean isLogs = Thread.currentThread().getName().startsWith("nvlog-");
          if (call.isSync() && isLogs && holdSyncs.get()) {
            released.join();
          }
          return !call.isSync();
        };
    log =
        new BuilderImpl(Logs.ring(folder), TappedHost.of(tap))
            .capacity(32 * Logs.MIB)
            .medium(medium)
            .open();
  }

  private CompletableFuture<Long> append(int number) {
    try {
      return log.appendAsync(Logs.numbered(number, 8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private CompletableFuture<Long> loop(int number, int last) {
    return append(number)
        .thenCompose(
            lsn ->
                number == last ? CompletableFuture.completedFuture(lsn) : loop(number + 1, last));
  }

  @OnEachMedium
  void aLoopThatChainsEachCommitToTheLastRunsToItsEnd(Medium medium) throws IOException {
    open(medium);

    loop(0, 19_999).join();

    assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 20_000));
  }

  /** Runs a callback on the log's own thread. */
  private long inCallback(Function<CompletableFuture<Long>, Long> waitFor) throws IOException {
    open(Medium.FILE);
    holdSyncs.set(true);
    CompletableFuture<Long> outer = append(0).thenApply(_ -> waitFor.apply(append(1)));
    released.complete(null);
    return outer.join();
  }

  @Test
  void aCallbackCanWaitForAnotherCommit() throws IOException {
    assertThat(inCallback(CompletableFuture::join)).isEqualTo(Logs.replayed(log).getLast().lsn());
  }

  @Test
  void aCallbackCanWaitForWhatFollowsFromAnotherCommit() throws IOException {
    long lsn =
        inCallback(inner -> CompletableFuture.allOf(inner).thenApply(_ -> inner).join().join());

    assertThat(lsn).isEqualTo(Logs.replayed(log).getLast().lsn());
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aCallbackCanWaitForTheThreadThatClosesTheLog() throws IOException {
    open(Medium.FILE);
    holdSyncs.set(true);
    Thread closer = Thread.currentThread();
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> closed = new CompletableFuture<>();
    CompletableFuture<Void> callback =
        append(0)
            .thenRun(
                () -> {
                  entered.complete(null);
                  while (!isWaitingInStop(closer)) {
                    Thread.onSpinWait();
                  }
                  closed.join();
                });
    released.complete(null);
    entered.join();

    log.close();
    closed.complete(null);

    assertThat(callback).succeedsWithin(Duration.ofMinutes(1));
  }

  private static boolean isWaitingInStop(Thread closer) {
    return Arrays.toString(closer.getStackTrace()).contains("AsyncCommits.stop")
        && closer.getState() != Thread.State.RUNNABLE;
  }

  @Test
  void aSlowCallbackDoesNotExhaustASmallHeap() throws IOException {
    new OtherJvm().withOptions("-Xmx32m").run(FuturesTest.class, "outrunACallback", folder);
  }

  static void outrunACallback(Path folder) throws IOException {
    try (NvLog log = Logs.small(folder, Medium.FILE).capacity(64 * Logs.MIB).open()) {
      byte[] payload = new byte[8];
      AtomicInteger calls = new AtomicInteger();
      CompletableFuture<Void> last = null;
      for (int i = 0; i < 500_000; i++) {
        last =
            log.appendAsync(payload)
                .thenRun(
                    () -> {
                      for (long start = System.nanoTime(); System.nanoTime() - start < 3000; ) {
                        Thread.onSpinWait();
                      }
                      calls.incrementAndGet();
                    });
      }
      last.join();
      assertThat(calls).hasValue(500_000);
    }
  }
}
