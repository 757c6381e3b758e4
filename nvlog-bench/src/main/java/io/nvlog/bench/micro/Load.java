package io.nvlog.bench.micro;

import io.nvlog.bench.support.BenchException;
import java.util.Locale;

/**
 * What a log is asked to do.
 *
 * @param virtual whether the writers are virtual threads
 * @param records how many records one commit has
 * @param size the bytes in each record
 * @param latencyNanos the emulated write latency
 */
public record Load(int threads, boolean virtual, int records, int size, int latencyNanos) {
  /** Refuses more threads than can be started together. */
  public Load {
    if (threads > Crew.MOST_THREADS) {
      throw new BenchException(
          "--threads must be at most %d, and is %d".formatted(Crew.MOST_THREADS, threads));
    }
  }

  /** Returns single appends from platform threads, with no added latency. */
  public static Load appends(int threads, int size) {
    return new Load(threads, false, 1, size, 0);
  }

  /** Describes it in terms that are separated by a comma and a space. */
  public String describe() {
    return String.format(
        Locale.ROOT,
        "%,d %s%s, %s%d B%s",
        threads,
        virtual ? "virtual " : "",
        threads == 1 ? "thread" : "threads",
        records == 1 ? "" : records + " x ",
        size,
        latencyNanos == 0 ? "" : ", +" + latencyNanos + " ns");
  }
}
