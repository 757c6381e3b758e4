package io.nvlog.internal.persist;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.sim.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded schedules, in which some waiters still yield and others sleep when a sync ends. */
class WaitersTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 9, 10, 11, 19, 40, 101})
  void everyWaiterReturnsOnceItsLsnIsReachedAndNoSooner(int count) {
    for (int seed = 0; seed < 4; seed++) {
      try (Machine machine = Machine.create(Machine.Threads.SEEDED, seed)) {
        release(machine, count, new SplittableRandom(seed));
      }
    }
  }

  private static void release(Machine machine, int count, SplittableRandom random) {
    Waiters waiters = new Waiters(machine.host().scheduler());
    List<Integer> returned = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int lsn = i;
      machine.start(
          () -> {
            waiters.awaitRelease(waiters.push(lsn));
            returned.add(lsn);
          });
    }
    machine.await(() -> waiters.arrivals() == count);
    if (random.nextBoolean()) {
      machine.sleep(1_000_000_000); // long enough for all to fall asleep
    }
    for (int released = 0; released < count; ) {
      int more = random.nextInt(3) == 0 ? count - released : 1 + random.nextInt(count - released);
      released += more;
      assertThat(waiters.releaseUpTo(released - 1)).isEqualTo(more);
      machine.sleep(1_000_000_000);
      assertThat(returned)
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, released).boxed().toList());
    }
    assertThat(waiters.isEmpty()).isTrue();
  }
}
