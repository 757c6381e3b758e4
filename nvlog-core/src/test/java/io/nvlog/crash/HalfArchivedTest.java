package io.nvlog.crash;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.InjectedFault;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A log opens again wherever its archiving broke off. */
class HalfArchivedTest {
  private static final Path RING = Path.of("/logs/ring");
  private static final Path ARCHIVE = Path.of("/archive");
  private static final Path BACKUP = Path.of("/backup");

  @AutoClose private final Machine machine = Machine.create(Threads.ON_DEMAND, 1);

  private NvLogBuilder archiving() {
    return machine.builder(RING).capacity(MIB).archiveTo(ARCHIVE);
  }

  @Test
  void aCheckpointMayFallInsideASegmentThatWasLeftBehind() throws IOException {
    try (NvLog log = archiving().open()) {
      log.append(numbered(0, 100));
      long lsn = log.append(numbered(1, 100));
      machine.hook(step -> step.kind() == Kind.SYNC_FOLDER ? Outcome.FAIL : Outcome.PROCEED);
      assertThatThrownBy(log::archiveNow).isInstanceOf(InjectedFault.class);
      machine.hook(_ -> Outcome.PROCEED);
      log.checkpoint(lsn);
    }
    try (NvLog log = archiving().open()) {
      assertThat(replayedNumbers(log)).containsExactly(1);
      log.archiveNow();
      assertThat(replayedNumbers(log)).containsExactly(1);
    }
  }

  @Test
  void theArchiveMayEndWithTheJumpOfARestore() throws IOException {
    try (NvLog log = machine.builder(Path.of("/logs/original")).capacity(MIB).open()) {
      log.append(numbered(0, 100));
      log.backupTo(BACKUP);
    }
    machine.builder(RING).restoreFrom(BACKUP).open().close();
    try (NvLog log = archiving().open()) {
      log.append(numbered(1, 100));
      AtomicInteger segments = new AtomicInteger();
      machine.hook(
          step ->
              step.kind() == Kind.CREATE && segments.incrementAndGet() > 1
                  ? Outcome.FAIL
                  : Outcome.PROCEED);
      assertThatThrownBy(log::archiveNow).isInstanceOf(InjectedFault.class);
    }
    machine.hook(_ -> Outcome.PROCEED);
    try (NvLog log = archiving().open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 2));
    }
  }
}
