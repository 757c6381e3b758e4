package io.nvlog;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayed;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.replayedTexts;
import static io.nvlog.testing.Logs.small;
import static io.nvlog.testing.Logs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.TooLargeException;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionTest {
  @TempDir Path folder;

  @Test
  void transactionCanFinishAfterOthersHaveFilledTheRingBehindIt() throws IOException {
    try (NvLog log = small(folder, Medium.PAGE_CACHE).fullTimeout(Duration.ZERO).open();
        Transaction slow = log.begin()) {
      slow.append(bytes("first"));
      while (log.freeBytes() >= 64) {
        log.append(new byte[0]);
      }
      assertThatThrownBy(() -> log.append(new byte[0])).isInstanceOf(LogFullException.class);
      slow.append(new byte[30_000]);
      assertThatThrownBy(() -> slow.append(new byte[30_000]))
          .isInstanceOf(LogFullException.class)
          .hasMessageContaining("since this transaction began");
      slow.commit();
      log.checkpoint(log.endLsn());
      assertThat(log.append(new byte[0])).isPositive();
    }
  }

  @OnEachMedium
  void replayGivesWholeTransactionsInCommitOrder(Medium medium) throws IOException {
    for (FlushPolicy policy : FlushPolicy.values()) {
      long firstCommit;
      long secondCommit;
      try (NvLog log = small(folder, medium).flushPolicy(policy).open()) {
        log.checkpoint(log.endLsn());
        Transaction late = log.begin();
        Transaction early = log.begin();
        Transaction aborted = log.begin();
        late.append(bytes("late 1"));
        early.append(bytes("early 1"));
        aborted.append(bytes("aborted"));
        log.begin().append(bytes("left open"));
        late.append(bytes("late 2"));
        early.append(bytes("early 2"));
        firstCommit = early.commit();
        aborted.close();
        secondCommit = late.commit();
      }
      try (NvLog log = small(folder, medium).open()) {
        assertThat(replayedTexts(log)).containsExactly("early 1", "early 2", "late 1", "late 2");
        assertThat(replayed(log))
            .extracting(LogRecord::commitLsn)
            .containsExactly(firstCommit, firstCommit, secondCommit, secondCommit);
        assertThat(replayed(log))
            .extracting(LogRecord::endsTransaction)
            .containsExactly(false, true, false, true);
        assertThat(log.recoveryReport().unfinishedTransactions()).isEqualTo(1);
      }
    }
  }

  @OnEachMedium
  void aPartialRollbackTakesBackOnlyWhatFollowsTheSavepoint(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open();
        Transaction tx = log.begin()) {
      tx.append(bytes("dropped at once"));
      tx.rollbackTo(NvLog.NO_LSN);
      tx.append(bytes("a"));
      long outer = tx.savepoint();
      tx.append(bytes("b"));
      long inner = tx.savepoint();
      tx.append(bytes("c"));
      tx.rollbackTo(inner);
      tx.append(bytes("d"));
      List<String> live = new ArrayList<>();
      tx.walkBack(record -> live.add(text(record)));
      assertThat(live).containsExactly("d", "b", "a");

      tx.rollbackTo(outer);
      assertThatThrownBy(() -> tx.rollbackTo(inner)).hasMessageContaining("rolled back");
      assertThatThrownBy(() -> tx.rollbackTo(-1)).isInstanceOf(IllegalArgumentException.class);
      tx.append(bytes("e"));
      tx.commit();
      assertThat(replayedTexts(log)).containsExactly("a", "e");
    }
  }

  @Test
  void anEmptyTransactionWritesNothing() throws IOException {
    try (NvLog log = small(folder, Medium.FILE).open()) {
      long endLsn = log.endLsn();

      assertThat(log.begin().commit()).isEqualTo(NvLog.NO_LSN);
      assertThat(log.begin().commitAsync().join()).isEqualTo(NvLog.NO_LSN);
      log.begin().abort();
      assertThat(log.endLsn()).isEqualTo(endLsn);
    }
  }

  @Test
  void anEndedTransactionRefusesFurtherUse() throws IOException {
    try (NvLog log = small(folder).open();
        Transaction tx = log.begin()) {
      tx.append(bytes("a"));
      tx.commit();

      assertThatThrownBy(() -> tx.append(bytes("b"))).hasMessage("the transaction has ended");
      assertThatThrownBy(tx::commit).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(tx::abort).isInstanceOf(IllegalStateException.class);
    }
  }

  @OnEachMedium
  void aTransactionThatOutlivesItsLogIsNotCommitted(Medium medium) throws IOException {
    Transaction tx;
    try (NvLog log = small(folder, medium).open()) {
      tx = log.begin();
      tx.append(bytes("a"));
    }
    assertThatThrownBy(tx::commit).isInstanceOf(LogClosedException.class);
    tx.close();
    try (NvLog log = small(folder, medium).open()) {
      assertThat(replayed(log)).isEmpty();
    }
  }

  @OnEachMedium
  void aTransactionLargerThanTheRingIsRefusedAtOnceAndCanStillCommit(Medium medium)
      throws IOException {
    try (NvLog log = small(folder, medium).fullTimeout(Duration.ofDays(1)).open();
        Transaction tx = log.begin()) {
      for (int number = 0; number < 9; number++) {
        tx.append(numbered(number, 100_000));
      }
      assertThatThrownBy(() -> tx.append(new byte[100_000]))
          .isInstanceOf(TooLargeException.class)
          .hasMessageContainingAll("limit of 966656 bytes", "archive");
      tx.commit();
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 9));
    }
  }

  @OnEachMedium
  void tenThousandVirtualThreadsHoldTransactionsOpenAtOnce(Medium medium) throws Exception {
    int count = 10_000;
    CountDownLatch allOpen = new CountDownLatch(count);
    try (NvLog log = small(folder, medium).capacity(8 * MIB).open();
        ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Callable<Long>> tasks = new ArrayList<>();
      for (int number : range(0, count)) {
        tasks.add(
            () -> {
              try (Transaction tx = log.begin()) {
                try {
                  tx.append(numbered(2 * number, 30));
                } finally {
                  allOpen.countDown();
                }
                allOpen.await();
                tx.append(numbered(2 * number + 1, 30));
                return tx.commit();
              }
            });
      }
      for (Future<Long> task : pool.invokeAll(tasks)) {
        task.get();
      }
      List<Integer> numbers = replayedNumbers(log);
      assertThat(numbers.stream().sorted().toList()).isEqualTo(range(0, 2 * count));
      for (int i = 0; i < numbers.size(); i += 2) {
        assertThat(numbers.get(i + 1)).isEqualTo(numbers.get(i) + 1);
      }
    }
  }
}
