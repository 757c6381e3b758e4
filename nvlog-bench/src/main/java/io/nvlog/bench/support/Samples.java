package io.nvlog.bench.support;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one quantity. */
public final class Samples {
  private final List<Double> sorted = new ArrayList<>();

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

  /** Returns half the distance from the lowest to the highest, as a percentage of the median. */
  public String spread() {
    double median = median();
    double halfRange = (sorted.getLast() - sorted.getFirst()) / 2;
    return String.format(Locale.ROOT, "%.0f%%", median == 0 ? 0 : 100 * halfRange / median);
  }
}
