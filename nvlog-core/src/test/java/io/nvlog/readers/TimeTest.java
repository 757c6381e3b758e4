package io.nvlog.readers;

import static io.nvlog.testing.Logs.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.LogInfo;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.internal.format.TimeMarks;
import io.nvlog.internal.format.TimeMarks.Mark;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeTest {
  private static final Path RING = Path.of("/logs/ring");
  private static final long SECOND = 1_000_000_000;

  private long clockOffsetMillis = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  private Host withSettableClock(Host host) {
    Object scheduler =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Scheduler.class},
            (_, method, arguments) -> {
              try {
                return method.getName().equals("wallMillis")
                    ? host.scheduler().wallMillis() + clockOffsetMillis
                    : method.invoke(host.scheduler(), arguments);
              } catch (java.lang.reflect.InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return new Host(host.disk(), (Scheduler) scheduler, host.random());
  }

  @ParameterizedTest
  @EnumSource(names = {"FILE", "PMEM", "PAGE_CACHE"})
  void timesAndPositionsSurviveACrashAndTheLargestCheckpoint(Medium medium) throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1).withDax()) {
      Host host = withSettableClock(machine.host());
      NvLog log = new BuilderImpl(RING, host).capacity(MIB).medium(medium).open();
      NavigableMap<Long, Instant> made = new TreeMap<>();
      for (int i = 0; i < 200; i++) {
        made.put(log.append(new byte[8]), Instant.ofEpochMilli(host.scheduler().wallMillis()));
        machine.sleep(SECOND);
      }
      try (Machine next = machine.powerLoss().boot(Threads.ON_DEMAND, 1)) {
        LogInfo info = next.administration().describe(RING);
        made.forEach(
            (lsn, time) -> {
              assertThat(info.commitTime(lsn)).isBetween(time, time.plusMillis(150));
              assertThat(info.positionAt(time.minusMillis(1))).isEqualTo(lsn);
            });
      }
      assertThat(log.positionAt(Instant.MAX)).isEqualTo(log.endLsn());
      log.checkpoint(made.firstKey(), new byte[NvLog.MAX_CHECKPOINT_STATE]);
      LogInfo thinned = machine.administration().describe(RING);
      made.forEach(
          (lsn, time) -> assertThat(thinned.commitTime(lsn)).isBetween(time, time.plusSeconds(30)));
    }
  }

  @Test
  void aClockThatIsSetBackKeepsTheOrder() throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log = new BuilderImpl(RING, withSettableClock(machine.host())).capacity(MIB).open();
      List<Instant> times = new ArrayList<>();
      for (long jumpHours : new long[] {0, -5, 1, 9, -2}) {
        clockOffsetMillis += Duration.ofHours(jumpHours).toMillis();
        long lsn = log.append(new byte[8]);
        Instant unmarked = log.commitTime(lsn);
        machine.sleep(SECOND);
        times.addAll(List.of(unmarked, log.commitTime(lsn)));
      }
      assertThat(times).isSorted();
      assertThat(Duration.between(times.getFirst(), times.getLast()).toHours()).isEqualTo(5);
    }
  }

  @Test
  void marksThatAreThinnedStayWithinAHundredthOfTheirAge() {
    var random = new SplittableRandom(1);
    List<Mark> all = new ArrayList<>();
    TimeMarks marks = TimeMarks.NONE;
    long lsn = 4096;
    long millis = 0;
    // A year of writing, in ever shorter steps, as thinning has to cope with marks of every age.
    for (long left = Duration.ofDays(365).toMillis(); left > 0; ) {
      long step = Math.max(100, left / 1500);
      left -= step;
      millis += step;
      lsn += 64 * (1 + step * random.nextInt(1000));
      all.add(new Mark(lsn, millis, lsn));
      marks = marks.plus(all.getLast());
      marks = all.size() % 100 == 0 ? marks.within(60 << 10) : marks;
    }
    int moved = 0;
    for (Mark mark : all) {
      long lateMillis = marks.millisOf(mark.lsn() - 1).orElseThrow() - mark.millis();
      assertThat(lateMillis).isBetween(0L, (millis - mark.millis()) / 100);
      moved += lateMillis > 0 ? 1 : 0;
    }
    assertThat(moved).isGreaterThan(all.size() / 4);
  }
}
