package io.nvlog.bench.oltp;

import java.io.Serializable;
import org.HdrHistogram.Histogram;

/**
 * What one stretch of running gave.
 *
 * @param latencyNanos one value for each transaction, with its retries
 * @param compilingMillis how long the JIT compilers worked meanwhile
 */
public record Turn(
    Histogram latencyNanos, long nanos, long compilingMillis, long deadlocks, long lockTimeouts)
    implements Serializable {

  static Histogram newHistogram() {
    return new Histogram(2);
  }

  Turn plus(Turn other) {
    Histogram both = newHistogram();
    both.add(latencyNanos);
    both.add(other.latencyNanos);
    return new Turn(
        both,
        nanos + other.nanos,
        compilingMillis + other.compilingMillis,
        deadlocks + other.deadlocks,
        lockTimeouts + other.lockTimeouts);
  }

  /** Returns the throughput. */
  public double perSecond() {
    return (double) latencyNanos.getTotalCount() * 1e9 / (double) nanos;
  }

  /** Returns the latency at a percentile, from 0 to 100. */
  public double micros(double percentile) {
    return (double) latencyNanos.getValueAtPercentile(percentile) / 1e3;
  }
}
