package io.nvlog.bench.oltp;

import java.util.List;

/**
 * How one configuration did in one case.
 *
 * @param readPercent how many of 100 transactions only read
 * @param transactionsPerSecond over all the measured turns together
 * @param rounds the transactions a second in each round, in order
 * @param p50Micros the median latency of a transaction, with its retries
 * @param loggingShare the part of the clients' time, from 0 to 1, spent in the log or waiting for
 *     it
 * @param compilingShare the JIT compilers' time as a part of the measured time; near 0 when warm
 * @param deadlocks how often a measured transaction was a deadlock's victim, and was run again
 * @param lockTimeouts how often one gave up waiting for a lock, and was run again
 * @param dollars the price of the footprint
 */
public record Result(
    Benchmark benchmark,
    int clients,
    int readPercent,
    Configuration configuration,
    double transactionsPerSecond,
    List<Double> rounds,
    double p50Micros,
    double p99Micros,
    double p999Micros,
    double loggingShare,
    double compilingShare,
    long deadlocks,
    long lockTimeouts,
    Footprint footprint,
    double dollars) {

  /** Copies the list. */
  public Result {
    rounds = List.copyOf(rounds);
  }

  /** Returns the case that was run. */
  public Case asCase() {
    return new Case(benchmark, clients, readPercent);
  }

  /** Returns Huang's measure of cost-effectiveness. */
  public double transactionsPerSecondPerDollar() {
    return transactionsPerSecond / dollars;
  }
}
