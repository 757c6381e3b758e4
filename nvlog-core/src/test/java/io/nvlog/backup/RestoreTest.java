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
import static io.nvlog.testing.Logs.replayedTexts;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static io.nvlog.testing.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Batch;
import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.error.PositionDiscardedException;
import io.nvlog.error.TooLargeException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a restore ends, and what the restored log is. */
class RestoreTest {
  @TempDir Path home;
  @TempDir Path backup;
  @TempDir Path away;

  private int restores;

  private NvLogBuilder another() {
    return NvLog.builder(away.resolve("log-" + restores++)).medium(Medium.PAGE_CACHE);
  }

  @Test
  void aRestoreToAnLsnHasTheCommitsUpToItAndTheCheckpointOfThatTime() throws IOException {
    List<Long> lsns = new ArrayList<>();
    try (NvLog log = small(home).open()) {
      lsns.addAll(append(log, 0, 3, 100));
      log.checkpoint(lsns.get(2), bytes("2"));
      log.backupTo(backup);
      Transaction slow = log.begin();
      slow.append(numbered(4, 100));
      lsns.addAll(append(log, 3, 4, 100));
      lsns.add(slow.commit());
      Batch batch = log.batch();
      batch.add(numbered(5, 100));
      batch.add(numbered(6, 100));
      lsns.add(batch.commit());
      log.backupTo(backup);
      log.checkpoint(log.endLsn(), bytes("7"));
      lsns.addAll(append(log, 7, 8, 100));
      log.backupTo(backup);
    }
    int[] ends = {0, 0, 3, 4, 5, 7};
    for (int i = 3; i <= 5; i++) {
      for (int less = 0; less <= 1; less++) {
        try (NvLog log = another().restoreFrom(backup, lsns.get(i) - less).open()) {
          assertThat(replayedNumbers(log)).isEqualTo(range(2, ends[i - less]));
          assertThat(log.checkpointState()).isEqualTo(bytes("2"));
        }
      }
    }
    try (NvLog log = another().restoreFrom(backup, lsns.getLast()).open()) {
      assertThat(replayedNumbers(log)).containsExactly(7);
      assertThat(log.checkpointState()).isEqualTo(bytes("7"));
    }
  }

  @Test
  void anLsnThatNoBackupHasIsRefusedWithThoseThatWork() throws IOException {
    long[] backups = new long[2];
    long missed;
    try (NvLog log = small(home).open()) {
      append(log, 0, 3, 100);
      backups[0] = log.backupTo(backup);
      missed = append(log, 3, 6, 100).get(1);
      log.checkpoint(log.endLsn());
      append(log, 6, 9, 100);
      backups[1] = log.backupTo(backup);
    }
    assertThatThrownBy(() -> another().restoreFrom(backup, missed).open())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("freed", "to " + backups[0], "to " + backups[1]);
    assertThatThrownBy(() -> another().restoreFrom(backup, backups[1] + 1).open())
        .hasMessageContaining("ends before that");
    assertThat(away).isEmptyDirectory();
    for (int i = 0; i < 2; i++) {
      try (NvLog log = another().restoreFrom(backup, backups[i]).open()) {
        assertThat(replayedNumbers(log)).isEqualTo(range(6 * i, 6 * i + 3));
      }
    }
  }

  @OnEachMedium
  void aPositionFromDiscardedHistoryIsRefusedHoweverMuchIsWritten(Medium medium)
      throws IOException {
    long kept;
    long discarded;
    try (NvLog log = small(home, medium).open()) {
      append(log, 0, 4, 100);
      kept = log.backupTo(backup) + 1;
      append(log, -6, 0, 100);
      discarded = log.endLsn();
    }
    try (NvLog log = small(away, medium).restoreFrom(backup).open()) {
      append(log, 4, 14, 100);
      assertThat(numbersFrom(log, kept)).isEqualTo(range(4, 14));
      assertDiscarded(log, discarded, kept);
      for (int lap = 0; lap < 3; lap++) {
        log.checkpoint(log.endLsn());
        append(log, 0, 4, 200_000);
      }
    }
    try (NvLog log = small(away, medium).open()) {
      assertDiscarded(log, discarded, kept);
    }
  }

