package io.nvlog.bench.oltp;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a {@link Comparison} runs.
 *
 * @param scale 1 is the smallest database that each specification allows, with a branch or a
 *     warehouse for each client
 * @param syncDelay how much slower than the disk each sync is to be
 */
public record Plan(
    List<Case> cases,
    List<Configuration> configurations,
    double scale,
    Pace pace,
    Duration syncDelay) {
  private static final double SMALLEST_SCALE = 0.001;
  private static final double LARGEST_SCALE = 100;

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
    if (syncDelay.isPositive() && !Configuration.SAME_DISK.containsAll(configurations)) {
      throw new IllegalArgumentException(
          "a slower sync is for stock-disk, nvlog-disk and nvlog-disk-early: it would slow the"
              + " NVRAM mount too");
    }
  }

  /** Returns the plan behind the published figures. */
  public static Plan full() {
    return new Plan(
        standardCases(100, 80, 60, 40, 20, 0),
        Configuration.STANDARD,
        1,
        new Pace(Duration.ofSeconds(10), 12, Duration.ofMillis(250)),
        Duration.ZERO);
  }

  /** Returns a plan with small databases and too little warm-up, for a first look. */
  public static Plan quick() {
    return new Plan(
        standardCases(100, 80, 0),
        Configuration.STANDARD,
        0.05,
        new Pace(Duration.ofSeconds(2), 3, Duration.ofMillis(80)),
        Duration.ZERO);
  }

  /** Returns a benchmark's cases, also for those that only run when they are named. */
  List<Case> casesOf(Benchmark benchmark) {
    return switch (benchmark) {
      case HOT_ROW -> Stream.of(1, 8, 32).map(clients -> new Case(benchmark, clients)).toList();
      case IMPORT, RESTART -> List.of(new Case(benchmark, 1));
      default -> cases.stream().filter(load -> load.benchmark() == benchmark).toList();
    };
  }

  /** The full sweep of TATP's reads is that of Fang et al. */
  private static List<Case> standardCases(int... tatpReadPercents) {
    var cases = new ArrayList<Case>();
    for (Benchmark benchmark : List.of(Benchmark.SINGLE_ROW, Benchmark.TPC_B)) {
      cases.add(new Case(benchmark, 1));
      cases.add(new Case(benchmark, 2));
    }
    for (int readPercent : tatpReadPercents) {
      cases.add(new Case(Benchmark.TATP, 1, readPercent));
    }
    cases.add(new Case(Benchmark.TPC_C, 1));
    return cases;
  }
}
