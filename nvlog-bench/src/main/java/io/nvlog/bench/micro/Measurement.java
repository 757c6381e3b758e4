package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.support.Table;
import java.util.List;
import java.util.Optional;

/**
 * The result of a job.
 *
 * @param heat the name of the heat that it ran in
 * @param fileSystem the type of file system that the log was on
 */
public record Measurement(String heat, Job job, String fileSystem, Timing timing) {
  /** Explains the columns of {@link #table}. */
  public static final String LEGEND =
      "'nvlog is' gives the rate of the load's first nvlog row as a multiple of this row's."
          + " +/- is two standard errors. Times are in nanoseconds.";

  /** Returns the commits a second, by all threads together. */
  public double perSecond() {
    return timing.perSecond();
  }

  /** Returns the bytes of log a second, or 0 if the contender does not say. */
  public double bytesPerSecond() {
    return perSecond() * timing.logBytes();
  }

  /** Finds the first measurement of this version of nvlog in the same heat. */
  public Optional<Measurement> nvlogAmong(List<Measurement> all) {
    return all.stream().filter(one -> one.heat.equals(heat) && one.job.isCurrent()).findFirst();
  }

  /** Lays out a row for each measurement. */
  public static Table table(List<Measurement> all) {
    var table =
        new Table(
            "load",
            "log",
            "commits/s",
            "+/-",
            "nvlog is",
            "+/-",
            "mean ns",
            "p50",
            "p99",
            "p99.9",
            "longest",
            "log MB/s");
    for (Measurement row : all) {
      Timing timing = row.timing;
      Optional<Measurement> nvlog = row.nvlogAmong(all).filter(other -> !other.equals(row));
      table.row(
          row.job.load().describe(),
          row.job.label(),
          whole(row.perSecond()),
          timing.error(),
          nvlog.map(other -> ratio(other.perSecond(), row.perSecond())).orElse(""),
          nvlog.map(other -> other.timing.errorOver(timing.rates())).orElse(""),
          whole(row.job.load().threads() * 1e9 / row.perSecond()),
          whole((double) timing.p50()),
          whole((double) timing.p99()),
          whole((double) timing.p999()),
          whole((double) timing.longest()),
          timing.logBytes() > 0 ? whole(row.bytesPerSecond() / 1e6) : "");
    }
    return table;
  }
}
