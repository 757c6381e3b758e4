package io.nvlog;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archive;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
  @TempDir Path folder;

  @OnEachMedium
  void aTransactionManyTimesTheRingIsReadRolledBackAndRecovered(Medium medium) throws IOException {
    int count = 10_000;
    try (NvLog log = archiving(folder, medium).open();
        Transaction tx = log.begin()) {
      long first = tx.append(numbered(0, 300));
      for (int number = 1; number < count; number++) {
        tx.append(numbered(number, 300));
      }
      long savepoint = tx.savepoint();
      for (int i = 0; i < 30; i++) {
        tx.append(new byte[100_000]);
      }
      log.checkpoint(log.endLsn());
      tx.rollbackTo(savepoint);
      assertThat(number(log.read(first))).isZero();
      tx.commit();
    }
    try (NvLog log = archiving(folder, medium).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, count));
    }
  }

  @Test
  void segmentsBelowTheCheckpointAreDeleted() throws IOException {
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      long first = appendNumbered(log, 0, 40).getFirst();
      assertThat(segments()).isNotEmpty();

      log.checkpoint(log.endLsn());
      assertThat(segments()).isEmpty();
      assertThatThrownBy(() -> log.read(first)).isInstanceOf(LogTruncatedException.class);
      appendNumbered(log, 40, 60);
    }
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(40, 60));
    }
  }

  @Test
  void aKeptArchiveReplaysToAnyPointWithNoRing() throws IOException {
    List<Long> lsns = new ArrayList<>();
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).keepArchive(true).open()) {
      lsns.addAll(appendNumbered(log, 0, 20));
      log.checkpoint(log.endLsn());
    }
    // The choice is recorded, so an open that does not repeat it deletes no backup.
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      lsns.addAll(appendNumbered(log, 20, 40));
      log.checkpoint(log.endLsn());
      assertThat(number(log.read(lsns.getFirst()))).isZero();
    }
    NvLog.delete(ring(folder));

    assertThat(replayArchive(0, lsns.get(25))).isEqualTo(range(0, 26));
    assertThat(replayArchive(lsns.get(25) + 1, Long.MAX_VALUE)).isEqualTo(range(26, 40));
    assertThatThrownBy(() -> replayArchive(0, 1L << 30))
        .hasMessageContaining("the archive ends here");
    Files.delete(segments().get(1));
    assertThatThrownBy(() -> replayArchive(0, Long.MAX_VALUE))
        .isInstanceOf(LogDamagedException.class)
        .hasMessageContaining("missing");
  }

  @Test
  void onlyTheLogsOwnArchiveIsAcceptedWhereverItIs() throws IOException {
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      appendNumbered(log, 0, 5);
      log.archiveNow();
    }
    Path moved = folder.resolve("moved");
    Path other = folder.resolve("other.nvlog");
    assertMismatch(small(folder), "name it with archiveTo");
    assertMismatch(small(folder).archiveTo(moved), "does not hold this log's archive");
    assertMismatch(NvLog.builder(other).archiveTo(archive(folder)), "holds the archive of one");
    NvLog.builder(other).capacity(MIB).open().close();
    assertMismatch(NvLog.builder(other).archiveTo(archive(folder)), "has no archive yet");

    Files.move(archive(folder), moved);
    assertThatThrownBy(archiving(folder, Medium.PAGE_CACHE)::open)
        .hasMessageContaining("archive is missing");
    try (NvLog log = small(folder).archiveTo(moved).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 5));
    }
    assertThat(NvLog.describe(ring(folder)).archive()).contains(moved.toRealPath());
  }

  @Test
  void anOldCopyOfTheRingCannotCutTheArchive() throws IOException {
    archiving(folder, Medium.PAGE_CACHE).keepArchive(true).open().close();
    Path copy = Files.copy(ring(folder), folder.resolve("copy.nvlog"));
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      appendNumbered(log, 0, 3);
      assertThatThrownBy(NvLog.builder(copy).archiveTo(archive(folder))::open)
          .isInstanceOf(LogLockedException.class);
    }
    assertMismatch(NvLog.builder(copy).archiveTo(archive(folder)), "old copy");
    assertThat(replayArchive(0, Long.MAX_VALUE)).isEqualTo(range(0, 3));
  }

  @Test
  void aFailingArchiveHoldsWritersBackAndClearsWhenItReturns() throws Exception {
    Path away = folder.resolve("away");
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).fullTimeout(Duration.ZERO).open()) {
      Files.move(archive(folder), away);
      appendNumbered(log, 0, 9);
      assertThatThrownBy(log::archiveNow).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> log.append(new byte[100_000]))
          .isInstanceOf(LogFullException.class)
          .hasMessageContaining("the archive cannot be written");

      Files.move(away, archive(folder));
      while (log.freeBytes() < 500_000) {
        Thread.sleep(1);
      }
      appendNumbered(log, 9, 12);
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 12));
    }
  }

  private static void assertMismatch(NvLogBuilder builder, String message) {
    assertThatThrownBy(builder::open)
        .isInstanceOf(ArchiveMismatchException.class)
        .hasMessageContaining(message);
  }

  private static List<Long> appendNumbered(NvLog log, int from, int to) throws IOException {
    List<Long> lsns = new ArrayList<>();
    for (int number = from; number < to; number++) {
      lsns.add(log.append(numbered(number, 100_000)));
    }
    return lsns;
  }

  private List<Integer> replayArchive(long fromLsn, long toLsn) throws IOException {
    List<Integer> numbers = new ArrayList<>();
    NvLog.replayArchive(archive(folder), fromLsn, toLsn, record -> numbers.add(number(record)));
    return numbers;
  }

  private List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(archive(folder))) {
      return files.filter(file -> file.toString().endsWith(".nvseg")).sorted().toList();
    }
  }
}
