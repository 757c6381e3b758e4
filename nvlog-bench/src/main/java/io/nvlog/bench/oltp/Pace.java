package io.nvlog.bench.oltp;

import java.time.Duration;

/**
 * How long a race takes.
 *
 * @param warmUp how long each JVM runs a workload before any of it is measured
 * @param rounds how many measured turns each configuration gets in each case
 * @param turn the length of one
 * @param starts how often all of that is done, each time in new JVMs and in another order
 */
public record Pace(Duration warmUp, int rounds, Duration turn, int starts) {
  /** Checks that something will be measured. */
  public Pace {
    if (warmUp.isNegative() || rounds < 1 || starts < 1 || !turn.isPositive()) {
      throw new IllegalArgumentException(
          "nothing can be measured in %d rounds of %s after %s".formatted(rounds, turn, warmUp));
    }
  }

  /** Starts each JVM once. */
  public Pace(Duration warmUp, int rounds, Duration turn) {
    this(warmUp, rounds, turn, 1);
  }
}
