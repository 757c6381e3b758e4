package io.nvlog;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.error.LogFullException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Filter;
import java.util.logging.Level;
import java.util.logging.Logger;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest {
  private static final Duration NEVER = Duration.ofDays(1);
  private static final Duration TIMEOUT = Duration.ofMillis(5);

  @TempDir Path folder;

  @OnEachMedium
  void statisticsCountWhatWasWritten(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).flushInterval(NEVER).open()) {
      log.append(new byte[24]);
      log.append(new byte[984]);
      try (Transaction committed = log.begin()) {
        committed.append(new byte[24]);
        committed.append(new byte[25]);
        committed.commit();
      }
      try (Transaction aborted = log.begin()) {
        aborted.append(new byte[0]);
      }
      LogStatistics statistics = log.statistics();
      assertThat(statistics.appends()).isEqualTo(5);
      assertThat(statistics.commits()).isEqualTo(3);
      assertThat(statistics.bytesWritten()).isEqualTo(64 + 1024 + (64 + 128 + 64) + (64 + 64));
      assertThat(statistics.fences()).isEqualTo(medium == Medium.EMULATED_PMEM ? 4 : 0);
      assertThat(statistics.syncs()).isEqualTo(medium == Medium.FILE ? 3 : 0);
      assertThat(statistics.spaceWaits()).isZero();
      assertThat(statistics.archiveLagBytes()).isZero();
      assertThat(statistics.toString()).startsWith("5 appends, 3 commits, 1472 bytes");
    }
  }

  @Test
  void transactionsBeyondTheStandingLanesAreCountedToo() throws IOException {
    NvLog log = small(folder, Medium.PAGE_CACHE).open();
    List<Transaction> open = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      open.add(log.begin());
      open.getLast().append(new byte[1]);
    }
    for (Transaction transaction : open) {
      transaction.commit();
    }
    log.close();
    assertThat(log.statistics().appends()).isEqualTo(300);
    assertThat(log.statistics().commits()).isEqualTo(300);
  }

  @Test
  void statisticsShowWhatHoldsTheRingFull() throws IOException {
    try (NvLog log = small(folder, Medium.PAGE_CACHE).fullTimeout(TIMEOUT).open();
        Transaction old = log.begin()) {
      assertThat(log.statistics().fill()).isZero();
      long oldLsn = old.append(new byte[1]);
      fill(log);
      log.checkpoint(log.endLsn());
      LogStatistics full = log.statistics();
      assertThat(full.fill()).isBetween(0.99, 1.0);
      assertThat(full.oldestNeededLsn()).isEqualTo(oldLsn);
      assertThat(full.spaceWaits()).isEqualTo(1);
      assertThat(full.spaceWaitTime()).isPositive();

      old.abort();
      log.checkpoint(log.endLsn());
      assertThat(log.statistics().fill()).isZero();
      assertThat(log.statistics().oldestNeededLsn()).isEqualTo(log.endLsn());
    }
  }

  @Test
  void archiveLagIsWhatOnlyTheRingHas() throws IOException {
    try (NvLog log = small(folder, Medium.PAGE_CACHE).archiveTo(folder.resolve("archive")).open()) {
      log.append(new byte[984]);
      assertThat(log.statistics().archiveLagBytes()).isEqualTo(1024);
      log.archiveNow();
      assertThat(log.statistics().archiveLagBytes()).isZero();
    }
  }

  @Test
  void flightRecorderSeesRecoveryStallsCheckpointsAndArchiving() throws IOException {
    Path dump = folder.resolve("events.jfr");
    Path archived = folder.resolve("archived.nvlog");
    long checkpointLsn;
    try (Recording recording = new Recording()) {
      recording.start();
      try (NvLog log = small(folder, Medium.PAGE_CACHE).fullTimeout(TIMEOUT).open()) {
        fill(log);
        checkpointLsn = log.endLsn();
        log.checkpoint(checkpointLsn);
      }
      try (NvLog log =
          NvLog.builder(archived).capacity(MIB).archiveTo(folder.resolve("archive")).open()) {
        log.append(new byte[984]);
        log.archiveNow();
      }
      recording.dump(dump);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(dump);
    assertThat(values(events, "Recovery", "medium")).containsExactly("PAGE_CACHE", "FILE");
    assertThat(values(events, "Stall", "wantedBytes")).containsExactly(1024L);
    assertThat(values(events, "Checkpoint", "lsn")).containsExactly(checkpointLsn);
    assertThat(values(events, "Archive", "bytes")).containsExactly(1024L);
    assertThat(values(events, "Archive", "ring")).containsExactly(archived.toString());
  }

  @Test
  void damagedHeaderCopyIsWarnedOfAndHealthyOpenSaysNothing() throws IOException {
    List<String> messages = new ArrayList<>();
    Logger logger = Logger.getLogger("io.nvlog");
    Level level = logger.getLevel();
    Filter filter = logger.getFilter();
    logger.setLevel(Level.ALL);
    logger.setFilter(message -> !messages.add(message.getLevel() + " " + message.getMessage()));
    try {
      small(folder, Medium.PAGE_CACHE).open().close();
      small(folder, Medium.PAGE_CACHE).open().close();
      assertThat(messages).isEmpty();
      try (RandomAccessFile ring = new RandomAccessFile(Logs.ring(folder).toFile(), "rw")) {
        ring.write(new byte[64]);
      }
      small(folder, Medium.PAGE_CACHE).open().close();
    } finally {
      logger.setFilter(filter);
      logger.setLevel(level);
    }
    assertThat(messages).singleElement().asString().contains("WARNING", "one copy of the header");
  }

  private static void fill(NvLog log) throws IOException {
    while (log.freeBytes() >= 1024) {
      log.append(new byte[984]);
    }
    assertThatThrownBy(() -> log.append(new byte[984])).isInstanceOf(LogFullException.class);
  }

  private static List<Object> values(List<RecordedEvent> events, String name, String field) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals("io.nvlog." + name))
        .map(event -> event.getValue(field))
        .toList();
  }
}
