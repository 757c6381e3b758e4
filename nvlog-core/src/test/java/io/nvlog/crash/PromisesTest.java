package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.crash.Client.Tx;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The promises that crash images alone cannot show. */
class PromisesTest extends Staged {
  @ParameterizedTest
  @EnumSource(names = {"STORE", "MID_STORE", "FENCE", "RAISE"})
  void onPmemNobodyWaitsForStalledNeighbour(Kind stalledAt) throws IOException {
    start(Setup.of(Platform.PMEM));
    if (stalledAt != Kind.RAISE) {
      client.append(8); // the first append raises the limit
    }
    run.stall(() -> client.append(100), step -> step.kind() == stalledAt);
    boolean[] waited = {false};
    run.machine.start(() -> waited[0] = true); // it gets a turn only if this thread waits
    for (int i = 0; i < 50; i++) {
      Tx tx = client.begin();
      tx.append(5000);
      client.append(5000);
      tx.commit();
    }
    assertFalse(waited[0]);
    assertTrue(recoverFrom(run.powerLoss(Landing.NOTHING)).committedTransactions() >= 100);
  }

  @Test
  void tornRecordIsDroppedAndReported() throws IOException {
    start(Setup.of(Platform.PMEM));
    long keptLsn = client.append(8);
    long tornLsn = client.log.endLsn();
    run.stall(() -> client.append(1000), step -> step.kind() == Kind.FENCE);
    run.restart(run.powerLoss(Landing.EVERYTHING));
    overwrite(tornLsn + 512, new byte[8]);
    client = run.open();
    assertEquals(1, client.log.recoveryReport().tornRecords());
    assertEquals(tornLsn, client.log.recoveryReport().droppedRanges().getFirst().fromLsn());
    assertEquals(List.of(keptLsn), commitLsns());
  }

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  void timerEndsTheAmbiguityOfTheLastCommit(Platform platform) throws IOException {
    start(Setup.of(platform));
    long lsn = client.append(100);
    run.machine.sleep(2 * Setup.FLUSH_INTERVAL.toNanos());
    run.restart(run.powerLoss(Landing.NOTHING));
    overwrite(lsn + 64, new byte[8]);
    run.faults =
        step -> {
          throw new AssertionError("a refused open took the step " + step);
        };
    assertEquals(lsn, assertThrows(LogDamagedException.class, run::open).lsn());
  }

  @Test
  void frameInsidePayloadIsNotRecovered() throws IOException {
    // Another log supplies a whole frame for the very LSN at which the payload will lie.
    start(Setup.of(Platform.PMEM), 2);
    client.append(8);
    long innerLsn = client.append(8);
    byte[] frame = new byte[64];
    try (Device device = map()) {
      device.load(SuperblockLayout.HEADER_LENGTH + innerLsn, frame, 0, frame.length);
    }
    byte[] payload = new byte[200];
    System.arraycopy(frame, 0, payload, 64 - 40, frame.length);

    start(Setup.of(Platform.PMEM), 3);
    run.stall(() -> client.log.append(payload), in("Ring.fence", Kind.FENCE));
    run.restart(run.powerLoss(Landing.EVERYTHING));
    overwrite(innerLsn - 64, new byte[16]);
    assertEquals(0, run.open().log.recoveryReport().committedTransactions());
  }

  private void overwrite(long lsn, byte[] bytes) throws IOException {
    try (Device device = map()) {
      device.store(SuperblockLayout.HEADER_LENGTH + lsn, bytes, 0, bytes.length);
      device.fence();
      device.sync(0, device.size());
    }
  }

  private Device map() throws IOException {
    var mapping = new Disk.Mapping(run.setup.platform().medium, false, 0);
    return run.machine.host().disk().map(run.setup.ring(), mapping);
  }
}
