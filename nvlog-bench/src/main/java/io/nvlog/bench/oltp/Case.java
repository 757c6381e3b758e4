package io.nvlog.bench.oltp;

/**
 * One load that every configuration is put under.
 *
 * @param readPercent how many of 100 transactions only read; only TATP lets it vary
 */
public record Case(Benchmark benchmark, int clients, int readPercent) {
  /** Checks the counts. */
  public Case {
    if (clients < 1) {
      throw new IllegalArgumentException(clients + " clients: there must be at least 1");
    }
    if (readPercent < 0 || readPercent > 100) {
      throw new IllegalArgumentException(readPercent + "% reads: it must be from 0 to 100");
    }
  }

  /** Takes the benchmark's standard mix. */
  public Case(Benchmark benchmark, int clients) {
    this(benchmark, clients, benchmark.readPercent());
  }
}
