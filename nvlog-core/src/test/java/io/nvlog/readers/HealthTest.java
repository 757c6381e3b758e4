package io.nvlog.readers;

import static io.nvlog.testing.Logs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.LogStatistics;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.error.LogFailedException;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.InjectedFault;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HealthTest {
  private static final Path RING = Path.of("/logs/ring");
  private static final long MILLISECOND = 1_000_000;

  @ParameterizedTest
  @EnumSource(names = {"FILE", "PAGE_CACHE"})
  void theStatisticsTimeSyncsAndTellWhyTheLogStopped(Medium medium) throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log = machine.builder(RING).capacity(MIB).medium(medium).open();
      for (long millis : new long[] {7, 3}) {
        machine.hook(
            step -> {
              machine.sleep(step.kind() == Step.Kind.SYNC ? millis * MILLISECOND : 0);
              return Outcome.PROCEED;
            });
        log.flush(log.append(new byte[8]));
      }
      LogStatistics healthy = log.statistics();
      assertThat(healthy.running()).isTrue();
      assertThat(healthy.failure()).isEmpty();
      assertThat(healthy.syncs()).isEqualTo(2);
      assertThat(healthy.syncTime().toMillis()).isEqualTo(10);
      assertThat(healthy.longestSync().toMillis()).isEqualTo(7);

      machine.hook(step -> step.kind() == Step.Kind.SYNC ? Outcome.FAIL : Outcome.PROCEED);
      assertThatThrownBy(() -> log.flush(log.append(new byte[8])))
          .isInstanceOf(LogFailedException.class);
      assertThat(log.statistics().running()).isFalse();
      assertThat(log.statistics().failure()).containsInstanceOf(InjectedFault.class);
      assertThat(log.statistics().toString()).contains("stopped by");
    }
  }

  @Test
  void anArchiveThatCannotBeWrittenShowsAsABackgroundError() throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log = machine.builder(RING).capacity(MIB).archiveTo(Path.of("/archive")).open();
      machine.hook(step -> step.kind() == Step.Kind.CREATE ? Outcome.FAIL : Outcome.PROCEED);
      Reading.appendLarge(log, 0, 30);
      machine.sleep(500 * MILLISECOND);
      LogStatistics ailing = log.statistics();
      assertThat(ailing.running()).isTrue();
      assertThat(ailing.lastBackgroundError()).containsInstanceOf(InjectedFault.class);
      assertThat(ailing.backgroundErrors()).isGreaterThan(1);
      assertThat(ailing.archiveBytes()).isZero();

      machine.hook(null);
      machine.sleep(500 * MILLISECOND);
      assertThat(log.statistics().archiveBytes()).isGreaterThan(30L * Reading.LARGE);
    }
  }
}
