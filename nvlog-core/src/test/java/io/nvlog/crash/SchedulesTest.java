package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.LsnRange;
import io.nvlog.NvLog;
import io.nvlog.RecoveryReport;
import io.nvlog.crash.Client.Tx;
import io.nvlog.crash.Setup.Archiving;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.error.LogFailedException;
import io.nvlog.error.LogFullException;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schedules that break a naive log. Each open also passes the {@link Oracle}. */
class SchedulesTest extends Staged {
  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  void writerThatTimesOutOnFullRingHoldsNothing(Platform platform) throws IOException {
    start(Setup.of(platform).withUndo());
    Tx committing = client.begin();
    Tx aborting = client.beginUndoable();
    committing.append(100);
    aborting.append(50_000);
    fillRing();

    long endLsn = client.log.endLsn();
    long startNanos = run.machine.host().scheduler().nanoTime();
    assertThrows(LogFullException.class, () -> client.append(8));
    long waited = run.machine.host().scheduler().nanoTime() - startNanos;
    assertEquals(1, waited / Setup.FULL_TIMEOUT.toNanos());
    assertEquals(endLsn, client.log.endLsn());

    committing.commit();
    aborting.abort();
    client.flush(client.log.endLsn());
    assertEquals(List.of(), recoverFrom(run.powerLoss(Landing.NOTHING)).droppedRanges());
    client.checkpoint(client.log.endLsn(), NvLog.MAX_CHECKPOINT_STATE);
    client.append(200_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ringDoesNotLapStalledWriterOrFlusher(boolean flusher) throws IOException {
    start(Setup.of(Platform.PMEM).with(Archiving.TRIMMED));
    Tx tx = client.begin();
    long stagedLsn = tx.append(100);
    client.append(200_000); // more than the headroom, which would hide a head that moved too far
    Runnable release;
    if (flusher) {
      release = run.stall(client.log::flush, in("Fenced.storeAndFence", Kind.STORE));
      tx.commit();
    } else {
      // The flush gets ahead of the owner, so only the owner's own bound protects its frame.
      Runnable flush = run.stall(client.log::flush, in("Fenced.storeAndFence", Kind.FENCE));
      release = run.stall(tx::commit, in("Appender.appendLinked", Kind.STORE));
      flush.run();
    }
    fillRing();
    assertTrue(client.log.endLsn() <= stagedLsn + Setup.CAPACITY);
    release.run();
    lap();
    recoverFrom(run.powerLoss(Landing.NOTHING));
  }

  @Test
  void framesThatSpilledBehindStalledWriterSurviveCrashAtEveryStep() throws IOException {
    start(Setup.of(Platform.FILE));
    client.append(200_000); // takes the limit far enough ahead
    Runnable release = run.stall(() -> client.append(140_000), in("GroupCommit.put", Kind.STORE));
    List<CompletableFuture<Long>> commits = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      commits.add(client.appendAsync(20_000 + 1000 * i)); // twice what the window holds
    }
    Explorer explorer = new Explorer(1);
    run.observer = explorer::crashEveryWay;
    release.run();
    run.machine.await(() -> commits.stream().allMatch(CompletableFuture::isDone));
    run.observer = _ -> {};

    assertTrue(explorer.images() > 20);
    recoverFrom(run.powerLoss(Landing.NOTHING));
    assertEquals(
        commits.stream().map(CompletableFuture::join).toList(), commitLsns().subList(2, 14));
  }

  @Test
  void commitDoesNotStoreItsStagedFramesOverLaterLap() throws IOException {
    start(Setup.of(Platform.PMEM).with(Archiving.TRIMMED));
    Tx tx = client.begin();
    tx.append(100);
    lap();
    tx.commit();
    assertEquals(0, recoverFrom(run.powerLoss(Landing.NOTHING)).unfinishedTransactions());
  }

  @Test
  void framesDroppedBehindHoleStayDroppedWhereverRecoveryCrashes() throws IOException {
    start(Setup.of(Platform.PAGE_CACHE));
    long keptLsn = client.append(8);
    leaveHole();
    client.append(600);
    client.append(600);
    Explorer explorer = new Explorer(1);
    explorer.checkDeeply(run, run.powerLoss(Landing.EVERYTHING));
    assertTrue(explorer.images() > 50);
    assertEquals(2, recoverFrom(run.powerLoss(Landing.EVERYTHING)).orphanedRecords());
    recoverFrom(run.kill());
    assertEquals(List.of(keptLsn), commitLsns());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pageCacheStepsOverHoleOnlyOnTheSameBoot(boolean rebooted) throws IOException {
    start(Setup.of(Platform.PAGE_CACHE));
    long beforeLsn = client.append(8);
    leaveHole();
    long afterLsn = client.append(8);
    RecoveryReport report = recoverFrom(rebooted ? run.powerLoss(Landing.EVERYTHING) : run.kill());
    assertEquals(rebooted, report.machineCrashAssumed());
    assertEquals(rebooted ? List.of(beforeLsn) : List.of(beforeLsn, afterLsn), commitLsns());
  }

  @Test
  void holeIsStillReportedIfItsFirstRecoveryIsKilled() throws IOException {
    start(Setup.of(Platform.PAGE_CACHE));
    long holeLsn = leaveHole();
    long afterLsn = client.append(8);
    run.restart(run.kill());
    run.crashDuring(run::open, in("Seal.rewrite", Kind.STORE), run::kill);
    assertEquals(
        List.of(new LsnRange(holeLsn, afterLsn)), run.open().log.recoveryReport().droppedRanges());
  }

  @Test
  void pageCacheLosesNothingToAKillAndAnOrderlyRemount() throws IOException {
    start(Setup.of(Platform.PAGE_CACHE));
    long beforeLsn = client.append(8);
    leaveHole();
    long afterLsn = client.append(8);
    new Explorer(1).checkDeeply(run, killAndRemount());
    assertTrue(recoverFrom(killAndRemount()).machineCrashAssumed());
    assertEquals(List.of(beforeLsn, afterLsn), commitLsns());
  }

  private Run.Crash killAndRemount() {
    Run.Crash crash = run.crash(run.machine.remount(Landing.EVERYTHING), true);
    crash.ledger().lossUnannounced = true; // so that the oracle accepts more than a prefix
    return crash;
  }

  /** The old claim page shows a writer in the hole, but the mount tells that it is old. */
  @Test
  void pageCacheStopsAtAClaimedHoleOnAnotherMount() throws IOException {
    start(Setup.of(Platform.PAGE_CACHE));
    assertTrue(recoverFrom(StaleClaims.crash(run.setup, 1, true)).machineCrashAssumed());
    assertEquals(1, commitLsns().size());
  }

  /**
   * The first seals only the hole. The second comes after a reboot, and seals all behind it too.
   */
  @Test
  void halvesOfTheMarkersOfTwoRecoveriesMakeNoMarker() throws IOException {
    for (long seed = 1; seed <= 16; seed++) {
      start(Setup.of(Platform.PAGE_CACHE), seed);
      leaveHole();
      client.append(8);
      run.restart(run.kill());
      Explorer explorer = new Explorer(seed);
      run.faults =
          step -> {
            if (step.isInside("Seal.run")
                && !step.isInside("Seal.rewrite")
                && !step.isInside("Seal.persist")
                && !step.isInside("Seal.eraseStamps")) {
              explorer.checkDeeply(run, run.powerLoss(Landing.EVERYTHING));
            }
            return Outcome.PROCEED;
          };
      try {
        run.open();
      } finally {
        run.close(); // throws what the explorer found
      }
      assertTrue(explorer.images() > 0);
    }
  }

  @Test
  void withoutBootIdNoCommitIsAcknowledgedBehindHole() throws IOException {
    start(Setup.of(Platform.PAGE_CACHE_WITHOUT_BOOT_ID));
    long beforeLsn = client.append(8);
    leaveHole();
    Thread behind = run.machine.start(() -> client.append(8));
    run.machine.sleep(Setup.FULL_TIMEOUT.toNanos());
    assertTrue(behind.isAlive());
    assertTrue(recoverFrom(run.kill()).machineCrashAssumed());
    assertEquals(List.of(beforeLsn), commitLsns());
  }

  @Test
  void thirdRecordIsDroppedWhenTheSecondIsLost() throws IOException {
    start(Setup.of(Platform.PMEM).withUndo());
    Tx tx = client.beginUndoable();
    long firstLsn = tx.append(8);
    client.flush(firstLsn);
    long secondLsn = tx.append(8);
    long neighbourLsn = client.append(8);
    tx.append(8);
    run.faults =
        step ->
            step.offset() == SuperblockLayout.HEADER_LENGTH + secondLsn
                ? Outcome.DROP
                : Outcome.PROCEED;
    run.crashDuring(
        tx::commit, step -> step.kind() == Kind.FENCE, () -> run.powerLoss(Landing.EVERYTHING));

    client = run.open();
    assertEquals(2, client.log.recoveryReport().orphanedRecords());
    List<Long> records = new ArrayList<>();
    client.log.scan(0, record -> records.add(record.lsn()));
    assertEquals(List.of(firstLsn, neighbourLsn), records);
  }

  @ParameterizedTest
  @CsvSource({"PMEM,false", "PMEM,true", "FILE,false", "FILE,true"})
  void rollbackThatReturnedIsNotUndoneAgain(Platform platform, boolean partial) throws IOException {
    start(Setup.of(platform).withUndo());
    Tx tx = client.beginUndoable();
    client.flush(tx.append(100));
    if (partial) {
      tx.rollBackTo(0);
    } else {
      tx.abort();
    }
    // The oracle fails a second undo.
    assertEquals(
        partial ? 1 : 0, recoverFrom(run.powerLoss(Landing.NOTHING)).unfinishedTransactions());
  }

  @ParameterizedTest
  @EnumSource(names = {"FILE", "PAGE_CACHE"})
  void pagesLeftCleanByFailedSyncAreWrittenAgain(Platform platform) throws IOException {
    for (int seed = 0; seed < 8; seed++) {
      start(Setup.of(platform), seed);
      client.flush(client.append(8));
      run.faults = step -> step.kind() == Kind.SYNC ? Outcome.FAIL : Outcome.PROCEED;
      assertThrows(LogFailedException.class, () -> client.flush(client.append(3000)));
      run.faults = _ -> Outcome.PROCEED;
      assertThrows(LogFailedException.class, client::close);
      assertEquals(2, recoverFrom(run.kill()).committedTransactions());
      assertEquals(2, recoverFrom(run.powerLoss(Landing.NOTHING)).committedTransactions());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE"})
  void eitherHeaderCopyAloneShowsEveryCommit(Platform platform) throws IOException {
    start(Setup.of(platform));
    Explorer explorer = new Explorer(1);
    for (int i = 0; i < 6; i++) {
      client.checkpoint(client.append(200_000), 100);
      client.append(100_000);
      explorer.checkWithOneHeaderCopy(run, Landing.NOTHING);
    }
    assertEquals(6 * 3, explorer.images());
  }

  @Test
  void transactionKeptWholeDoesNotMakeAnOlderOneLookDamaged() throws IOException {
    start(Setup.of(Platform.PMEM));
    Tx older = client.begin();
    Tx straddling = client.begin();
    older.append(100);
    straddling.append(100);
    older.append(100);
    older.commit();
    client.checkpoint(client.log.endLsn(), 0);
    straddling.commit();
    RecoveryReport report = recoverFrom(run.powerLoss(Landing.NOTHING));
    assertEquals(1, report.committedTransactions());
    assertEquals(List.of(), report.droppedRanges());
  }

  private void fillRing() {
    for (int length : new int[] {60_000, 2000, 8}) {
      assertThrows(
          LogFullException.class,
          () -> {
            for (int i = 0; i < 100; i++) {
              client.append(length);
            }
          });
    }
  }

  private void lap() throws IOException {
    for (long end = client.log.endLsn() + Setup.CAPACITY; client.log.endLsn() < end; ) {
      client.append(60_000);
    }
  }
}
