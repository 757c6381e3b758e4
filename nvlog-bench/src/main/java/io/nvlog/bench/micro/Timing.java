package io.nvlog.bench.micro;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * What a commit cost. The percentiles and the longest time are of the commits that were timed. They
 * are in nanoseconds, and include one reading of the clock.
 *
 * @param rates the commits a second, by all threads together, in each turn
 * @param logBytes the bytes of log for a commit, or 0 if the contender does not say
 * @param writerHeap the bytes of heap that platform threads allocate as they commit, for a commit
 * @param otherHeap the bytes of heap that all other threads allocate, for a commit
 */
public record Timing(
    List<Double> rates,
    long p50,
    long p99,
    long p999,
    long longest,
    double logBytes,
    double writerHeap,
    double otherHeap) {
  /** Returns the mean rate. A median would hide a stall that hits only some turns. */
  public double perSecond() {
    return rates.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  /** Returns two standard errors of the rate, as a percentage. */
  public String error() {
    return errorOver(Collections.nCopies(rates.size(), 1.0));
  }

  /**
   * Returns two standard errors of the ratio to another's rates, as a percentage. Turns are taken
   * in pairs, so a drift of the machine that hit both alike is no error.
   */
  public String errorOver(List<Double> others) {
    int turns = rates.size();
    double mean = perSecond();
    double otherMean = others.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    if (turns < 2 || mean == 0 || otherMean == 0) {
      return "";
    }
    double squares = 0;
    for (int i = 0; i < turns; i++) {
      squares += Math.pow(rates.get(i) / mean - others.get(i) / otherMean, 2);
    }
    return String.format(Locale.ROOT, "%.0f%%", 200 * Math.sqrt(squares / (turns - 1) / turns));
  }
}
