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
    if (sorted.isEmpty()) {
      throw new IllegalStateException("nothing was measured");
    }
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Returns half the distance from the lowest to the highest, as a percentage of the median. */
  public String spread() {
    double median = median();
    double halfRange = (sorted.getLast() - sorted.getFirst()) / 2;
    return String.format(Locale.ROOT, "%.0f%%", median == 0 ? 0 : 100 * halfRange / median);
  }
}
