package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.support.Table;
import java.util.List;
import java.util.Optional;

/**
 * The result of a job.
 *
 * @param fileSystem the type of file system that the log was on
 */
public record Measurement(Job job, String fileSystem, Timing timing) {
  /** Returns the commits a second, by all threads together. */
  public double perSecond() {
    return timing.perSecond();
  }

  /** Returns the mean time of a commit, which includes any wait for a core. */
  public double meanNanos() {
    return job.threads() * 1e9 / perSecond();
  }

  /** Finds nvlog with its default policy, under the same load and in the same place. */
  public Optional<Measurement> nvlogAmong(List<Measurement> all) {
    return all.stream()
        .filter(other -> other.job.isNvlog() && other.job.policy() == FlushPolicy.ON_COMMIT)
        .filter(other -> other.job.load().equals(job.load()) && other.fileSystem.equals(fileSystem))
        .findFirst();
  }

  /** Lays out a row for each measurement. */
  public static Table table(List<Measurement> all) {
    var table =
        new Table("load", "log", "commits/s", "+/-", "nvlog is", "mean ns", "p50", "p99", "p99.9");
    for (Measurement row : all) {
      table.row(
          row.job.load(),
          row.job.label(),
          whole(row.perSecond()),
          row.timing.spread(),
          row.nvlogAmong(all)
              .filter(nvlog -> !nvlog.equals(row))
              .map(nvlog -> ratio(nvlog.perSecond(), row.perSecond()))
              .orElse(""),
          whole(row.meanNanos()),
          whole((double) row.timing.p50()),
          whole((double) row.timing.p99()),
          whole((double) row.timing.p999()));
    }
    return table;
  }
}
