package io.nvlog;

import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.TooLargeException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchTest {
  @TempDir Path folder;

  private static long commit(NvLog log, int from, int to, int length) throws IOException {
    Batch batch = log.batch();
    for (int number = from; number < to; number++) {
      batch.add(numbered(number, length));
    }
    return batch.commit();
  }

  @OnEachMedium
  void everyFormOfPayloadComesBackAsOneTransaction(Medium medium) throws IOException {
    long commitLsn;
    try (NvLog log = small(folder, medium).open()) {
      Batch batch = log.batch();
      batch.add(bytes("array"));
      batch.add(bytes("a part of it"), 2, 4);
      batch.add(ByteBuffer.wrap(bytes("a buffer")).position(2));
      batch.add(new byte[0]);
      batch.add(MemorySegment.ofArray(bytes("segment")));
      batch.add(6, buffer -> buffer.put(bytes("writer")));
      commitLsn = batch.commit();
      assertThat(batch.size()).isZero();
    }

    try (NvLog log = small(folder, medium).open()) {
      List<LogRecord> records = Logs.replayed(log);
      assertThat(records)
          .map(Logs::text)
          .containsExactly("array", "part", "buffer", "", "segment", "writer");
      assertThat(records).map(LogRecord::commitLsn).containsOnly(commitLsn);
      assertThat(records)
          .map(LogRecord::lsn)
          .isSorted()
          .doesNotHaveDuplicates()
          .endsWith(commitLsn);
      assertThat(records).filteredOn(LogRecord::endsTransaction).containsExactly(records.getLast());
      assertThat(log.recoveryReport().committedTransactions()).isOne();
    }
  }

  @OnEachMedium
  void aHundredSmallRecordsShareOneHeader(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      long before = log.endLsn();
      commit(log, 0, 100, 32);

      assertThat(log.endLsn() - before).isEqualTo(3648);
      assertThat(log.statistics().appends()).isEqualTo(100);
      assertThat(log.statistics().commits()).isOne();
    }
  }

  @OnEachMedium
  void everyReaderSeesTheRecordsOneByOne(Medium medium) throws Exception {
    try (NvLog log = Logs.archiving(folder, medium).keepArchive(true).open();
        LogTail tail = log.tail(0)) {
      commit(log, 0, 50, 100);
      List<LogRecord> records = Logs.replayed(log);
      List<Integer> tailed = new ArrayList<>();
      assertThat(tail.poll(Duration.ZERO, record -> tailed.add(Logs.number(record)))).isTrue();
      assertThat(tailed).isEqualTo(Logs.range(0, 50));

      for (int pass = 0; pass < 2; pass++, log.archiveNow()) {
        for (int number = 0; number < 50; number++) {
          long lsn = records.get(number).lsn();
          assertThat(Logs.number(log.read(lsn))).isEqualTo(number);
          assertThatThrownBy(() -> log.read(lsn + 1)).hasMessageContaining("no record starts");
          List<Integer> scanned = new ArrayList<>();
          log.scan(lsn, record -> scanned.add(Logs.number(record)));
          assertThat(scanned).isEqualTo(Logs.range(number, 50));
        }
      }
    }
    List<Integer> archived = new ArrayList<>();
    NvLog.replayArchive(
        Logs.archive(folder), 0, Long.MAX_VALUE, record -> archived.add(Logs.number(record)));
    assertThat(archived).isEqualTo(Logs.range(0, 50));
  }

  @Test
  void aCheckpointKeepsTheWholeBatchUpToItsCommitLsnAndNoneOfItAfter() throws IOException {
    long commitLsn;
    try (NvLog log = small(folder).open()) {
      commitLsn = commit(log, 0, 10, 100);
      commit(log, 10, 12, 100);
      log.checkpoint(commitLsn);
    }
    try (NvLog log = small(folder).open()) {
      assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 12));
      log.checkpoint(commitLsn + 1);
      assertThat(Logs.replayedNumbers(log)).containsExactly(10, 11);
    }
  }

  @Test
  void aRecordThatPassesTheLimitIsRefusedAndTheBatchIsAsItWas() throws IOException {
    try (NvLog log = small(folder).open()) {
      long endLsn = log.endLsn();
      Batch batch = log.batch();
      batch.add(numbered(0, log.maxRecordLength() - 16));

      assertThatThrownBy(() -> batch.add(numbered(1, 9)))
          .isInstanceOf(TooLargeException.class)
          .hasMessageContaining("the limit is " + log.maxRecordLength());
      assertThatThrownBy(() -> batch.add(Integer.MAX_VALUE, _ -> {}))
          .isInstanceOf(TooLargeException.class);
      assertThatThrownBy(() -> batch.add(-1, _ -> {})).isInstanceOf(IllegalArgumentException.class);
      assertThat(log.endLsn()).isEqualTo(endLsn);
      batch.add(numbered(1, 8));
      batch.commit();
      assertThat(Logs.replayedNumbers(log)).containsExactly(0, 1);
    }
  }

  @Test
  void aBatchThatFoundNoRoomCanBeCommittedLater() throws IOException {
    try (NvLog log = small(folder).open()) {
      Logs.fill(log);
      Batch batch = log.batch();
      batch.add(numbered(7, 500));
      assertThatThrownBy(batch::commit).isInstanceOf(LogFullException.class);

      log.checkpoint(log.endLsn());
      batch.commit();
      assertThat(Logs.replayedNumbers(log)).containsExactly(7);
    }
  }

  @OnEachMedium
  void oneBatchServesManyCommitsAroundTheRing(Medium medium) throws IOException {
    try (NvLog log = Logs.archiving(folder, medium).open()) {
      Batch batch = log.batch();
      for (int number = 0; number < 1000; number++) {
        batch.add(numbered(number, 4 + number * 997 % 5000));
        if (number % 7 == 0) {
          batch.commit();
        } else if (number % 37 == 0) {
          batch.commitAsync().join();
        }
      }
      assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, 1000));
    }
  }

  @OnEachMedium
  void anEmptyOrClearedBatchWritesNothing(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      long endLsn = log.endLsn();
      Batch batch = log.batch();
      assertThat(batch.commit()).isEqualTo(NvLog.NO_LSN);
      batch.add(bytes("dropped"));
      batch.clear();
      assertThat(batch.commitAsync().join()).isEqualTo(NvLog.NO_LSN);
      assertThat(log.endLsn()).isEqualTo(endLsn);
    }
  }

  @Test
  void aWriterThatThrowsOrUsesItsBatchAddsNothing() throws IOException {
    try (NvLog log = small(folder).open()) {
      Batch batch = log.batch();
      batch.add(bytes("first"));
      assertThatThrownBy(() -> batch.add(1, buffer -> buffer.putLong(1)))
          .isInstanceOf(RuntimeException.class);
      assertThatThrownBy(() -> batch.add(1, _ -> batch.clear()))
          .hasMessageContaining("its own callback");
      batch.add(bytes("second"));
      batch.commit();
      assertThat(Logs.replayedTexts(log)).containsExactly("first", "second");
    }
  }

  @Test
  void aClosedLogTakesNoBatch() throws IOException {
    NvLog log = small(folder).open();
    Batch batch = log.batch();
    batch.add(bytes("late"));
    log.close();

    assertThatThrownBy(batch::commit).isInstanceOf(LogClosedException.class);
    assertThatThrownBy(log::batch).isInstanceOf(LogClosedException.class);
  }
}
