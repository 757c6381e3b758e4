package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.decimal;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Something that nvlog must show, judged within one run of one part.
 *
 * @param unit what follows a number
 * @param points finds the values that must each be within the limit
 */
record Goal(
    String claim,
    Part part,
    Bound bound,
    double limit,
    String unit,
    Function<Figures, List<Point>> points) {
  enum Bound {
    AT_LEAST,
    AT_MOST
  }

  /** One value, which is NaN if a contender that it needs was not measured. */
  record Point(String where, double value) {}

  String target() {
    String number = decimal(limit).replaceFirst("\\.?0+$", "");
    return (bound == Bound.AT_LEAST ? "at least " : limit == 0 ? "" : "at most ") + number + unit;
  }

  String measured(Figures figures) {
    return points.apply(figures).stream()
        .filter(point -> !Double.isNaN(point.value()))
        .map(point -> (decimal(point.value()) + unit + " " + point.where()).strip())
        .collect(Collectors.joining("; "));
  }

  /** A goal fails on one bad value, and holds only if every value was measured and is good. */
  String verdict(Figures figures) {
    List<Double> values = points.apply(figures).stream().map(Point::value).toList();
    if (values.stream().anyMatch(v -> bound == Bound.AT_LEAST ? v < limit : v > limit)) {
      return "**no**";
    }
    return values.isEmpty() || values.contains(Double.NaN) ? "not measured" : "yes";
  }
}
