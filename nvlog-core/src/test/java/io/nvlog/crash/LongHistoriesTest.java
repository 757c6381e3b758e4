package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.sim.Hook.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Sampled crashes of random histories. {@link Soak} runs many more. */
class LongHistoriesTest {
  @Test
  void sampledCrashesKeepEveryPromise() {
    long images = LongStream.range(0, 30).map(seed -> new Trial(Trial.LONG, seed).run()).sum();
    System.out.println("Long histories: " + images + " crash images");
    assertTrue(images >= 5_000, "only " + images + " crash images");
  }

  @Test
  void seedReplaysEveryStep() {
    for (long seed = 0; seed < 4; seed++) {
      assertEquals(steps(seed), steps(seed));
    }
  }

  private static List<Object> steps(long seed) {
    List<Object> steps = new ArrayList<>();
    new Trial(Trial.LONG, seed)
        .run(
            step -> {
              steps.add(step);
              return Outcome.PROCEED;
            },
            () -> false);
    return steps;
  }
}
