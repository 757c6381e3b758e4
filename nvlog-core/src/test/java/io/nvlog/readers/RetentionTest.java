package io.nvlog.readers;

import static io.nvlog.readers.Reading.appendLarge;
import static io.nvlog.readers.Reading.await;
import static io.nvlog.readers.Reading.take;
import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archive;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Subscription;
import io.nvlog.Transaction;
import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.store.Archive;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  @TempDir Path folder;

  private static List<Integer> allThatIsLeft(NvLog log) throws IOException {
    List<Integer> numbers = new ArrayList<>();
    log.replay(log.positionAt(Instant.MIN), record -> numbers.add(number(record)));
    return numbers;
  }

  /** Makes a segment of each ten records. */
  private static void archiveInTens(NvLog log, int from, int to) throws IOException {
    for (int i = from; i < to; i += 10) {
      appendLarge(log, i, i + 10);
      log.archiveNow();
    }
  }

  @OnEachMedium
  void theSizeLimitYieldsToTheCheckpointAndToASubscription(Medium medium) throws Exception {
    try (NvLog log = archiving(folder, medium).keepArchive(true).maxArchiveSize(350_000).open();
        Subscription slow = log.subscribe("slow")) {
      archiveInTens(log, 0, 30);
      long checkpointLsn = log.endLsn();
      archiveInTens(log, 30, 60);
      log.checkpoint(checkpointLsn);
      assertThat(allThatIsLeft(log)).isEqualTo(range(0, 60));

      take(slow, 60);
      slow.acknowledge();
      await("a trim to the checkpoint", () -> log.statistics().archiveBytes() < 500_000);
      assertThat(allThatIsLeft(log)).isEqualTo(range(30, 60));

      log.checkpoint(log.endLsn());
      assertThat(allThatIsLeft(log)).isEqualTo(range(40, 60));
      try (Stream<Path> files = Files.list(archive(folder))) {
        Stream<Path> segments = files.filter(file -> file.toString().endsWith(".nvseg"));
        assertThat(segments.mapToLong(file -> file.toFile().length()).sum())
            .isEqualTo(log.statistics().archiveBytes())
            .isLessThan(350_000);
      }
    }
  }

  @Test
  void aTrimCutsNoTransaction() throws Exception {
    NvLogBuilder builder = archiving(folder, Medium.PAGE_CACHE).keepArchive(true);
    try (NvLog log = builder.maxArchiveSize(200_000).open()) {
      archiveInTens(log, 0, 10);
      try (Transaction early = log.begin();
          Transaction late = log.begin()) {
        early.append(numbered(100, 8));
        archiveInTens(log, 10, 20);
        late.append(numbered(200, 8));
        early.commit();
        archiveInTens(log, 20, 30);
        late.commit();
      }
      archiveInTens(log, 30, 40);
      log.checkpoint(log.endLsn());
    }
    try (NvLog log = builder.open()) {
      assertThat(allThatIsLeft(log)).startsWith(200, 30).hasSize(11);
      long firstLsn =
          catchThrowableOfType(LogTruncatedException.class, () -> log.tail(0)).firstLsn();
      try (LogTail tail = log.tail(firstLsn);
          LogTail follower = NvLog.follow(ring(folder), 0)) {
        assertThat(take(tail, 2)).containsExactly(200, 30).isEqualTo(take(follower, 2));
      }
    }
  }

  @Test
  void segmentsGoAsTheyAgeEvenWhileTheLogIsIdle() throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log =
          machine
              .builder(Path.of("/logs/ring"))
              .capacity(MIB)
              .archiveTo(Path.of("/archive"))
              .keepArchive(true)
              .maxArchiveAge(Duration.ofMinutes(4))
              .open();
      archiveInTens(log, 0, 10);
      machine.sleep(2 * MINUTE);
      archiveInTens(log, 10, 20);
      log.checkpoint(log.endLsn());
      machine.sleep(MINUTE);
      assertThat(allThatIsLeft(log)).isEqualTo(range(0, 20));
      machine.sleep(2 * MINUTE);
      assertThat(allThatIsLeft(log)).isEqualTo(range(10, 20));
      machine.sleep(2 * MINUTE);
      assertThat(log.statistics().archiveBytes()).isZero();
    }
  }

  @Test
  void aCheckpointStandsIfTheSegmentToTrimToCannotBeRead() throws Exception {
    NvLogBuilder builder = archiving(folder, Medium.PAGE_CACHE).keepArchive(true);
    try (NvLog log = builder.maxArchiveSize(350_000).open()) {
      archiveInTens(log, 0, 10);
      Path segment = Archive.segmentFile(archive(folder), log.endLsn());
      archiveInTens(log, 10, 30);
      Files.write(segment, new byte[0]);

      log.checkpoint(log.endLsn());
      assertThat(log.checkpointLsn()).isEqualTo(log.endLsn());
      assertThat(log.statistics().lastBackgroundError())
          .containsInstanceOf(LogDamagedException.class);

      archiveInTens(log, 30, 40);
      log.checkpoint(log.endLsn());
      assertThat(allThatIsLeft(log)).isEqualTo(range(20, 40));
    }
  }

  @Test
  void limitsNeedAKeptArchive() {
    assertThatThrownBy(() -> archiving(folder, Medium.FILE).maxArchiveSize(MIB).open())
        .hasMessageContaining("keepArchive(true)");
    assertThatThrownBy(() -> small(folder).maxArchiveAge(Duration.ofDays(-1)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @OnEachMedium
  void anArchiveCanBeAddedToALogThatHasNone(Medium medium) throws Exception {
    try (NvLog log = small(folder, medium).open()) {
      appendLarge(log, 0, 10);
      log.checkpoint(log.endLsn());
      appendLarge(log, 10, 50);
    }
    try (LogTail follower = NvLog.follow(ring(folder), 0)) {
      try (NvLog log = archiving(folder, medium).keepArchive(true).open()) {
        appendLarge(log, 50, 120);
        log.checkpoint(log.endLsn());
      }
      assertThat(take(follower, 110)).isEqualTo(range(10, 120));
    }
    try (NvLog log = archiving(folder, medium).open()) {
      assertThat(allThatIsLeft(log)).isEqualTo(range(10, 120));
    }
  }

  @Test
  void anotherLogsArchiveCannotBeAdded(@TempDir Path other) throws Exception {
    archiving(other, Medium.FILE).open().close();
    small(folder).open().close();
    assertThatThrownBy(() -> small(folder).archiveTo(archive(other)).open())
        .isInstanceOf(ArchiveMismatchException.class);
    assertThat(NvLog.describe(ring(folder)).archive()).isEmpty();
  }
}
