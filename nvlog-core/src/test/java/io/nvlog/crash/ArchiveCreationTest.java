package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.nvlog.crash.Setup.Archiving;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An archive never outlives a ring that was not yet stable. */
class ArchiveCreationTest {

  @ParameterizedTest
  @EnumSource(names = {"FILE", "DAX_DEVICE"})
  void logIsCreatedAfterKillAndThenPowerLoss(Platform platform) throws IOException {
    try (Run run = new Run(Setup.of(platform).with(Archiving.KEPT), Threads.ON_DEMAND, 1)) {
      int[] fences = {0};
      run.crashDuring(
          run::open,
          step ->
              step.kind() == Kind.SYNC_FOLDER || (step.kind() == Kind.FENCE && ++fences[0] == 3),
          run::kill);
      run.crashDuring(
          run::open,
          step -> step.kind() == Kind.SYNC_FOLDER && step.file().equals(Setup.ARCHIVE),
          run::kill);
      run.machine.host().disk().syncFolder(Setup.ARCHIVE);
      run.restart(run.powerLoss(Landing.NOTHING));
      assertFalse(run.open().log.recoveryReport().created());
    }
  }
}
