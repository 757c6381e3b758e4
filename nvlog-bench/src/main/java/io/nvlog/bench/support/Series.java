package io.nvlog.bench.support;

import java.util.List;
import java.util.Locale;

/**
 * The rate of one log under one load, turn by turn. All series of a load took the same turns.
 *
 * @param load terms that are separated by a comma and a space, such as "8 threads, 256 B"
 * @param turns the commits a second in each turn, by all threads together
 * @param p99 the 99th percentile of a commit's time, in nanoseconds
 * @param p999 the 99.9th
 */
public record Series(
    String load, String log, Role role, List<Double> turns, double p99, double p999) {

  /** Why a log is in a comparison. Tables have their rows in this order. */
  public enum Role {
    /** This version of nvlog. */
    NVLOG,
    /** Another version of nvlog. */
    RELEASE,
    /** Someone else's product. */
    PEER,
    /** A design's write path, written here, with no checkpoint and no recovery. */
    SCHEME,
    /** The bare cost of the medium. It is no log. */
    FLOOR
  }

  /** The median of some ratios, and the range that holds the middle half of them. */
  public record Ratio(double median, double low, double high) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%.2fx (%.2f-%.2f)", median, low, high);
    }
  }

  /** Returns the mean rate. A median would hide a stall that hits only some turns. */
  public double perSecond() {
    return turns.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  /**
   * Divides each turn's rate by the other's in the same turn. So neither a drift of the machine nor
   * a few disturbed turns move the median.
   */
  public Ratio over(Series other) {
    var ratios = new Samples();
    for (int turn = 0; turn < turns.size(); turn++) {
      ratios.add(turns.get(turn) / other.turns.get(turn));
    }
    return new Ratio(ratios.median(), ratios.quantile(0.25), ratios.quantile(0.75));
  }
}
