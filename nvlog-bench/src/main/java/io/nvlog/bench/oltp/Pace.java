package io.nvlog.bench.oltp;

import java.time.Duration;

/**
 * How long a race takes.
 *
 * @param warmUp how long each JVM runs a workload before any of it is measured
 * @param rounds how many measured turns each configuration gets in each case
 * @param turn the length of one
 */
public record Pace(Duration warmUp, int rounds, Duration turn) {
  /** Checks that something will be measured. */
  public Pace {
    if (warmUp.isNegative() || rounds < 1 || !turn.isPositive()) {
      throw new IllegalArgumentException(
          "nothing can be measured in %d rounds of %s after %s".formatted(rounds, turn, warmUp));
    }
  }
}
