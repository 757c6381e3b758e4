package io.nvlog.bench.oltp;

import java.time.Duration;
import java.util.List;

/**
 * What a {@link Comparison} runs.
 *
 * @param scale 1 is the smallest database that each specification allows, with a branch or a
 *     warehouse for each client
 */
public record Plan(List<Case> cases, List<Configuration> configurations, double scale, Pace pace) {
  private static final double SMALLEST_SCALE = 0.001;
  private static final double LARGEST_SCALE = 1000;

  /** Checks the plan, and drops repeats. */
  public Plan {
    cases = cases.stream().distinct().toList();
    configurations = configurations.stream().distinct().toList();
    if (cases.isEmpty() || configurations.isEmpty()) {
      throw new IllegalArgumentException("a plan needs a workload and a configuration");
    }
    if (!(scale >= SMALLEST_SCALE && scale <= LARGEST_SCALE)) {
      throw new IllegalArgumentException(
          "a scale of %s: it must be from %s to %s"
              .formatted(scale, SMALLEST_SCALE, LARGEST_SCALE));
    }
  }

  /** Returns the plan behind the published figures. */
  public static Plan full() {
    return new Plan(
        standardCases(),
        Configuration.STANDARD,
        1,
        new Pace(Duration.ofSeconds(10), 6, Duration.ofMillis(500)));
  }

  /** Returns a plan with small databases and too little warm-up, for a first look. */
  public static Plan quick() {
    return new Plan(
        standardCases(),
        Configuration.STANDARD,
        0.05,
        new Pace(Duration.ofSeconds(2), 2, Duration.ofMillis(100)));
  }

  private static List<Case> standardCases() {
    return List.of(
        new Case(Benchmark.SINGLE_ROW, 1),
        new Case(Benchmark.SINGLE_ROW, 2),
        new Case(Benchmark.TPC_B, 1),
        new Case(Benchmark.TPC_B, 2));
  }
}
