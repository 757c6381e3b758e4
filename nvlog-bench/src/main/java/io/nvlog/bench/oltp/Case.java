package io.nvlog.bench.oltp;

/**
 * One load that every configuration is put under.
 *
 * @param readPercent how many of 100 transactions only read; only TATP lets it vary
 */
public record Case(Benchmark benchmark, int clients, int readPercent) {
  private static final int MOST_CLIENTS = 200;

  /** Checks the counts. */
  public Case {
    if (clients < 1 || clients > MOST_CLIENTS) {
      throw new IllegalArgumentException(
          clients + " clients: there must be from 1 to " + MOST_CLIENTS);
    }
    if (benchmark == Benchmark.IMPORT && clients != 1) {
      throw new IllegalArgumentException("an import locks its table, so it has one client");
    }
    if (benchmark == Benchmark.RESTART && clients != 1) {
      throw new IllegalArgumentException("a restart ends every connection, so it has one client");
    }
    if (readPercent < 0 || readPercent > 100) {
      throw new IllegalArgumentException(readPercent + "% reads: it must be from 0 to 100");
    }
    if (benchmark != Benchmark.TATP && readPercent != benchmark.readPercent()) {
      throw new IllegalArgumentException("the mix of " + benchmark.label() + " is fixed");
    }
  }

  /** Takes the benchmark's standard mix. */
  public Case(Benchmark benchmark, int clients) {
    this(benchmark, clients, benchmark.readPercent());
  }
}
