package io.nvlog;

import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.fill;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.replayedTexts;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.error.LogFullException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.error.TooLargeException;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
  @TempDir Path folder;

  @OnEachMedium
  void aCheckpointKeepsTransactionsThatAreOpenOrCommitAfterIt(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      Transaction before = log.begin();
      Transaction committed = log.begin();
      Transaction open = log.begin();
      before.append(bytes("before 1"));
      committed.append(bytes("committed"));
      before.append(bytes("before 2"));
      open.append(bytes("open"));
      before.commit();
      long lsn = committed.commit();
      log.checkpoint(lsn);
      open.commit();
    }
    try (NvLog log = small(folder, medium).open()) {
      assertThat(replayedTexts(log)).containsExactly("committed", "open");
    }
  }

  @Test
  void aCheckpointJustAboveACommitDropsIt() throws IOException {
    try (NvLog log = small(folder).open()) {
      long lsn = log.append(new byte[500]);
      log.append(bytes("kept"));
      log.checkpoint(lsn + 1);

      assertThat(log.checkpointLsn()).isEqualTo(lsn + 1);
      assertThat(replayedTexts(log)).containsExactly("kept");
      assertThatThrownBy(() -> log.read(lsn)).isInstanceOf(LogTruncatedException.class);
      assertThatThrownBy(() -> log.checkpoint(log.endLsn() + 1))
          .hasMessageContaining("outside the log");
    }
  }

  @OnEachMedium
  void aFullLogStillCommitsAbortsAndCheckpoints(Medium medium) throws IOException {
    byte[] state = numbered(7, NvLog.MAX_CHECKPOINT_STATE);
    try (NvLog log = small(folder, medium).open()) {
      Transaction committing = log.begin();
      Transaction aborting = log.begin();
      committing.append(bytes("a"));
      aborting.append(bytes("b"));
      fill(log);

      assertThatThrownBy(
              () -> {
                while (true) {
                  committing.append(new byte[100]);
                }
              })
          .isInstanceOf(LogFullException.class);
      committing.commit();
      aborting.abort();
      log.checkpoint(log.endLsn(), state);
      assertThat(log.freeBytes()).isEqualTo(966_656);
      log.append(bytes("room again"));
    }
    assertThat(NvLog.describe(ring(folder)).checkpointState()).isEqualTo(state);
    try (NvLog log = small(folder, medium).open()) {
      assertThat(log.checkpointState()).isEqualTo(state);
      assertThat(replayedTexts(log)).containsExactly("room again");
    }
  }

  @Test
  void stateBelongsToItsCheckpoint() throws IOException {
    try (NvLog log = small(folder).open()) {
      long older = log.append(bytes("a"));
      log.checkpoint(log.endLsn(), bytes("state"));

      log.checkpoint(older);
      assertThatThrownBy(() -> log.checkpoint(older, bytes("stale")))
          .hasMessageContaining("go back");
      assertThatThrownBy(
              () -> log.checkpoint(log.endLsn(), new byte[NvLog.MAX_CHECKPOINT_STATE + 1]))
          .isInstanceOf(TooLargeException.class);
      assertThat(log.checkpointState()).isEqualTo(bytes("state"));

      log.append(bytes("b"));
      log.checkpoint(log.endLsn());
      assertThat(log.checkpointState()).isEmpty();
    }
  }

  @Test
  void spaceHeldByAnAbortedTransactionComesBackWithoutAnotherCheckpoint() throws IOException {
    try (NvLog log = small(folder).fullTimeout(Duration.ofMinutes(1)).open()) {
      Transaction old = log.begin();
      old.append(bytes("old"));
      while (log.freeBytes() > 100_000) {
        log.append(new byte[50_000]);
      }
      log.checkpoint(log.endLsn());
      assertThat(log.freeBytes()).isLessThan(100_000);
      old.abort();

      log.append(numbered(1, 200_000));
      assertThat(replayedNumbers(log)).containsExactly(1);
    }
  }

  @OnEachMedium
  void theListenerKeepsASmallRingGoingFromAThreadOfItsOwn(Medium medium) throws IOException {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    CheckpointListener listener =
        log -> {
          threads.add(Thread.currentThread());
          log.checkpoint(log.endLsn());
        };
    try (NvLog log =
        small(folder, medium)
            .fullTimeout(Duration.ofMinutes(1))
            .onCheckpointNeeded(0.5, listener)
            .open()) {
      for (int i = 0; i < 100; i++) {
        log.append(new byte[100_000]);
      }
    }
    assertThat(threads).hasSize(1).doesNotContain(Thread.currentThread());
  }

  @Test
  void aListenerThatMovedNoCheckpointIsCalledAgainAsTheLogGrows() throws Exception {
    Semaphore calls = new Semaphore(0);
    try (NvLog log =
        Logs.archiving(folder, Medium.PAGE_CACHE)
            .onCheckpointNeeded(0.1, _ -> calls.release())
            .open()) {
      for (int round = 0; round < 3; round++) {
        log.append(new byte[200_000]);

        assertThat(calls.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
      }
    }
  }

  @Test
  void aListenerThatThrowsIsCalledAgain() throws Exception {
    CountDownLatch calls = new CountDownLatch(2);
    CheckpointListener listener =
        log -> {
          calls.countDown();
          throw new IOException("expected by the test");
        };
    try (NvLog log = small(folder).onCheckpointNeeded(0.1, listener).open()) {
      log.append(new byte[200_000]);

      assertThat(calls.await(1, TimeUnit.MINUTES)).isTrue();
    }
  }

  /**
   * The recipe in the manual: no snapshot may miss a commit that was logged but not yet applied.
   */
  @Test
  void aSnapshotUnderTheWriteLockAndItsReplayAddUpToEveryCommit() throws Exception {
    ReadWriteLock lock = new ReentrantReadWriteLock();
    AtomicInteger applied = new AtomicInteger();
    try (NvLog log = small(folder).open();
        ExecutorService pool = Executors.newCachedThreadPool()) {
      Callable<Void> writer =
          () -> {
            for (int i = 0; i < 2000; i++) {
              lock.readLock().lock();
              try {
                log.append(new byte[1]);
                Thread.yield();
                applied.incrementAndGet();
              } finally {
                lock.readLock().unlock();
              }
            }
            return null;
          };
      List<Future<Void>> writers = List.of(pool.submit(writer), pool.submit(writer));
      Map<Long, Integer> snapshots = new HashMap<>();
      while (snapshots.size() < 50 && applied.get() < 4000) {
        lock.writeLock().lock();
        snapshots.put(log.endLsn(), applied.get());
        lock.writeLock().unlock();
      }
      for (Future<Void> done : writers) {
        done.get();
      }
      snapshots.put(log.endLsn(), applied.get());
      for (var snapshot : new TreeMap<>(snapshots).entrySet()) {
        AtomicInteger total = new AtomicInteger(snapshot.getValue());
        log.replay(snapshot.getKey(), record -> total.incrementAndGet());
        assertThat(total).hasValue(4000);
      }
    }
  }
}
