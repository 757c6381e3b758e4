package io.nvlog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.RecordHandler;
import io.nvlog.Transaction;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.testing.Logs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The oldest part of a log is gone, and a transaction that began there commits in what is left. */
class TrimmedArchiveTest {
  @TempDir Path folder;

  private interface Replay {
    void from(long lsn, RecordHandler handler) throws Exception;
  }

  private long cutLsn;

  @Test
  void aReaderOfAnArchiveThatWasTrimmedByHandIsToldAPositionThatWorks() throws Exception {
    NvLogBuilder builder = Logs.archiving(folder, Medium.PAGE_CACHE).keepArchive(true);
    try (NvLog log = builder.open()) {
      writeAcrossTheCut(log, true);
      log.checkpoint(log.endLsn());
    }
    Files.delete(firstSegment());

    assertResumes(
        (lsn, handler) -> NvLog.replayArchive(Logs.archive(folder), lsn, Long.MAX_VALUE, handler));
    try (NvLog log = builder.open()) {
      assertResumes(log::replay);
      assertResumes(
          (lsn, handler) -> {
            try (var tail = log.tail(lsn)) {
              for (boolean more = true; more; ) {
                more = tail.poll(Duration.ZERO, handler);
              }
            }
          });
    }
  }

  @Test
  void soIsAReaderThatACheckpointHasPassed() throws Exception {
    try (NvLog log = Logs.small(folder).open()) {
      long afterLsn = writeAcrossTheCut(log, false);
      log.checkpoint(afterLsn);
      assertResumes(log::replay);
    }
  }

  /** Returns a position after the cut transactions, and before the one that began at the cut. */
  private long writeAcrossTheCut(NvLog log, boolean archives) throws Exception {
    try (Transaction first = log.begin();
        Transaction second = log.begin();
        Transaction whole = log.begin()) {
      first.append(Logs.bytes("cut"));
      second.append(Logs.bytes("cut"));
      if (archives) {
        log.archiveNow();
      }
      cutLsn = whole.append(Logs.bytes("whole"));
      first.commit();
      log.append(Logs.bytes("between"));
      second.commit();
      long afterLsn = log.endLsn();
      whole.commit();
      log.append(Logs.bytes("last"));
      return afterLsn;
    }
  }

  private void assertResumes(Replay replay) throws Exception {
    for (long lsn : new long[] {0, cutLsn}) {
      List<String> texts = new ArrayList<>();
      RecordHandler handler = record -> texts.add(Logs.text(record));
      var truncated =
          catchThrowableOfType(LogTruncatedException.class, () -> replay.from(lsn, handler));
      replay.from(truncated.firstLsn(), handler);
      assertThat(texts).containsExactly("whole", "last");
    }
  }

  @Test
  void aDamagedSegmentOfBacklogIsNamedWithTheWayForward() throws Exception {
    NvLogBuilder builder = Logs.archiving(folder, Medium.PAGE_CACHE);
    try (NvLog log = builder.open()) {
      log.append(Logs.bytes("backlog"));
      log.archiveNow();
    }
    Snapshot good = Snapshot.of(Logs.archive(folder));
    byte[] bytes = Files.readAllBytes(firstSegment());
    bytes[105] ^= 1;
    Files.write(firstSegment(), bytes);

    assertThatThrownBy(builder::open)
        .isInstanceOf(LogDamagedException.class)
        .hasMessageContainingAll(firstSegment().toString(), "a good copy", "nvlog salvage");
    Files.delete(firstSegment());
    assertThatThrownBy(builder::open).hasMessageContaining(firstSegment().getFileName().toString());
    good.restore();
    builder.open().close();
  }

  private Path firstSegment() throws Exception {
    return Logs.archive(folder).toRealPath().resolve("0000000000001000.nvseg");
  }
}
