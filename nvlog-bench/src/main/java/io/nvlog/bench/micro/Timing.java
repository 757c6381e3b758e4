package io.nvlog.bench.micro;

import io.nvlog.bench.support.Samples;
import java.util.List;

/**
 * How fast an operation was. The percentiles are in nanoseconds, and include one reading of the
 * clock.
 *
 * @param rates the operations a second, by all threads together, of each iteration
 * @param timed how many operations the percentiles come from
 */
public record Timing(List<Double> rates, long timed, long p50, long p99, long p999) {
  /** Returns the median rate. */
  public double perSecond() {
    return samples().median();
  }

  /** Returns half the range of the rates, as a percentage. */
  public String spread() {
    return samples().spread();
  }

  private Samples samples() {
    var samples = new Samples();
    rates.forEach(samples::add);
    return samples;
  }
}
