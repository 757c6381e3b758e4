package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.FlushPolicy;
import io.nvlog.crash.Client.Tx;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Step;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a commit costs in fences and syncs. */
class BarrierCountTest extends Staged {
  private final List<Step> steps = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "PMEM, ON_COMMIT, 1, 0", "PMEM, ON_INSERT, 1, 0",
    "EMULATED_PMEM, ON_COMMIT, 1, 0", "EMULATED_PMEM, ON_INSERT, 1, 0",
    "FILE, ON_COMMIT, 0, 1", "FILE, ON_INSERT, 0, 1",
    "PAGE_CACHE, ON_COMMIT, 0, 0", "PAGE_CACHE, ON_INSERT, 0, 0"
  })
  void durableAppendTakesOneBarrier(Platform platform, FlushPolicy policy, int fences, int syncs)
      throws IOException {
    watch(Setup.of(platform, policy));
    client.append(256);
    assertEquals(
        List.of(1, fences, syncs), List.of(count(Kind.STORE), count(Kind.FENCE), count(Kind.SYNC)));
  }

  @ParameterizedTest
  @CsvSource({
    "PMEM, ON_COMMIT, 1, 0", "PMEM, ON_INSERT, 6, 0",
    "EMULATED_PMEM, ON_COMMIT, 1, 0", "EMULATED_PMEM, ON_INSERT, 6, 0",
    "FILE, ON_COMMIT, 0, 1", "FILE, ON_INSERT, 0, 6",
    "PAGE_CACHE, ON_COMMIT, 0, 0", "PAGE_CACHE, ON_INSERT, 0, 0"
  })
  void transactionOfFiveRecordsTakesOneBarrierOrOneForEachFrame(
      Platform platform, FlushPolicy policy, int fences, int syncs) throws IOException {
    watch(Setup.of(platform, policy));
    Tx tx = client.begin();
    for (int i = 0; i < 5; i++) {
      tx.append(256);
    }
    tx.commit();
    assertEquals(List.of(fences, syncs), List.of(count(Kind.FENCE), count(Kind.SYNC)));
  }

  @Test
  void commitsThatArriveDuringOneSyncShareTheNext() throws IOException {
    watch(Setup.of(Platform.FILE));
    Runnable leader = run.stall(() -> client.append(8), step -> step.kind() == Kind.SYNC);
    List<Thread> followers = new ArrayList<>();
    long endLsn = client.log.endLsn();
    for (int i = 0; i < 16; i++) {
      followers.add(run.machine.start(() -> client.append(8)));
    }
    run.machine.await(() -> client.log.endLsn() == endLsn + 16 * 64);
    leader.run();
    followers.forEach(run.machine.host().scheduler()::join);
    assertEquals(2, count(Kind.SYNC));
  }

  @Test
  void busyWritersShareEachSyncAndDoNotTakeTurnsInTwoGroups() throws IOException {
    watch(Setup.of(Platform.FILE));

    run.faults =
        step -> {
          if (step.kind() == Kind.SYNC) {
            run.machine.sleep(1_000_000);
          }
          return Outcome.PROCEED;
        };
    long before = client.log.statistics().syncs();
    int rounds = 10;
    List<Thread> writers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      writers.add(
          run.machine.start(
              () -> {
                for (int round = 0; round < rounds; round++) {
                  client.append(8);
                }
              }));
    }
    writers.forEach(run.machine.host().scheduler()::join);
    long syncs = client.log.statistics().syncs() - before;
    assertTrue(syncs <= rounds + 2, "syncs: " + syncs);
  }

  @Test
  void raisingTheLimitAddsTwoFencesForEachSixteenthOfTheRing() throws IOException {
    watch(Setup.of(Platform.PMEM));
    int appends = Setup.CAPACITY / 4 / 256;
    for (int i = 0; i < appends; i++) {
      client.append(256 - 40);
    }
    assertEquals(appends + count(Kind.RAISE), count(Kind.FENCE));
    assertTrue(count(Kind.RAISE) <= 2 * 4, "raises: " + count(Kind.RAISE));
  }

  @Test
  void pageCacheWriterThatLetsTheLogsThreadsRunNeverSyncs() throws IOException {
    watch(Setup.of(Platform.PAGE_CACHE));
    Thread writer = Thread.currentThread();
    run.faults =
        step -> {
          if (Thread.currentThread() == writer || step.kind() == Kind.RAISE) {
            steps.add(step);
          }
          return Outcome.PROCEED;
        };
    for (int i = 0; i < Setup.CAPACITY / 4 / 4096; i++) {
      client.append(4096 - 40);
      run.machine.sleep(1000);
    }
    assertTrue(count(Kind.RAISE) >= 2 * 4, "raises: " + count(Kind.RAISE));
    assertEquals(0, count(Kind.SYNC));
  }

  /** The first append moves the limit well ahead, and is not counted. */
  private void watch(Setup setup) throws IOException {
    start(setup);
    client.append(100_000);
    run.faults =
        step -> {
          steps.add(step);
          return Outcome.PROCEED;
        };
  }

  private int count(Kind kind) {
    return (int) steps.stream().filter(step -> step.kind() == kind).count();
  }
}
