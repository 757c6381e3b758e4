package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An interrupt closes a {@code FileChannel} for all its users. It must do nothing to a log. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterruptTest {
  private static final int WRITERS = 4;

  @TempDir Path folder;

  @OnEachMedium
  void everyCallFinishesOnAnInterruptedThreadAndKeepsTheFlag(Medium medium) throws IOException {
    NvLogBuilder builder = Logs.archiving(folder, medium);
    Thread.currentThread().interrupt();

    liveThrough(builder);

    assertThat(Thread.interrupted()).isTrue();
  }

  @OnEachMedium
  void aLogLivesItsWholeLifeInAStorm(Medium medium) {
    NvLogBuilder builder = Logs.archiving(folder, medium);
    try (Crowd crowd = new Crowd()) {
      crowd.start(
          () -> {
            for (int round = 0; round < 3 * Crowd.FACTOR; round++) {
              liveThrough(builder);
            }
          });
      storm(crowd);
    }
  }

  /** Opening maps the file and reads the boot id, and both can only be done through a channel. */
  @Test
  void aStormNeitherFailsAnOpenNorPassesForAMachineCrash() throws IOException {
    Snapshot crashed;
    try (NvLog log = Logs.small(folder).open()) {
      log.append(Logs.bytes("kept"));
      crashed = Snapshot.of(folder);
    }
    crashed.restore();
    NvLogBuilder reader = Logs.small(folder).openMode(OpenMode.READ_ONLY);
    String calmReport;
    try (NvLog log = reader.open()) {
      calmReport = log.recoveryReport().toString();
    }
    try (Crowd crowd = new Crowd()) {
      crowd.start(
          () -> {
            for (int round = 0; round < 150 * Crowd.FACTOR; round++) {
              try (NvLog log = reader.open()) {
                assertThat(log.recoveryReport()).hasToString(calmReport);
              }
            }
          });
      while (!crowd.isDone()) {
        crowd.threads.getFirst().interrupt();
      }
    }
  }

  @OnEachMedium
  void aStormOnWritersAndOnTheLogsOwnThreadsLosesNothing(Medium medium) throws IOException {
    int commits = WRITERS * 100 * Crowd.FACTOR;
    NvLogBuilder builder = Logs.archiving(folder, medium);
    try (NvLog log = builder.open();
        Crowd crowd = new Crowd()) {
      Numbered.commit(log, commits);
      crowd.threads.addAll(awaitOwnThreads());
      for (int writer = 0; writer < WRITERS; writer++) {
        int first = writer * (commits / WRITERS);
        crowd.start(
            () -> {
              for (int number = first; number < first + commits / WRITERS; number++) {
                Numbered.commit(log, number);
              }
            });
      }
      storm(crowd);
    }
    try (NvLog log = builder.open()) {
      assertThat(Logs.replayedNumbers(log).stream().sorted().toList())
          .isEqualTo(Logs.range(0, commits + 1));
    }
  }

  /** A write starts the log's flushing and archiving threads, through the starter's. */
  private static List<Thread> awaitOwnThreads() {
    while (true) {
      List<Thread> own =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().matches("nvlog-(starter|.*-test.nvlog)"))
              .toList();
      if (own.size() >= 3) {
        return own;
      }
      LockSupport.parkNanos(100_000);
    }
  }

  private static void storm(Crowd crowd) {
    while (!crowd.isDone()) {
      crowd.threads.forEach(Thread::interrupt);
      LockSupport.parkNanos(10_000);
    }
  }

  private void liveThrough(NvLogBuilder builder) throws IOException {
    try (NvLog log = builder.open()) {
      Numbered.commit(log, 100);
      log.checkpoint(log.endLsn(), Logs.bytes("state"));
      for (int number = 0; number < 8; number++) {
        Numbered.commit(log, number);
      }
      log.flush();
      log.archiveNow();
    }
    NvLog.resize(Logs.ring(folder), 2 * Logs.MIB);
    assertThat(NvLog.describe(Logs.ring(folder)).closedCleanly()).isTrue();
    try (NvLog log = builder.open()) {
      assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 8));
    }
    NvLog.delete(Logs.ring(folder));
  }
}