  private static void assertDiscarded(NvLog log, long position, long kept) {
    assertThatThrownBy(() -> log.tail(position))
        .isInstanceOfSatisfying(
            PositionDiscardedException.class, e -> assertThat(e.restoredToLsn()).isEqualTo(kept));
    assertThatThrownBy(() -> numbersFrom(log, position))
        .isInstanceOf(PositionDiscardedException.class);
    assertThatThrownBy(() -> log.read(position)).isInstanceOf(PositionDiscardedException.class);
    assertThatThrownBy(() -> log.checkpoint(position))
        .isInstanceOf(PositionDiscardedException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestoredLogIsBackedUpRestoredAndResizedLikeAnyOther(boolean archives) throws IOException {
    List<Long> lsns = new ArrayList<>();
    List<Long> discarded = new ArrayList<>();
    Path ring = away;
    for (int generation = 0; generation < 4; generation++) {
      Path folder = Files.createDirectory(away.resolve("" + generation));
      NvLogBuilder builder = archives ? archiving(folder, Medium.PAGE_CACHE) : small(folder);
      if (generation > 0) {
        builder.restoreFrom(backup.resolve("" + (generation - 1)), lsns.getLast());
      }
      try (NvLog log = builder.open()) {
        lsns.addAll(append(log, 5 * generation, 5 * generation + 5, 20_000));
        discarded.add(append(log, -2, 0, 10).getLast());
        log.backupTo(backup.resolve("" + generation));
        ring = log.file();
      }
    }
    NvLog.resize(ring, MIB + 8192);
    try (NvLog log = NvLog.builder(ring).openMode(OpenMode.READ_ONLY).open()) {
      assertThat(replayedNumbers(log)).startsWith(range(0, 20).toArray(Integer[]::new)).hasSize(22);
      for (int i = 0; i < lsns.size(); i++) {
        assertThat(number(log.read(lsns.get(i)))).isEqualTo(i);
      }
      for (long lsn : discarded.subList(0, 3)) {
        assertThatThrownBy(() -> log.tail(lsn)).isInstanceOf(PositionDiscardedException.class);
      }
    }
    try (NvLog log = another().restoreFrom(backup.resolve("3"), lsns.get(7)).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 8));
      assertThatThrownBy(() -> log.tail(lsns.get(12)))
          .isInstanceOf(PositionDiscardedException.class);
    }
  }

  @Test
  void theJumpTakesNoRoomAndAsksForNoCheckpoint() throws IOException {
    long free;
    try (NvLog log = small(home).open()) {
      append(log, 0, 10, 1000);
      free = log.freeBytes();
      log.backupTo(backup);
    }
    AtomicInteger asked = new AtomicInteger();
    try (NvLog log =
        small(away)
            .onCheckpointNeeded(0.5, _ -> asked.incrementAndGet())
            .restoreFrom(backup)
            .open()) {
      assertThat(log.freeBytes()).isEqualTo(free - 128);
      append(log, 10, 100, 1000);
      log.flush();
    }
    assertThat(asked).hasValue(0);
  }

