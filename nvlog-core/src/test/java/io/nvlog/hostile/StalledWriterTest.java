package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.engine.RawLog;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A writer that has reserved its space, and is held just before it stores its frame. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StalledWriterTest {
  private final AtomicBoolean stallNextStore = new AtomicBoolean();
  private final CompletableFuture<Void> stalled = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final Map<Thread, CompletableFuture<Void>> firstWaits = new ConcurrentHashMap<>();
  private final Crowd crowd = new Crowd();

  @TempDir Path folder;
  @TempDir Path afterKill;

  private NvLog log;

  @AfterEach
  void releaseAndClose() throws IOException {
    released.complete(null);
    if (log != null) {
      log.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"EMULATED_PMEM", "PAGE_CACHE"})
  void othersCommitPastItAndAKillThenLosesNoneOfThem(Medium medium) throws IOException {
    stallOneWriter(builder(medium));
    for (int number = 1; number <= 100; number++) {
      log.append(Logs.numbered(number, 100));
    }

    Files.copy(Logs.ring(folder), Logs.ring(afterKill));
    try (NvLog recovered = Logs.small(afterKill, medium).open()) {
      assertThat(Logs.replayedNumbers(recovered)).isEqualTo(Logs.range(1, 101));
      assertThat(recovered.recoveryReport().droppedRanges()).hasSize(1);
    }
    release();
    assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 101));
  }

  @Test
  void onFileNoLaterCommitIsAcknowledgedBeforeIt() throws IOException {
    stallOneWriter(builder(Medium.FILE));

    startAndSeeWait(() -> log.append(Logs.numbered(1, 100)));
    CompletableFuture<Long> later = log.appendAsync(Logs.numbered(2, 100));
    assertThat(later).isNotDone();

    release();
    later.join();
    assertThat(Logs.replayedNumbers(log)).containsExactly(0, 1, 2);
  }

  @Test
  void onFileOthersDoNotQueueUpBehindItWhenTheirBufferIsFull() throws IOException {
    log = builder(Medium.FILE).open();
    stallNextStore.set(true);
    crowd.startPlatform(() -> log.append(Logs.numbered(0, 200_000)));
    stalled.join();

    for (int number = 1; number < 150; number++) {
      byte[] payload = Logs.numbered(number, 4 + number * 997 % 7000);
      RawLog.of(log).insert(payload, 0, payload.length);
    }

    assertThat(firstWaits).doesNotContainKey(Thread.currentThread());
    release();
    assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 150));
  }

  @OnEachMedium
  void aFlushAndACheckpointWaitForIt(Medium medium) throws IOException {
    stallOneWriter(builder(medium));
    long endLsn = log.endLsn();

    startAndSeeWait(log::flush);
    startAndSeeWait(() -> log.checkpoint(endLsn));
    assertThat(log.checkpointLsn()).isLessThan(endLsn);

    release();
    assertThat(log.checkpointLsn()).isEqualTo(endLsn);
  }

  @ParameterizedTest
  @EnumSource(names = {"EMULATED_PMEM", "PAGE_CACHE"})
  void theRingDoesNotLapItEvenWithAnArchive(Medium medium) throws IOException {
    stallOneWriter(builder(medium).archiveTo(Logs.archive(folder)));
    long stalledLsn = log.checkpointLsn();

    startAndSeeWait(log::archiveNow);
    int number = 1;
    while (log.freeBytes() > 20_000) {
      log.append(Logs.numbered(number++, 10_000));
    }
    int firstToWait = number;
    startAndSeeWait(
        () -> {
          for (int next = firstToWait; next < 250; next++) {
            log.append(Logs.numbered(next, 10_000));
          }
        });
    assertThat(log.endLsn()).isLessThan(stalledLsn + log.capacity());

    release();
    assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 250));
  }

  @OnEachMedium
  void closeWaitsForItAndKeepsItsCommit(Medium medium) throws IOException {
    stallOneWriter(builder(medium));

    startAndSeeWait(log::close);

    release();
    log = builder(medium).open();
    assertThat(Logs.replayedNumbers(log)).isEqualTo(List.of(0));
  }

  private NvLogBuilder builder(Medium medium) {
    Libpmem.assumeFor(medium);
    return new BuilderImpl(Logs.ring(folder), TappedHost.of(this::tap))
        .capacity(Logs.MIB)
        .medium(medium)
        .fullTimeout(Duration.ofDays(1));
  }

  private boolean tap(TappedHost.Call call) {
    if (call.isRingStore() && stallNextStore.getAndSet(false)) {
      stalled.complete(null);
      released.join();
    }
    if (call.isWait()) {
      firstWait(Thread.currentThread()).complete(null);
    }
    return true;
  }

  private CompletableFuture<Void> firstWait(Thread thread) {
    return firstWaits.computeIfAbsent(thread, _ -> new CompletableFuture<>());
  }

  private void stallOneWriter(NvLogBuilder builder) throws IOException {
    log = builder.open();
    stallNextStore.set(true);
    CompletableFuture<Void> writer = crowd.startPlatform(() -> log.append(Logs.numbered(0, 100)));
    CompletableFuture.anyOf(stalled, writer).join();
    assertThat(writer).isNotDone();
  }

  /** Returns once the task has begun to wait, and fails if it ends instead. */
  private void startAndSeeWait(Crowd.Task task) {
    CompletableFuture<Void> result = crowd.startPlatform(task);
    CompletableFuture.anyOf(result, firstWait(crowd.threads.getLast())).join();
    assertThat(result).isNotDone();
  }

  private void release() {
    released.complete(null);
    crowd.close();
  }
}
