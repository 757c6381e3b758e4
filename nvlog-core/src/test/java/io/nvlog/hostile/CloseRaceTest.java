package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import io.nvlog.error.LogClosedException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Closing unmaps memory that other threads are using, on {@code PMEM} by its raw address. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CloseRaceTest {
  @TempDir Path folder;

  @OnEachMedium
  void eachCallEitherSucceedsOrSaysClosedAndWroteNothing(Medium medium) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    NvLogBuilder builder = Logs.archiving(folder, medium).flushInterval(Duration.ofMillis(1));
    for (int round = 0; round < 6 * Crowd.FACTOR; round++) {
      Set<Integer> acknowledged = closeInMidUse(builder.open(), random.nextInt(1, 300));

      try (NvLog log = builder.open()) {
        assertThat(log.recoveryReport().closedCleanly()).isTrue();
        assertThat(Logs.replayedNumbers(log).stream().sorted().toList())
            .isEqualTo(acknowledged.stream().sorted().toList());
      }
      NvLog.delete(Logs.ring(folder));
    }
  }

  private static Set<Integer> closeInMidUse(NvLog log, int commitsBeforeClose) throws IOException {
    Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    AtomicInteger numbers = new AtomicInteger();
    CountDownLatch due = new CountDownLatch(commitsBeforeClose);
    LogTail tail = log.tail(log.checkpointLsn());
    try (tail;
        Crowd crowd = new Crowd()) {
      for (int closer = 0; closer < 2; closer++) {
        crowd.startPlatform(
            () -> {
              due.await();
              log.close();
            });
      }
      for (int writer = 0; writer < 4; writer++) {
        crowd.start(
            untilClosed(
                () -> {
                  int number = numbers.getAndIncrement();
                  Numbered.commit(log, number);
                  acknowledged.add(number);
                  due.countDown();
                }));
      }
      crowd.startPlatform(untilClosed(() -> tail.poll(Duration.ofDays(1), Logs::number)));
      crowd.startPlatform(untilClosed(() -> log.replay(Logs::number)));
      crowd.startPlatform(untilClosed(() -> log.scan(0, record -> log.read(record.lsn()))));
      crowd.startPlatform(
          untilClosed(
              () -> {
                log.flush();
                log.checkpoint(log.checkpointLsn(), Logs.bytes("state"));
                log.archiveNow();
              }));
    }
    return acknowledged;
  }

  private static Crowd.Task untilClosed(Crowd.Task step) {
    return () ->
        assertThatThrownBy(
                () -> {
                  while (true) {
                    step.run();
                  }
                })
            .isInstanceOf(LogClosedException.class);
  }

  @OnEachMedium
  void aCallbackMayCloseTheLogThatCalledIt(Medium medium) throws IOException {
    NvLog writing = Logs.small(folder, medium).open();
    writing.append(Logs.bytes("first"));
    writing.append(Logs.bytes("second"));
    Transaction open = writing.begin();
    open.append(Logs.bytes("never committed"));
    assertThatThrownBy(() -> writing.append(100, _ -> writing.close()))
        .isInstanceOf(LogClosedException.class);
    assertThatThrownBy(open::commit).isInstanceOf(LogClosedException.class);
    open.close();

    NvLog reading = Logs.small(folder, medium).open();
    assertThat(Logs.replayedTexts(reading)).containsExactly("first", "second");
    assertThatThrownBy(() -> reading.replay(_ -> reading.close()))
        .isInstanceOf(LogClosedException.class);
  }
}
