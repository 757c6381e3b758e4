package io.nvlog.engine;

import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.fill;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedTexts;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static io.nvlog.testing.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AriesLogTest {
  @TempDir Path folder;

  /** Notes each call. The compensation of "x" is "-x". */
  private static class Calls implements AriesHandler {
    final List<String> analyzed = new ArrayList<>();
    final List<String> redone = new ArrayList<>();
    final List<String> undone = new ArrayList<>();
    int undosBeforeFailure = Integer.MAX_VALUE;

    @Override
    public void analyze(LogRecord record) {
      assertThat(redone).isEmpty();
      analyzed.add(text(record));
    }

    @Override
    public void redo(LogRecord record) {
      assertThat(undone).isEmpty();
      redone.add(text(record));
    }

    @Override
    public void undo(LogRecord record, Compensation compensation) throws IOException {
      if (undosBeforeFailure-- == 0) {
        throw new IOException("mine");
      }
      undone.add(text(record));
      if (!text(record).startsWith("redo only")) {
        compensation.log(bytes("-" + text(record).substring(0, Math.min(9, record.length()))));
      }
    }
  }

  @OnEachMedium
  void anAbortThatOutgrowsTheRingWaitsForTheArchiveWhateverTheTimeout(Medium medium)
      throws IOException {
    Calls calls =
        new Calls() {
          @Override
          public void undo(LogRecord record, Compensation compensation) throws IOException {
            undone.add("one");
            compensation.log(record.toByteArray());
          }
        };
    try (NvLog log = small(folder, medium).archiveTo(Logs.archive(folder)).open()) {
      Transaction transaction = AriesLog.recover(log, calls).begin();
      for (int i = 0; i < 30; i++) {
        transaction.append(new byte[200_000]);
        log.archiveNow();
      }

      transaction.abort();

      assertThat(calls.undone).hasSize(30);
    }
  }

  @OnEachMedium
  void recoveryRepeatsHistoryAndUndoesLosersNewestFirst(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      AriesLog aries = AriesLog.recover(log, new Calls());
      Transaction first = aries.begin();
      Transaction second = aries.begin();
      Transaction winner = aries.begin();
      Transaction plain = log.begin();
      plain.append(bytes("plain"));
      log.begin().append(bytes("plain and open"));
      long savepoint = first.append(bytes("a1"));
      second.append(bytes("b1"));
      winner.append(bytes("w"));
      first.append(bytes("a2"));
      first.rollbackTo(savepoint);
      first.append(bytes("redo only"));
      second.append(bytes("b2"));
      winner.commit();
      plain.commit();
      log.append(bytes("single"));
    }
    Calls calls = new Calls();
    try (NvLog log = small(folder, medium).open()) {
      AriesLog.recover(log, calls);
      assertThat(replayedTexts(log)).containsExactly("w", "plain", "single");
      assertThatThrownBy(() -> AriesLog.recover(log, calls))
          .isInstanceOf(IllegalStateException.class);
    }
    assertThat(calls.redone)
        .containsExactly("a1", "b1", "w", "a2", "-a2", "redo only", "b2", "plain", "single")
        .isEqualTo(calls.analyzed);
    assertThat(calls.undone).containsExactly("b2", "redo only", "b1", "a1");

    Calls again = new Calls();
    try (NvLog log = small(folder, medium).open()) {
      AriesLog.recover(log, again);
    }
    assertThat(again.redone).endsWith("single", "-b2", "-b1", "-a1");
    assertThat(again.undone).isEmpty();
  }

  @Test
  void anUndoThatIsCutOffGoesOnWhereItStopped() throws IOException {
    Calls calls = new Calls();
    try (NvLog log = small(folder).open()) {
      Transaction tx = AriesLog.recover(log, calls).begin();
      for (String text : List.of("a", "b", "c", "d")) {
        tx.append(bytes(text));
      }
      calls.undosBeforeFailure = 1;
      assertThatThrownBy(tx::abort).hasMessage("mine");
      assertThatThrownBy(tx::commit).hasMessageContaining("can only be rolled back");
      calls.undosBeforeFailure = 1;
      assertThatThrownBy(tx::abort).hasMessage("mine");
    }
    Calls recovery = new Calls();
    try (NvLog log = small(folder).open()) {
      AriesLog.recover(log, recovery);
    }
    assertThat(calls.undone).containsExactly("d", "c");
    assertThat(recovery.undone).containsExactly("b", "a");
  }

  @Test
  void aCheckpointBeforeRecoveryKeepsTheLosers() throws IOException {
    try (NvLog log = small(folder).open()) {
      AriesLog.recover(log, new Calls()).begin().append(bytes("loser"));
    }
    try (NvLog log = small(folder).open()) {
      log.checkpoint(log.endLsn());
    }
    Calls calls = new Calls();
    try (NvLog log = small(folder).open()) {
      AriesLog.recover(log, calls);
    }
    assertThat(calls.undone).containsExactly("loser");
  }

  @Test
  void aFullLogHasRoomForEveryCompensationEvenAfterRepeatedCrashes() throws IOException {
    AtomicInteger undone = new AtomicInteger();
    AriesHandler mirror =
        new AriesHandler() {
          @Override
          public void redo(LogRecord record) {}

          @Override
          public void undo(LogRecord record, Compensation compensation) throws IOException {
            compensation.log(record.toByteArray());
            if (undone.incrementAndGet() % 10 == 0) {
              // The file, as a process that dies here leaves it.
              Files.copy(
                  ring(folder), folder.resolve("image"), StandardCopyOption.REPLACE_EXISTING);
              throw new IOException("crash");
            }
          }
        };
    try (NvLog log = small(folder).open()) {
      Transaction tx = AriesLog.recover(log, mirror).begin();
      for (int i = 0; i < 200; i++) {
        tx.append(new byte[2000]);
      }
      fill(log);
      assertThatThrownBy(tx::abort).hasMessage("crash");
    }
    while (undone.get() < 200) {
      Files.move(folder.resolve("image"), ring(folder), StandardCopyOption.REPLACE_EXISTING);
      try (NvLog log = small(folder).open()) {
        assertThatThrownBy(() -> AriesLog.recover(log, mirror)).hasMessage("crash");
      }
    }
    try (NvLog log = small(folder).open()) {
      AriesLog.recover(log, mirror);
      log.checkpoint(log.endLsn());
      assertThat(log.freeBytes()).isEqualTo(966_656);
    }
    assertThat(undone).hasValue(200);
  }

  @Test
  void aLoserManyTimesTheRingIsUndoneFromTheArchive() throws IOException {
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      Transaction tx = AriesLog.recover(log, new Calls()).begin();
      for (int i = 0; i < 100; i++) {
        tx.append(bytes("%03d".formatted(i).repeat(15_000)));
      }
      log.checkpoint(log.endLsn());
    }
    Calls calls = new Calls();
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      AriesLog.recover(log, calls);
    }
    assertThat(
            calls.undone.reversed().stream()
                .map(text -> Integer.parseInt(text.substring(0, 3)))
                .toList())
        .isEqualTo(range(0, 100));
  }
}
