package io.nvlog.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.RecordHandler;
import io.nvlog.Subscription;
import io.nvlog.Transaction;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SalvageTest {
  @TempDir Path folder;
  @TempDir Path elsewhere;
  Path ring;
  Path rescued;

  @BeforeEach
  void nameFiles() {
    ring = Logs.ring(folder);
    rescued = elsewhere.resolve("rescued");
  }

  @Test
  void keepsWholeTransactionsAtTheirLsnsAndNamesTheOthers() throws IOException {
    long broken;
    long inDoubt;
    long endLsn;
    List<Long> harmed = new ArrayList<>();
    try (NvLog log = Sample.builder(ring).open();
        Transaction first = log.begin();
        Transaction second = log.begin();
        Transaction third = log.begin()) {
      log.append(Logs.bytes("old"));
      log.checkpoint(log.endLsn(), Logs.bytes("state"));
      first.append(Logs.bytes("debit"));
      broken = second.append(Logs.bytes("half"));
      inDoubt = third.append(Logs.bytes("whole, with no commit"));
      harmed.add(second.append(Logs.bytes("the other half")));
      first.append(Logs.bytes("credit"));
      harmed.add(third.commit());
      second.commit();
      first.commit();
      endLsn = log.endLsn();
    }
    List<LogRecord> before = Sample.replay(ring);
    for (long lsn : harmed) {
      Sample.harm(ring, lsn);
    }
    var original = ReadingTest.everything(folder);

    Tool run = Tool.run("salvage", "--json", ring, rescued).exits(1);

    assertThat(run.numbers("damaged", "fromLsn")).isEqualTo(harmed);
    assertThat(run.numbers("lost", "tx")).containsExactly(broken, inDoubt);
    assertThat(run.all("lost")).extracting("ending").containsExactly("committed", "in-doubt");
    assertThat(ReadingTest.everything(folder)).isEqualTo(original);
    assertThat(elsewhere.toFile().list()).containsExactly("rescued");
    try (NvLog log = Sample.builder(rescued).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("debit", "credit");
      assertThat(Logs.replayed(log).getLast().lsn()).isEqualTo(before.getLast().lsn());
      assertThat(log.checkpointState()).isEqualTo(Logs.bytes("state"));
      assertThat(log.append(Logs.bytes("next"))).isEqualTo(endLsn);
    }
    Tool.run("verify", rescued).exits(0);
  }

  @Test
  void anUnfinishedTransactionCanStillBeUndone() throws IOException {
    List<String> undone = new ArrayList<>();
    AriesHandler handler = undoingInto(undone);
    try (NvLog log = Sample.builder(ring).open()) {
      AriesLog aries = AriesLog.recover(log, handler);
      log.append(Logs.bytes("harmed"));
      aries.begin().append(Logs.bytes("update"));
      log.flush();
    }
    Sample.harm(ring, 4096);
    Tool.run("salvage", ring, rescued).exits(1);
    try (NvLog log = Sample.builder(rescued).open()) {
      AriesLog.recover(log, handler);
    }
    assertThat(undone).containsExactly("update");
  }

  @Test
  void aCutBelowTheCheckpointUndoesNothingThatEndedBeforeIt() throws IOException {
    List<String> undone = new ArrayList<>();
    long harmed;
    try (NvLog log = Sample.builder(ring).open()) {
      AriesLog aries = AriesLog.recover(log, undoingInto(new ArrayList<>()));
      aries.begin().append(Logs.bytes("unfinished"));
      Transaction committed = aries.begin();
      Transaction aborted = aries.begin();
      committed.append(Logs.bytes("debit"));
      aborted.append(Logs.bytes("undone already"));
      harmed = log.append(Logs.bytes("harmed"));
      committed.append(Logs.bytes("credit"));
      committed.commit();
      aborted.abort();
      log.checkpoint(log.endLsn());
    }
    Sample.harm(ring, harmed);
    Tool.run("salvage", "--stop-at-damage", ring, rescued).exits(1);
    try (NvLog log = Sample.builder(rescued).open()) {
      AriesLog.recover(log, undoingInto(undone));
    }
    assertThat(undone).containsExactly("unfinished");
  }

  @Test
  void writesNothingIfTheCopyReadsOtherFramesThanTheCheckDid() throws IOException {
    long commitLsn;
    try (NvLog log = Sample.builder(ring).open()) {
      AriesLog aries = AriesLog.recover(log, undoingInto(new ArrayList<>()));
      aries.begin().append(Logs.bytes("holds the checkpoint back"));
      Transaction tx = aries.begin();
      tx.append(new byte[4096 - 64 - 40]);
      commitLsn = tx.commit();
      log.append(new byte[4096 - 64 - 40]);
      log.checkpoint(log.endLsn());
      log.append(new byte[200_000]);
      log.append(new byte[200_000]); // so that the first block has to be read again
    }
    long badOffset = RingBytes.offsetOf(commitLsn);
    var reads = new AtomicInteger();
    Disk failing =
        ReadingTest.beforeEachRead(
            (offset, length) -> {
              if (offset <= badOffset
                  && badOffset < offset + length
                  && reads.incrementAndGet() > 1) {
                throw new IOException("Input/output error");
              }
            });
    Tool.runOn(failing, "salvage", ring, rescued).fails(3, "a second reading");
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void aRingOfDerbysNeverGetsAHoleInTheMiddle() throws IOException {
    long[] lsns;
    try (NvLog log = Sample.builder(ring).open()) {
      log.checkpoint(log.endLsn(), new RingLabel("/db", new UUID(1, 2), true).encode());
      lsns = Sample.append(log, "a", "b", "c", "d");
    }
    Sample.harm(ring, lsns[1]);
    assertThat(Tool.run("salvage", ring, rescued).exits(1).out())
        .contains("at or after LSN " + lsns[1], "2 commits", "--from " + lsns[2]);
    assertThat(Sample.texts(rescued)).containsExactly("a");

    Path later = elsewhere.resolve("later");
    Tool.run("salvage", "--from", lsns[2], ring, later).exits(0);
    assertThat(Sample.texts(later)).containsExactly("c", "d");
    assertThat(NvLog.describe(later).checkpointLsn()).isEqualTo(lsns[2]);
  }

  @Test
  void aLogWithAnArchiveGetsOneOfItsOwnAndARingThatHoldsItAll() throws IOException {
    try (NvLog log = Sample.builder(ring).archiveTo(Logs.archive(folder)).open()) {
      for (int number = 0; number < 15; number++) {
        log.append(Logs.numbered(number, 100_000));
        log.archiveNow();
      }
    }
    Files.delete(Sample.segments(Logs.archive(folder)).getFirst());
    var original = ReadingTest.everything(folder);
    Tool.run("salvage", ring, rescued).exits(1);
    try (NvLog log =
        Sample.builder(rescued).archiveTo(elsewhere.resolve("rescued-archive")).open()) {
      log.archiveNow();
      assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(1, 15));
    }
    assertThat(ReadingTest.everything(folder)).isEqualTo(original);
  }

  @Test
  void verifyAndSalvageAgreeThatATrimmedTransactionIsNoDamage() throws IOException {
    Path archive = Logs.archive(folder);
    long straddler;
    try (NvLog log = Sample.builder(ring).archiveTo(archive).keepArchive(true).open();
        Transaction tx = log.begin()) {
      straddler = tx.append(Logs.bytes("trimmed"));
      log.archiveNow();
      tx.append(Logs.bytes("the rest"));
      tx.commit();
      log.append(Logs.bytes("whole"));
    }
    Files.delete(Sample.segments(archive).getFirst());
    Tool run = Tool.run("salvage", "--json", archive, rescued).exits(0);
    assertThat(run.numbers("trimmed", "tx")).containsExactly(straddler);
    assertThat(run.one("summary")).containsEntry("committed", 1);
    Tool verify = Tool.run("verify", "--json", archive).exits(0);
    assertThat(verify.all("trimmed")).isEqualTo(run.all("trimmed"));
    assertThat(verify.one("summary")).containsEntry("committed", 1);
    assertThat(run.out()).contains("what only the ring had");

    List<String> replayed = new ArrayList<>();
    RecordHandler handler = record -> replayed.add(Logs.text(record));
    long firstLsn =
        catchThrowableOfType(
                LogTruncatedException.class,
                () -> NvLog.replayArchive(archive, 0, Long.MAX_VALUE, handler))
            .firstLsn();
    NvLog.replayArchive(archive, firstLsn, Long.MAX_VALUE, handler);
    assertThat(Sample.texts(rescued)).isEqualTo(replayed).containsExactly("whole");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSubscriptionBehindTheCheckpointKeepsItsBacklog(boolean archived) throws Exception {
    NvLogBuilder builder = Sample.builder(ring);
    NvLogBuilder next = Sample.builder(rescued);
    if (archived) {
      builder.archiveTo(Logs.archive(folder)).keepArchive(true);
      next.archiveTo(elsewhere.resolve("rescued-archive"));
    }
    try (NvLog log = builder.open()) {
      log.append(Logs.bytes("billed"));
    }
    long[] lsns;
    try (NvLog log = builder.open();
        Subscription billing = log.subscribe("billing")) {
      billing.poll(Duration.ZERO, _ -> {});
      billing.acknowledge();
      lsns = Sample.append(log, "a", "b", "c");
      log.checkpoint(log.endLsn());
      log.append(Logs.bytes("d"));
    }
    assertThat(Tool.run("info", "--json", ring).exits(0).one("subscription"))
        .containsEntry("name", "billing")
        .containsEntry("lagBytes", 256);
    if (!archived) {
      Sample.harm(ring, lsns[1]);
    }
    Tool.run("verify", ring).exits(archived ? 0 : 1);
    Tool.run("salvage", "--stop-at-damage", ring, rescued).exits(archived ? 0 : 1);
    assertThat(Tool.run("dump", rescued).out()).doesNotContain("billed");
    List<String> billed = new ArrayList<>();
    try (NvLog log = next.open();
        Subscription billing = log.subscribe("billing")) {
      assertThat(Logs.replayedTexts(log)).containsExactly("d");
      for (int poll = 0; poll < 4; poll++) {
        billing.poll(Duration.ZERO, record -> billed.add(Logs.text(record)));
      }
      billing.acknowledge();
      log.checkpoint(log.endLsn());
    }
    assertThat(String.join("", billed)).isEqualTo(archived ? "abcd" : "acd");
    Tool.run("verify", rescued).exits(0);
    assertThat(Tool.run("salvage", "--from", lsns[2], ring, elsewhere.resolve("later")).out())
        .contains("\"billing\" is invalidated");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void theNewLogIsAsAccessibleAsTheOriginal() throws IOException {
    Sample.singles(ring, "a");
    Files.setPosixFilePermissions(ring, PosixFilePermissions.fromString("rw-rw----"));
    Tool.runOn(Host.system().disk(), "salvage", ring, rescued).exits(0);
    assertThat(Files.getPosixFilePermissions(rescued))
        .isEqualTo(Files.getPosixFilePermissions(ring));
  }

  @Test
  void overwritesNothing() throws IOException {
    Path archive = Logs.archive(folder);
    Sample.archived(ring, archive, "a");
    Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("nowhere"));
    var original = ReadingTest.everything(elsewhere);
    for (Path taken : List.of(ring, archive, link)) {
      Tool.run("salvage", ring, taken).fails(3, "overwrites nothing");
    }
    Tool.run("salvage", ring, archive.resolve("new")).fails(3, "inside the original");
    Tool.run("salvage", "--new-archive", archive, ring, rescued).fails(3, "inside the original");
    Tool.run("salvage", "--new-archive", folder, ring, rescued).fails(3, "empty folder");
    Tool.run("salvage", ring, rescued.resolve("new")).fails(3, "folder does not exist");
    assertThat(ReadingTest.everything(elsewhere)).isEqualTo(original);
  }

  @Test
  void aFileThatTakesTheNameMeanwhileStays() throws IOException {
    Sample.singles(ring, "a");
    Disk disk = onceTheFramesAreRead(() -> Files.writeString(rescued, "somebody's"));
    Tool.runOn(disk, "salvage", ring, rescued).fails(3, "overwrites nothing");
    assertThat(rescued).hasContent("somebody's");
    assertThat(elsewhere.toFile().list()).containsExactly("rescued");
  }

  @Test
  void refusesALogThatAWriterHasOrOpensMeanwhile() throws IOException {
    try (var _ = Sample.builder(ring).open()) {
      Tool.run("salvage", ring, rescued).fails(3, "in use");
    }
    Sample.singles(ring, "a");
    Disk disk = onceTheFramesAreRead(() -> Sample.singles(ring, "b"));
    Tool.runOn(disk, "salvage", ring, rescued).fails(3, "a writer opened the log");
    assertThat(elsewhere).isEmptyDirectory();
  }

  private static AriesHandler undoingInto(List<String> undone) {
    return new AriesHandler() {
      @Override
      public void redo(LogRecord record) {}

      @Override
      public void undo(LogRecord record, Compensation compensation) {
        undone.add(Logs.text(record));
      }
    };
  }

  private interface Event {
    void happen() throws IOException;
  }

  private static Disk onceTheFramesAreRead(Event event) {
    var done = new AtomicBoolean();
    return ReadingTest.beforeEachRead(
        (offset, _) -> {
          if (offset >= SuperblockLayout.HEADER_LENGTH && !done.getAndSet(true)) {
            event.happen();
          }
        });
  }
}
