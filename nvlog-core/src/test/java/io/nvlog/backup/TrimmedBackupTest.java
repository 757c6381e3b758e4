package io.nvlog.backup;

import static io.nvlog.backup.Backups.append;
import static io.nvlog.backup.Backups.numbersFrom;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.log.OutsideBackup;
import io.nvlog.internal.medium.Host;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups of a kept archive whose oldest segments an operator takes away, and may put back. */
class TrimmedBackupTest {
  @TempDir Path home;
  @TempDir Path shelf;
  @TempDir Path backup;
  @TempDir Path away;

  private final List<Long> lsns = new ArrayList<>();
  private int restores;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void segmentsThatComeBackGetIntoTheNextBackup(boolean outside) throws IOException {
    addSegments(3);
    moveOldest(2, Logs.archive(home), shelf);
    backUp(outside);
    moveOldest(2, shelf, Logs.archive(home));
    addSegments(1);
    backUp(outside);

    assertRestores(4);
    assertRestores(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soDoThoseThatFillAHoleBetweenTwoBackups(boolean outside) throws IOException {
    addSegments(1);
    backUp(outside);
    addSegments(3);
    moveOldest(3, Logs.archive(home), shelf);
    backUp(outside);
    moveOldest(3, shelf, Logs.archive(home));
    backUp(outside);
    assertRestores(2);
    assertRestores(4);

    addSegments(1);
    backUp(outside);
    assertRestores(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReaderOfTheRestoredLogIsToldAPositionThatWorks(boolean outside) throws IOException {
    try (NvLog log = open();
        Transaction cut = log.begin()) {
      cut.append(numbered(0, 100));
      log.archiveNow();
      cut.commit();
      append(log, 1, 3, 100);
      log.checkpoint(log.endLsn());
    }
    moveOldest(1, Logs.archive(home), shelf);
    backUp(outside);

    try (NvLog log = archiving(away, Medium.PAGE_CACHE).restoreFrom(backup).open()) {
      var truncated = catchThrowableOfType(LogTruncatedException.class, () -> numbersFrom(log, 0));
      assertThat(numbersFrom(log, truncated.firstLsn())).containsExactly(1, 2);
    }
  }

  private NvLog open() throws IOException {
    return archiving(home, Medium.PAGE_CACHE).keepArchive(true).open();
  }

  /** Each has one record, and is below the checkpoint. */
  private void addSegments(int count) throws IOException {
    try (NvLog log = open()) {
      for (int i = 0; i < count; i++) {
        lsns.add(log.append(numbered(lsns.size(), 100)));
        log.archiveNow();
      }
      log.checkpoint(log.endLsn());
    }
  }

  private static void moveOldest(int count, Path from, Path to) throws IOException {
    for (Path segment : Backups.files(from).subList(0, count)) {
      Files.move(segment, to.resolve(segment.getFileName()));
    }
  }

  private void backUp(boolean outside) throws IOException {
    try (NvLog log = open()) {
      if (outside) {
        new OutsideBackup(Host.system(), log.file(), backup, BackupProgress.NONE).take();
      } else {
        log.backupTo(backup);
      }
    }
  }

  /** Restores so many records, and expects the whole history. */
  private void assertRestores(int count) throws IOException {
    Path folder = Files.createDirectory(away.resolve("" + restores++));
    try (NvLog log =
        archiving(folder, Medium.PAGE_CACHE).restoreFrom(backup, lsns.get(count - 1)).open()) {
      assertThat(numbersFrom(log, 0)).isEqualTo(range(0, count));
    }
  }
}
