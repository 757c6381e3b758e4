package io.nvlog;

import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.small;
import static io.nvlog.testing.Logs.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.engine.RawLog;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReaderTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  @TempDir Path folder;

  @OnEachMedium
  void tailGoesOnWhereReplayStopped(Medium medium) throws Exception {
    try (NvLog log = small(folder, medium).open()) {
      log.append(bytes("replayed"));
      long position = log.replay(_ -> log.append(bytes("meanwhile")));
      List<byte[]> followed = new ArrayList<>();
      try (LogTail tail = log.tail(position)) {
        assertThat(tail.poll(Duration.ZERO, record -> followed.add(record.toByteArray()))).isTrue();
        assertThat(tail.poll(Duration.ZERO, record -> followed.add(record.toByteArray())))
            .isFalse();
      }
      assertThat(followed).containsExactly(bytes("meanwhile"));
    }
  }

  @OnEachMedium
  void recordsAreReadByLsnWhetherCommittedOrNot(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open();
        Transaction tx = log.begin()) {
      long single = log.append(numbered(1, 500));
      long first = tx.append(numbered(2, 10));
      long second = tx.append(numbered(3, 10));

      assertThat(number(log.read(second))).isEqualTo(3);
      assertThat(log.read(second).transactionId()).isEqualTo(first);
      assertThat(log.read(second).commitLsn()).isEqualTo(NvLog.NO_LSN);
      assertThat(log.read(single).commitLsn()).isEqualTo(single);
      long commit = tx.commit();
      for (long lsn : new long[] {-1, 0, single + 1, single + 64, commit, log.endLsn(), 1L << 40}) {
        assertThatThrownBy(() -> log.read(lsn)).isInstanceOf(IllegalArgumentException.class);
      }
    }
  }

  @OnEachMedium
  void aScanGoesInLsnOrderFromAnyLsn(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open();
        Transaction tx = log.begin()) {
      long lsn = log.append(numbered(0, 500));
      tx.append(numbered(1, 10));
      log.append(numbered(2, 10));
      tx.append(numbered(3, 10));

      List<Integer> numbers = new ArrayList<>();
      log.scan(lsn + 200, record -> numbers.add(number(record)));
      assertThat(numbers).containsExactly(1, 2, 3);
    }
  }

  @OnEachMedium
  void aTailFollowsWritersPastAnOpenTransactionInReplayOrder(Medium medium) throws Exception {
    try (NvLog log = small(folder, medium).flushInterval(Duration.ofDays(1)).open();
        Transaction idle = log.begin();
        LogTail tail = log.tail(log.checkpointLsn());
        ExecutorService pool = Executors.newCachedThreadPool()) {
      idle.append(bytes("never committed"));
      for (int first : List.of(0, 400)) {
        pool.submit(
            () -> {
              for (int number = first; number < first + 400; number += 2) {
                try (Transaction tx = log.begin()) {
                  tx.append(numbered(number, 40));
                  tx.append(numbered(number + 1, 40));
                  tx.commit();
                }
              }
              return null;
            });
      }
      List<Integer> followed = new ArrayList<>();
      while (followed.size() < 800) {
        assertThat(tail.poll(LONG, record -> followed.add(number(record)))).isTrue();
      }
      assertThat(followed).isEqualTo(replayedNumbers(log));
      assertThat(tail.poll(Duration.ZERO, record -> followed.add(-1))).isFalse();
    }
  }

  @Test
  void aTailResumesAfterARestartWithoutMissingOrRepeating() throws Exception {
    List<String> followed = new ArrayList<>();
    long position;
    try (NvLog log = small(folder).open();
        LogTail tail = log.tail(0);
        Transaction straddling = log.begin()) {
      straddling.append(bytes("straddling"));
      log.append(bytes("first"));
      straddling.commit();
      tail.poll(LONG, record -> followed.add(text(record)));
      RecordHandler failing =
          record -> {
            throw new IOException("mine");
          };
      assertThatThrownBy(() -> tail.poll(LONG, failing)).hasMessage("mine");
      position = tail.position();
    }
    try (NvLog log = small(folder).open();
        LogTail tail = log.tail(position)) {
      assertThat(tail.poll(LONG, record -> followed.add(text(record)))).isTrue();
      assertThat(tail.poll(Duration.ZERO, record -> followed.add(text(record)))).isFalse();
    }
    assertThat(followed).containsExactly("first", "straddling");
  }

  @Test
  void aTailThatTruncationOvertakesSaysSo() throws IOException {
    try (NvLog log = small(folder).open();
        LogTail tail = log.tail(0)) {
      long missed = log.append(bytes("missed"));
      log.checkpoint(log.endLsn());

      assertThatThrownBy(() -> tail.poll(LONG, record -> {}))
          .isInstanceOfSatisfying(
              LogTruncatedException.class, e -> assertThat(e.firstLsn()).isEqualTo(log.endLsn()));
      assertThatThrownBy(() -> log.tail(missed)).isInstanceOf(LogTruncatedException.class);
    }
  }

  @OnEachMedium
  void anIdleTailParksUntilACommitAnInterruptOrTheClose(Medium medium) throws Exception {
    var outcomes = new LinkedBlockingQueue<Object>();
    NvLog log = small(folder, medium).open();
    LogTail tail = log.tail(0);
    Thread reader =
        Thread.ofPlatform()
            .start(
                () -> {
                  for (int i = 0; i < 3; i++) {
                    try {
                      tail.poll(Duration.ofDays(1), record -> outcomes.add(text(record)));
                    } catch (IOException | InterruptedException e) {
                      outcomes.add(e.getClass());
                    }
                  }
                });
    awaitParked(reader);
    log.append(bytes("news"));
    assertThat(outcomes.take()).isEqualTo("news");
    awaitParked(reader);
    reader.interrupt();
    assertThat(outcomes.take()).isEqualTo(InterruptedException.class);
    awaitParked(reader);
    log.close();
    assertThat(outcomes.take()).isEqualTo(LogClosedException.class);
  }

  private static void awaitParked(Thread thread) throws InterruptedException {
    while (thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
  }

  @OnEachMedium
  void rawRecordsAreDenseAndScannedOnce(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      RawLog raw = RawLog.of(log);
      long first = raw.insert(bytes("..first"), 2, 5);
      long second = raw.insert(new byte[25], 0, 25);
      raw.awaitDurable(second);

      Map<Long, String> seen = new LinkedHashMap<>();
      RawLog.Visitor visitor =
          (lsn, bytes, at, length) -> seen.put(lsn, new String(bytes, at, length, UTF_8));
      long next = raw.scanWritten(first, visitor);
      assertThat(seen)
          .containsExactly(Map.entry(first, "first"), Map.entry(first + 64, "\0".repeat(25)));
      assertThat(next).isEqualTo(second + RawLog.footprint(25)).isEqualTo(second + 128);
      assertThat(raw.scanWritten(next, visitor)).isEqualTo(next);
    }
  }
}
