package io.nvlog.bench.micro;

import io.nvlog.bench.support.BenchException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that makes emulated persistent memory slower. */
final class LatencyOption {
  private static final int LONGEST_NANOS = 1_000_000;

  @Option(
      names = "--latency-ns",
      split = ",",
      paramLabel = "N",
      description = "Emulated write latencies, added to each fence. Default: ${DEFAULT-VALUE}.")
  private List<Integer> nanos = new ArrayList<>(List.of(0));

  List<Integer> nanos() {
    for (int latency : nanos) {
      if (latency < 0 || latency > LONGEST_NANOS) {
        throw new BenchException(
            "--latency-ns must be from 0 to %d, and is %d".formatted(LONGEST_NANOS, latency));
      }
    }
    return nanos;
  }
}
