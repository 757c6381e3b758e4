package io.nvlog.bench.support;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Repeated measurements of one quantity. */
public final class Samples {
  private final List<Double> sorted = new ArrayList<>();

  /** Returns the median of one quantity of some measurements. */
  public static <T> double median(List<T> all, ToDoubleFunction<T> quantity) {
    var samples = new Samples();
    all.forEach(one -> samples.add(quantity.applyAsDouble(one)));
    return samples.median();
  }

  /** Adds a measurement. */
  public void add(double value) {
    sorted.add(value);
    Collections.sort(sorted);
  }

  /** Adds a count, or a time in nanoseconds. */
  public void add(long value) {
    add((double) value);
  }

  /** Returns the median, which one disturbed measurement does not move. */
  public double median() {
    return quantile(0.5);
  }

  /** Returns the value that has this share of the others below it, between its two neighbours. */
  public double quantile(double share) {
    if (sorted.isEmpty()) {
      throw new IllegalStateException("nothing was measured");
    }
    double place = share * (sorted.size() - 1);
    double below = sorted.get((int) place);
    return below + (place % 1) * (sorted.get((int) Math.ceil(place)) - below);
  }
}
