package io.nvlog.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.internal.medium.Scheduler;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A backup's steps in simulated time, beside commits that end at a steady rate. */
class PaceTest {
  private static final int STEPS = 1000;
  private static final long COMMIT_NANOS = 250_000;

  @ParameterizedTest
  @CsvSource({"1000,500,1100", "1000,100,400", "10000,500,900", "1000000,500,520"})
  void stepsFallBetweenCommits(long intervalMicros, long stepMicros, long maxMillis)
      throws IOException {
    long intervalNanos = intervalMicros * 1000;
    long stepNanos = stepMicros * 1000;
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      Scheduler clock = machine.host().scheduler();
      long start = clock.nanoTime();
      Pace pace = new Pace(clock, () -> (clock.nanoTime() - start) / intervalNanos);
      int inTheWay = 0;
      for (int step = 0; step < STEPS; step++) {
        pace.awaitLull();
        long sinceCommitNanos = (clock.nanoTime() - start) % intervalNanos;
        inTheWay += sinceCommitNanos + stepNanos > intervalNanos - COMMIT_NANOS ? 1 : 0;
        machine.sleep(stepNanos);
      }
      assertThat(inTheWay).isLessThan(STEPS / 100);
      assertThat((clock.nanoTime() - start) / 1_000_000).isLessThan(maxMillis);
    }
  }

  @Test
  void itGoesAtFullSpeedWithNoCommitsAndWithThoseThatMightOutrunIt() throws IOException {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      AtomicLong committed = new AtomicLong();
      Pace pace = new Pace(machine.host().scheduler(), committed::get);
      for (long bytes : new long[] {0, 100, 600}) {
        committed.set(bytes);
        pace.at(1000);
        assertThat(pace.isGentle()).isEqualTo(bytes == 100);
      }
    }
  }
}
