package io.nvlog.bench.oltp;

import java.util.List;
import java.util.function.ToDoubleFunction;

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

  /** Joins the rounds of one case's starts, adds their counts, and takes the mean of the rest. */
  static Result pooled(List<Result> starts) {
    Result first = starts.getFirst();
    return new Result(
        first.benchmark,
        first.clients,
        first.readPercent,
        first.configuration,
        mean(starts, Result::transactionsPerSecond),
        starts.stream().flatMap(start -> start.rounds.stream()).toList(),
        mean(starts, Result::p50Micros),
        mean(starts, Result::p99Micros),
        mean(starts, Result::p999Micros),
        mean(starts, Result::loggingShare),
        mean(starts, Result::compilingShare),
        starts.stream().mapToLong(Result::deadlocks).sum(),
        starts.stream().mapToLong(Result::lockTimeouts).sum(),
        first.footprint,
        first.dollars);
  }

  /** Returns the case that was run. */
  public Case asCase() {
    return new Case(benchmark, clients, readPercent);
  }

  /**
   * Returns two standard errors of this throughput's ratio to another's in the same case, as a part
   * of that ratio. Rounds are paired, so drift that both met cancels. It is NaN after one round,
   * and leaves out how much one start of a JVM differs from the next.
   */
  public double ratioError(Result base) {
    double mean = mean(rounds, Double::doubleValue);
    double baseMean = mean(base.rounds, Double::doubleValue);
    double squares = 0;
    for (int i = 0; i < rounds.size(); i++) {
      squares += Math.pow(rounds.get(i) / mean - base.rounds.get(i) / baseMean, 2);
    }
    return 2 * Math.sqrt(squares / (rounds.size() - 1) / rounds.size());
  }

  /** Returns Huang's measure of cost-effectiveness. */
  public double transactionsPerSecondPerDollar() {
    return transactionsPerSecond / dollars;
  }

  private static <T> double mean(List<T> values, ToDoubleFunction<T> figure) {
    return values.stream().mapToDouble(figure).average().orElseThrow();
  }
}
