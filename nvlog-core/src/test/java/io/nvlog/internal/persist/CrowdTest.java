package io.nvlog.internal.persist;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.internal.medium.Scheduler;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

/** A crowd on one CPU, with a clock that only a yield moves. */
class CrowdTest {
  private static final long QUICK_NANOS = 50_000;
  private static final long SLOW_NANOS = 4_000_000;

  private long now;
  private long yieldNanos;
  private final Crowd crowd = new Crowd(scheduler());

  @Test
  void fewThreadsSleepAtOnce() {
    for (int i = 0; i < 4; i++) {
      assertThat(crowd.join()).isZero();
    }
    assertThat(crowd.join()).isPositive();
    crowd.leave();
    crowd.leave();
    assertThat(crowd.join()).isZero();
  }

  @Test
  void anOccasionalPauseOfTheMachineDoesNotEndTheYielding() {
    for (int round = 0; round < 1000; round++) {
      assertThat(yieldsInRound(round % 50 < 2 ? SLOW_NANOS : QUICK_NANOS)).isTrue();
    }
  }

  @Test
  void besideBusyThreadsItSleepsAndTriesAgainLater() {
    int yielding = 0;
    for (int round = 0; round < 5000; round++) {
      yielding += yieldsInRound(SLOW_NANOS) ? 1 : 0;
    }
    assertThat(yielding).isBetween(5, 10);
    for (int round = 0; round < 1100; round++) {
      yieldsInRound(QUICK_NANOS);
    }
    assertThat(yieldsInRound(QUICK_NANOS)).isTrue();
  }

  /** Has 16 threads wait for one sync, and tells whether any yielded. */
  private boolean yieldsInRound(long nanos) {
    yieldNanos = nanos;
    boolean any = false;
    for (int i = 0; i < 16; i++) {
      if (crowd.join() > 0) {
        any = true;
        assertThat(crowd.giveWay()).isEqualTo(nanos == QUICK_NANOS);
      }
    }
    crowd.endRound();
    for (int i = 0; i < 16; i++) {
      crowd.leave();
    }
    return any;
  }

  private Scheduler scheduler() {
    return (Scheduler)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Scheduler.class},
            (_, method, _) ->
                switch (method.getName()) {
                  case "cpus" -> 1;
                  case "nanoTime" -> now;
                  case "giveWay" -> now += yieldNanos;
                  default -> throw new UnsupportedOperationException(method.getName());
                });
  }
}
