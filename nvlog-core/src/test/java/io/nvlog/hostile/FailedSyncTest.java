package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import io.nvlog.error.LogFailedException;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One sync of a real file fails, and as on Linux, the next one would succeed. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailedSyncTest {
  private static final String FAULT = "injected I/O error";

  /** The sync that brings this to zero fails. */
  private final AtomicInteger syncsUntilFault = new AtomicInteger();

  @TempDir Path folder;

  @OnEachMedium
  void whicheverSyncFailsTheLogStopsUntilItIsReopened(Medium medium) throws IOException {
    NvLogBuilder builder = builder(medium).flushInterval(Duration.ofDays(1));
    // Enough to reach the syncs of the limit, of commits, of a flush and of a checkpoint.
    for (int failing = 1; failing <= 12; failing++) {
      NvLog log = builder.open();
      Transaction open = log.begin();
      open.append(Logs.numbered(-1, 100));
      List<Integer> acknowledged = new ArrayList<>();
      syncsUntilFault.set(failing);

      assertFails(
          () -> {
            for (int number = 0; number < 100; number++) {
              Numbered.commit(log, number);
              acknowledged.add(number);
              log.flush();
              log.checkpoint(log.checkpointLsn(), Logs.bytes("state"));
            }
          });
      assertFails(() -> log.append(new byte[1]));
      assertFails(open::commit);
      assertFails(log::flush);
      assertFails(() -> log.checkpoint(log.endLsn()));
      assertFails(log::close);
      assertThat(syncsUntilFault).as("no sync is tried after the one that failed").hasValue(0);

      assertReopensWith(builder, acknowledged);
    }
  }

  @OnEachMedium
  void aFailureInTheBackgroundStopsTheLogAndWakesItsReaders(Medium medium) throws Exception {
    NvLogBuilder builder = builder(medium).flushInterval(Duration.ofMillis(1));
    NvLog log = builder.open();
    log.append(Logs.numbered(0, 100));
    try (LogTail tail = log.tail(log.endLsn())) {
      syncsUntilFault.set(1);
      // Nobody but the flusher syncs this record, unless the flusher has failed before it.
      catchThrowable(() -> log.begin().append(Logs.numbered(-1, 100)));

      assertFails(() -> tail.poll(Duration.ofDays(1), Logs::number));
    }
    assertFails(log::close);
    assertReopensWith(builder, List.of(0));
  }

  @Test
  void everyWriterOfAGroupHearsOfTheFailure() throws IOException {
    NvLogBuilder builder = builder(Medium.FILE);
    NvLog log = builder.open();
    Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    AtomicInteger numbers = new AtomicInteger();
    syncsUntilFault.set(20);
    try (Crowd crowd = new Crowd()) {
      for (int writer = 0; writer < 16; writer++) {
        crowd.start(
            () ->
                assertFails(
                    () -> {
                      while (true) {
                        int number = numbers.getAndIncrement();
                        Numbered.commit(log, number);
                        acknowledged.add(number);
                      }
                    }));
      }
    }
    assertFails(log::close);
    assertReopensWith(builder, List.copyOf(acknowledged));
  }

  @OnEachMedium
  void whicheverSyncFailsInOpeningTheNextOpenWorks(Medium medium) throws IOException {
    NvLogBuilder builder = builder(medium).archiveTo(Logs.archive(folder));
    int failing = 1;
    for (; ; failing++) {
      syncsUntilFault.set(failing);
      try (NvLog _ = builder.open()) {
        assertThat(syncsUntilFault.getAndSet(0)).as("the failure was swallowed").isPositive();
        break;
      } catch (IOException e) {
        assertThat(e).hasMessageContaining(FAULT);
      }
      assertReopensWith(builder, List.of());
    }
    assertThat(failing).as("syncs in creating a log").isGreaterThan(4);
  }

  private NvLogBuilder builder(Medium medium) {
    Libpmem.assumeFor(medium);
    TappedHost.Tap tap =
        call -> {
          if (call.isSync() && syncsUntilFault.decrementAndGet() == 0) {
            throw new IOException(FAULT);
          }
          return true;
        };
    return new BuilderImpl(Logs.ring(folder), TappedHost.of(tap)).capacity(Logs.MIB).medium(medium);
  }

  private static void assertFails(ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(LogFailedException.class).hasMessageContaining(FAULT);
  }

  private void assertReopensWith(NvLogBuilder builder, List<Integer> acknowledged)
      throws IOException {
    try (NvLog log = builder.open()) {
      log.append(Logs.numbered(Integer.MAX_VALUE, 100));
      List<Integer> replayed = Logs.replayedNumbers(log);
      assertThat(replayed.containsAll(acknowledged))
          .as("%s in %s", acknowledged, replayed)
          .isTrue();
      assertThat(replayed).doesNotContain(-1).doesNotHaveDuplicates().endsWith(Integer.MAX_VALUE);
    }
    NvLog.delete(Logs.ring(folder));
  }
}
