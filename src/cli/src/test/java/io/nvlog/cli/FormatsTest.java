package io.nvlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Batch;
import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.internal.format.ClaimPage;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the tool makes of batches, of the claim page, of format versions and of Derby's label. */
class FormatsTest {
  private static final Path FORMAT_ONE =
      Path.of("../../nvlog-core/src/test/resources/io/nvlog/fixture/format-1.zip");

  @TempDir Path folder;
  Path ring;
  Path rescued;

  @BeforeEach
  void nameFiles() {
    ring = Logs.ring(folder);
    rescued = folder.resolve("rescued");
  }

  @Test
  void aBatchIsShownCountedAndSalvagedRecordByRecord() throws IOException {
    long harmed;
    try (NvLog log = Sample.builder(ring).open()) {
      commitBatch(log, "debit", "", "c".repeat(100), "fee");
      harmed = log.endLsn();
      commitBatch(log, "all", "or", "nothing");
      commitBatch(log, "last", "two");
    }
    List<LogRecord> records = Sample.replay(ring);
    List<Long> lsns = records.stream().map(LogRecord::lsn).toList();
    Tool dump = Tool.run("dump", "--json", ring).exits(0);
    assertThat(dump.numbers("frame", "lsn")).isEqualTo(lsns);
    assertThat(dump.numbers("frame", "tx"))
        .isEqualTo(records.stream().map(LogRecord::transactionId).toList());
    assertThat(dump.numbers("frame", "commitLsn"))
        .isEqualTo(records.stream().map(LogRecord::commitLsn).toList());
    assertThat(dump.all("frame")).extracting("text").isEqualTo(Sample.texts(ring));
    assertThat(
            Tool.run("dump", "--json", "--from", lsns.get(1) + 1, "--to", lsns.get(3) - 1, ring)
                .numbers("frame", "lsn"))
        .isEqualTo(lsns.subList(1, 3));
    assertThat(Tool.run("dump", "--tx", harmed, "--from", lsns.get(6), ring).out())
        .isEqualTo("%d batch        tx=%d length=7 \"nothing\"\n", lsns.get(6), harmed);
    assertThat(Tool.run("verify", ring).exits(0).out())
        .contains("3 frames, 9 records, 3 whole committed transactions");

    Sample.harm(ring, harmed);
    assertThat(Tool.run("salvage", "--json", ring, rescued).exits(1).one("summary"))
        .containsEntry("committed", 2);
    assertThat(Sample.texts(rescued))
        .containsExactly("debit", "", "c".repeat(100), "fee", "last", "two");
    assertThat(Sample.replay(rescued).getLast().lsn()).isEqualTo(lsns.getLast());
  }

  @Test
  void aCheckpointInsideABatchLeavesItWhole() throws IOException {
    try (NvLog log = Sample.builder(ring).open()) {
      log.checkpoint(commitBatch(log, "a", "b", "c"));
    }
    assertThat(Tool.run("verify", "--json", ring).exits(0).one("summary"))
        .containsEntry("committedSinceCheckpoint", 1);
    Tool.run("salvage", ring, rescued).exits(0);
    assertThat(Sample.texts(rescued)).isEqualTo(Sample.texts(ring)).containsExactly("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only a boot id lets a log keep claims")
  void aHoleIsSteppedOverOnlyWhereAWriterHadClaimedIt(boolean claimed) throws IOException {
    Path crashed = folder.resolve("crashed");
    long[] lsns;
    long commitLsn;
    try (NvLog log = Sample.builder(ring).open()) {
      lsns = Sample.append(log, "a", "hole", "c");
      commitLsn = commitBatch(log, "d", "e");
      Files.copy(ring, crashed);
    }
    Sample.harm(crashed, lsns[1]);
    if (claimed) {
      ByteBuffer claim = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
      long slot = ClaimPage.offsetInFile(Logs.MIB) + ClaimPage.offsetOfSlot(ClaimPage.SLOTS - 1);
      RingBytes.overwrite(crashed, slot, claim.putLong(lsns[1]).putLong(lsns[2]).array());
    }
    Tool verify = Tool.run("verify", "--json", crashed).exits(0);
    Tool salvage = Tool.run("salvage", "--json", crashed, rescued).exits(0);
    assertThat(Sample.texts(rescued))
        .isEqualTo(Sample.texts(crashed))
        .isEqualTo(claimed ? List.of("a", "c", "d", "e") : List.of("a"));
    assertThat(verify.one("summary")).containsEntry("records", claimed ? 4 : 1);
    assertThat(verify.out().contains("pages were lost")).isEqualTo(!claimed);
    assertThat(salvage.numbers("dropped", "commitLsn"))
        .isEqualTo(claimed ? List.of() : List.of(lsns[2], commitLsn));
  }

  @Test
  void infoShowsTheVersionThatTheFileHas() throws IOException {
    Path segment = folder.resolve("segment");
    try (FileSystem zip = FileSystems.newFileSystem(FORMAT_ONE)) {
      Files.copy(zip.getPath("clean/test.nvlog"), ring);
      Files.copy(zip.getPath("archived/archive/00000000000ffdc0.nvseg"), segment);
    }
    assertThat(versionOf(ring)).isEqualTo(1);
    assertThat(versionOf(segment)).isEqualTo(1);
    Tool.run("verify", ring).exits(0);
    Sample.replay(ring);
    assertThat(versionOf(ring)).as("after reading").isEqualTo(1);
    Sample.singles(ring);
    assertThat(versionOf(ring)).as("after an open for writing").isEqualTo(2);
    Sample.archived(folder.resolve("new"), Logs.archive(folder), "a");
    assertThat(versionOf(Logs.archive(folder))).isEqualTo(2);
  }

  @Test
  void derbysLabelIsReadEvenIfItsFolderIsNoPathHere() throws IOException {
    try (NvLog log = Sample.builder(ring).open()) {
      log.checkpoint(log.endLsn(), new RingLabel("/d\0b", new UUID(1, 2), true).encode());
    }
    assertThat(Tool.run("info", "--json", ring).exits(0).one("info"))
        .containsEntry("derbyDatabase", "/d\0b")
        .containsEntry("derbyNeedsRing", true);
  }

  private static long versionOf(Path path) {
    return Tool.number(Tool.run("info", "--json", path).exits(0).one("info"), "formatVersion");
  }

  private static long commitBatch(NvLog log, String... texts) throws IOException {
    Batch batch = log.batch();
    for (String text : texts) {
      batch.add(Logs.bytes(text));
    }
    return batch.commit();
  }
}
