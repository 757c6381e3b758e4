package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.crash.Client.Tx;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Recovery can undo its losers even after crashes have wasted the room that they prepaid. */
class UndoRoomTest {

  private static final int LENGTH = 200_000;

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  void fullLogGrowsWhenCrashesKeepTearingItsCompensations(Platform platform) throws IOException {
    try (Run run = new Run(Setup.of(platform).withUndo(), Threads.ON_DEMAND, 1)) {
      Client client = run.open();
      Tx loser = client.beginUndoable();
      loser.append(LENGTH);
      client.flush(loser.append(LENGTH));
      run.restart(run.kill());
      for (int crash = 0; crash < 3; crash++) {
        run.crashDuring(
            run::open,
            step -> step.kind() == Kind.STORE && step.isInside("TransactionImpl.logTakeBack"),
            () -> run.powerLoss(Landing.NOTHING));
      }
      Client recovered = run.open();
      assertTrue(recovered.log.capacity() > Setup.CAPACITY);
      assertFalse(recovered.log.recoveryReport().closedCleanly());
      recovered.checkpoint(recovered.log.endLsn(), 0);
      recovered.append(LENGTH);
    }
  }
}
