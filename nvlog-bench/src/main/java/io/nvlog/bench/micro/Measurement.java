package io.nvlog.bench.micro;

import io.nvlog.bench.support.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** What the {@link Runner}s of one job have answered, added up. */
public final class Measurement {
  private final Job job;
  private final String load;
  private final List<Turn> turns = new ArrayList<>();
  private final Histogram nanos = new Histogram(3);
  private double logBytes;

  Measurement(Heat heat, Job job) {
    this.job = job;
    this.load = heat.name();
  }

  void add(Turn turn) {
    turns.add(turn);
  }

  void add(Runner.Finish finish) {
    logBytes = finish.logBytes();
    nanos.add(finish.histogram());
  }

  /** Returns what was measured. */
  public Job job() {
    return job;
  }

  /** Returns the bytes of heap for a commit that platform threads allocate as they commit. */
  public double writerHeap() {
    return perCommit(Turn::writerHeap);
  }

  /** Returns the bytes of heap for a commit that all other threads allocate. */
  public double otherHeap() {
    return perCommit(Turn::otherHeap);
  }

  Series series() {
    List<Double> rates = turns.stream().map(Turn::perSecond).toList();
    return new Series(load, job.label(), job.role(), rates, nanosAt(99), nanosAt(99.9));
  }

  /** Returns the bytes of log for a commit, or 0 if the contender does not say. */
  double logBytes() {
    return logBytes;
  }

  double megabytesPerSecond() {
    return series().perSecond() * logBytes / 1e6;
  }

  /** This is of the commits that were timed, and includes one reading of the clock. */
  double nanosAt(double percentile) {
    return (double) nanos.getValueAtPercentile(percentile);
  }

  private double perCommit(ToLongFunction<Turn> bytes) {
    long commits = turns.stream().mapToLong(Turn::commits).sum();
    return (double) turns.stream().mapToLong(bytes).sum() / (double) commits;
  }
}