  @Test
  void aFullRingComesBackFull() throws IOException {
    int count;
    try (NvLog log = small(home).open()) {
      append(log, 0, 3, 200_000);
      log.checkpoint(log.endLsn());
      Logs.fill(log);
      count = replayed(log).size();
      log.backupTo(backup);
    }
    try (NvLog log = small(away).restoreFrom(backup).open()) {
      assertThat(replayed(log)).hasSize(count);
      log.checkpoint(log.endLsn());
      append(log, 0, 4, 200_000);
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 4));
    }
  }

  @Test
  void aRestoredLogIsItsOwnAndTouchesNothingOfTheOriginal() throws IOException {
    UUID id;
    try (NvLog log = archiving(home, Medium.PAGE_CACHE).open()) {
      id = log.id();
      append(log, 0, 8, 200_000);
      log.backupTo(backup);
    }
    List<Path> files = files(home);
    assertThatThrownBy(() -> archiving(home, Medium.FILE).restoreFrom(backup).open())
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThatThrownBy(() -> another().archiveTo(Logs.archive(home)).restoreFrom(backup).open())
        .isInstanceOf(ArchiveMismatchException.class);
    assertThatThrownBy(() -> another().restoreFrom(backup).open())
        .isInstanceOf(TooLargeException.class)
        .hasMessageContaining("name an archive, or a larger capacity");
    assertThatThrownBy(() -> archiving(away, Medium.PMEM).restoreFrom(backup).open())
        .isInstanceOf(MediumUnavailableException.class);
    assertThatThrownBy(() -> another().openMode(OpenMode.OPEN_ONLY).restoreFrom(backup).open())
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(files(away)).isEmpty();

    try (NvLog log = small(away).capacity(2 * MIB).restoreFrom(backup).open()) {
      assertThat(log.id()).isNotEqualTo(id);
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 8));
    }
    assertThat(NvLog.describe(ring(away)).archive()).isEmpty();
    NvLog.delete(ring(away));
    assertThat(files(home)).isEqualTo(files);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTransactionThatWasRolledBackAfterTheCutIsUndoneAgain(boolean compensates)
      throws IOException {
    List<String> undone = new ArrayList<>();
    AriesHandler handler = undoing(undone, compensates);
    long lsn;
    try (NvLog log = small(home).open()) {
      Transaction loser = AriesLog.recover(log, handler).begin();
      loser.append(bytes("update"));
      log.append(bytes("before"));
      log.backupTo(backup);
      long checkpointLsn = loser.append(bytes("second"));
      lsn = log.append(bytes("after"));
      loser.abort();
      log.checkpoint(checkpointLsn);
      log.backupTo(backup);
    }
    undone.clear();
    try (NvLog log = small(away).restoreFrom(backup, lsn).open()) {
      AriesLog.recover(log, handler);
      assertThat(undone).containsExactly("second", "update");
      assertThat(replayedTexts(log)).containsExactly("after");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCutIsRefusedIfTheBackupLacksWhatItWouldHaveToUndo(boolean compensates) throws IOException {
    AriesHandler handler = undoing(new ArrayList<>(), compensates);
    long inside;
    long after;
    try (NvLog log = small(home).open()) {
      Transaction loser = AriesLog.recover(log, handler).begin();
      Transaction plain = log.begin();
      loser.append(bytes("update"));
      plain.append(bytes("record"));
      long checkpointLsn = loser.append(bytes("second"));
      var savepoint = plain.savepoint();
      plain.append(bytes("taken back"));
      inside = log.append(bytes("inside"));
      loser.abort();
      after = log.append(bytes("after"));
      plain.rollbackTo(savepoint);
      plain.abort();
      log.checkpoint(checkpointLsn);
      log.backupTo(backup);
    }
    assertThatThrownBy(() -> another().restoreFrom(backup, inside).open())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("has to be undone");
    try (NvLog log = another().restoreFrom(backup, after).open()) {
      AriesLog.recover(log, handler);
      assertThat(replayedTexts(log)).containsExactly("inside", "after");
    }
  }

  /** The restore scans as it writes, here over two segments, and frames lie across its parts. */
  @Test
  void theFirstOpenOfARestoredArchiveFindsWhatALaterOneDoes() throws IOException {
    List<String> undone = new ArrayList<>();
    AriesHandler handler = undoing(undone, true);
    try (NvLog log = archiving(home, Medium.PAGE_CACHE).capacity(8 * MIB).open()) {
      Transaction loser = AriesLog.recover(log, handler).begin();
      log.append(bytes("early"));
      loser.append(bytes("first"));
      log.checkpoint(log.endLsn());
      append(log, 0, 140, 300_001);
      loser.append(bytes("second"));
      log.backupTo(backup);
    }
    undone.clear();
    try (NvLog log = archiving(away, Medium.PAGE_CACHE).restoreFrom(backup).open()) {
      assertThat(log.recoveryReport().committedTransactions()).isEqualTo(140);
      assertThat(log.recoveryReport().unfinishedTransactions()).isEqualTo(1);
      AriesLog.recover(log, handler);
      assertThat(undone).containsExactly("second", "first");
    }
    try (NvLog log = archiving(away, Medium.PAGE_CACHE).open()) {
      assertThat(log.recoveryReport().committedTransactions()).isEqualTo(140);
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 140));
    }
  }

  private static AriesHandler undoing(List<String> undone, boolean compensates) {
    return new AriesHandler() {
      @Override
      public void redo(LogRecord record) {}

      @Override
      public void undo(LogRecord record, Compensation compensation) throws IOException {
        undone.add(text(record));
        if (compensates) {
          compensation.log(bytes("back"));
        }
      }
    };
  }
}
