package io.nvlog.backup;

import static io.nvlog.backup.Backups.append;
import static io.nvlog.backup.Backups.files;
import static io.nvlog.backup.Backups.numbersFrom;
import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayed;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Batch;
import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.Transaction;
import io.nvlog.error.BackupMismatchException;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Taking backups, and what a folder refuses. */
class BackupTest {
  @TempDir Path home;
  @TempDir Path backup;
  @TempDir Path away;

  @OnEachMedium
  void aBackupHoldsTheCommitsAndTheCheckpointAndNeedsNoOtherFile(Medium medium) throws IOException {
    List<LogRecord> records;
    try (NvLog log = small(home, medium).open()) {
      append(log, 0, 10, 100);
      Transaction straddling = log.begin();
      straddling.append(numbered(10, 50));
      log.checkpoint(log.endLsn(), bytes("state"));
      straddling.commit();
      Batch batch = log.batch();
      batch.add(numbered(11, 9));
      batch.add(numbered(12, 70));
      long lastLsn = batch.commit();
      log.begin().append(numbered(-1, 50));
      assertThat(log.backupTo(backup)).isGreaterThan(lastLsn).isEqualTo(log.endLsn() - 1);
      records = replayed(log);
    }
    NvLog.delete(ring(home));
    try (NvLog log = small(away, medium).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).containsExactly(10, 11, 12);
      assertThat(replayed(log).stream().map(LogRecord::lsn))
          .isEqualTo(records.stream().map(LogRecord::lsn).toList());
      assertThat(log.checkpointState()).isEqualTo(bytes("state"));
    }
  }

  @OnEachMedium
  void backupsRunBesideAWriterItsCheckpointsAndTheArchiver(Medium medium) throws Exception {
    AtomicInteger acknowledged = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    int[] before = new int[4];
    long[] lsns = new long[before.length];
    try (NvLog log = archiving(home, medium).open();
        var pool = Executors.newSingleThreadExecutor()) {
      Future<?> writer = pool.submit(() -> writeUntil(done, log, acknowledged));
      try {
        for (int i = 0; i < lsns.length; i++) {
          while (acknowledged.get() < (i == 0 ? 0 : before[i - 1]) + 70 && !writer.isDone()) {
            Thread.sleep(1);
          }
          before[i] = acknowledged.get();
          lsns[i] = log.backupTo(backup);
        }
      } finally {
        done.set(true);
      }
      writer.get();
    }
    for (int i = 0; i < lsns.length; i++) {
      Path folder = Files.createDirectory(away.resolve("" + i));
      try (NvLog log = archiving(folder, medium).restoreFrom(backup, lsns[i]).open()) {
        int first = Integer.parseInt("0" + new String(log.checkpointState(), UTF_8));
        List<Integer> numbers = replayedNumbers(log);
        assertThat(numbers).isEqualTo(range(first, first + numbers.size()));
        assertThat(first + numbers.size()).isGreaterThanOrEqualTo(before[i]);
      }
    }
  }

  private static Void writeUntil(AtomicBoolean done, NvLog log, AtomicInteger acknowledged)
      throws IOException {
    while (!done.get()) {
      log.append(numbered(acknowledged.get(), 10_000));
      if (acknowledged.incrementAndGet() % 100 == 0) {
        log.checkpoint(log.endLsn(), bytes(acknowledged.toString()));
      }
    }
    return null;
  }

  @Test
  void aSecondBackupCopiesOnlyWhatIsNew() throws IOException {
    try (NvLog log = small(home).open()) {
      append(log, 0, 50, 1000);
      log.backupTo(backup);
      List<Path> first = files(backup);
      Path part = first.getFirst();
      var written = Files.getLastModifiedTime(part);
      long fromLsn = log.endLsn();
      append(log, 50, 60, 1000);
      log.backupTo(backup);
      log.backupTo(backup);
      assertThat(Files.getLastModifiedTime(part)).isEqualTo(written);
      assertThat(files(backup).stream().filter(file -> file.toString().endsWith(".nvpart")))
          .map(file -> file.toFile().length())
          .containsExactly(fromLsn - 4096, log.endLsn() - fromLsn);
    }
    try (NvLog log = small(away).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 60));
    }
  }

  @Test
  void recordsThatAreLongerThanAPartComeBackWhole() throws IOException {
    try (NvLog log = small(home).capacity(72 * MIB).open()) {
      append(log, 0, 1, 7 * MIB);
      append(log, 1, 3, 17 * MIB);
      append(log, 3, 5, 100);
      log.backupTo(backup);
    }
    try (NvLog log = archiving(away, Medium.PAGE_CACHE).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 5));
    }
  }

  @Test
  void aKeptArchiveIsPartOfTheBackup() throws IOException {
    try (NvLog log = archiving(home, Medium.PAGE_CACHE).keepArchive(true).open()) {
      append(log, 0, 150, 10_000);
      log.checkpoint(log.endLsn());
      log.backupTo(backup);
    }
    try (NvLog log = archiving(away, Medium.FILE).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).isEmpty();
      assertThat(numbersFrom(log, 0)).isEqualTo(range(0, 150));
      append(log, 150, 152, 10);
    }
    List<Integer> archived = new ArrayList<>();
    NvLog.replayArchive(
        Logs.archive(away), 0, Long.MAX_VALUE, record -> archived.add(number(record)));
    assertThat(archived).isEqualTo(range(0, 152));
  }

  @Test
  void anEmptyLogAndACrashedOneThatIsOpenReadOnlyCanBeBackedUp() throws IOException {
    Path crashed = home.resolve("crashed");
    try (NvLog log = small(home).open()) {
      log.backupTo(backup);
      append(log, 0, 30, 1000);
      Files.copy(ring(home), crashed);
    }
    try (NvLog log = NvLog.builder(away.resolve("empty")).restoreFrom(backup).open()) {
      assertThat(replayed(log)).isEmpty();
      assertThat(log.capacity()).isEqualTo(MIB);
    }
    try (NvLog log = NvLog.builder(crashed).openMode(OpenMode.READ_ONLY).open()) {
      log.backupTo(backup);
    }
    try (NvLog log = NvLog.builder(crashed).open()) {
      append(log, 30, 31, 10);
      log.backupTo(backup);
    }
    try (NvLog log = small(away).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 31));
    }
  }

  @Test
  void aFolderTakesOneHistoryOfOneLog() throws IOException {
    Path old = home.resolve("old");
    small(home).open().close();
    Files.copy(ring(home), old);
    try (NvLog log = small(home).open()) {
      append(log, 0, 10, 100);
      log.backupTo(backup);
    }
    List<Path> files = files(backup);
    try (NvLog log = small(away).restoreFrom(backup).open()) {
      assertThatThrownBy(() -> log.backupTo(backup))
          .isInstanceOf(BackupMismatchException.class)
          .hasMessageContaining("another log");
    }
    Files.move(old, ring(home), StandardCopyOption.REPLACE_EXISTING);
    try (NvLog log = small(home).open()) {
      assertThatThrownBy(() -> log.backupTo(backup)).hasMessageContaining("older copy");
      append(log, 100, 120, 100);
      assertThatThrownBy(() -> log.backupTo(backup)).hasMessageContaining("other records");
    }
    assertThat(files(backup)).isEqualTo(files);
  }

  @Test
  void aBackupWithAnyFileMissingCutOrChangedIsRefusedAndLeavesNothing() throws IOException {
    try (NvLog log = small(home).open()) {
      for (int i = 0; i < 2; i++) {
        append(log, 5 * i, 5 * i + 5, 100);
        log.backupTo(backup);
      }
      assertThat(files(backup)).hasSize(5);
      for (Path file : files(backup)) {
        byte[] good = Files.readAllBytes(file);
        Files.delete(file);
        assertRefused(file);
        assertThatThrownBy(() -> log.backupTo(backup)).isInstanceOf(LogDamagedException.class);
        Files.write(file, Arrays.copyOf(good, good.length - 1));
        assertRefused(file);
        for (int at : new int[] {0, good.length / 2, good.length - 1}) {
          good[at] ^= 1;
          Files.write(file, good);
          assertRefused(file);
          good[at] ^= 1;
        }
        Files.write(file, good);
      }
    }
    try (NvLog log = archiving(away, Medium.PAGE_CACHE).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 10));
    }
  }

  private void assertRefused(Path file) throws IOException {
    for (var builder : List.of(small(away), archiving(away, Medium.PAGE_CACHE))) {
      assertThatThrownBy(() -> builder.restoreFrom(backup).open())
          .isInstanceOf(LogDamagedException.class)
          .hasMessageContaining(file.toString());
      assertThat(files(away)).isEmpty();
    }
  }

  @Test
  void damageInTheLogFailsTheBackup() throws IOException {
    try (NvLog log = archiving(home, Medium.PAGE_CACHE).open()) {
      append(log, 0, 10, 100);
      log.archiveNow();
      Path segment = files(Logs.archive(home)).getFirst();
      byte[] bytes = Files.readAllBytes(segment);
      bytes[64 + 50] ^= 1;
      Files.write(segment, bytes);
      assertThatThrownBy(() -> log.backupTo(backup))
          .isInstanceOf(LogDamagedException.class)
          .hasMessageContaining(segment.toString());
    }
    assertThatThrownBy(() -> small(away).restoreFrom(backup).open())
        .hasMessageContaining("has not finished");
  }

  @Test
  void aFolderWithNoBackupAndAClosedLogAreRefused() throws IOException {
    assertThatThrownBy(() -> small(away).restoreFrom(backup.resolve("none")).open())
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("there is no backup here");
    NvLog log = small(home).open();
    log.close();
    assertThatThrownBy(() -> log.backupTo(backup)).isInstanceOf(LogClosedException.class);
    assertThat(backup).isEmptyDirectory();
    assertThat(away).isEmptyDirectory();
  }
}
