package io.nvlog.bench.micro;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.contender.Contender;

/**
 * One contender under one load.
 *
 * @param size the bytes in each record
 * @param records how many records one commit has
 * @param policy it matters only to nvlog
 * @param latencyNanos the emulated write latency
 */
public record Job(
    Contender contender, int threads, int size, int records, FlushPolicy policy, int latencyNanos) {
  /** Refuses a load that the contender does not support. */
  public Job {
    contender.requireSupportFor(records, latencyNanos);
  }

  /** Returns single appends, with no added latency. */
  public static Job appends(Contender contender, int threads, int size) {
    return new Job(contender, threads, size, 1, FlushPolicy.ON_COMMIT, 0);
  }

  /** Returns the contender's name, with the policy where it matters. */
  public String label() {
    boolean showPolicy = isNvlog() && (records > 1 || policy != FlushPolicy.ON_COMMIT);
    return showPolicy ? contender.label() + " " + policy : contender.label();
  }

  /** Describes what the contender is asked to do. */
  public String load() {
    return "%d %s, %s%d B%s"
        .formatted(
            threads,
            threads == 1 ? "thread" : "threads",
            records == 1 ? "" : records + " x ",
            size,
            latencyNanos == 0 ? "" : ", +" + latencyNanos + " ns");
  }

  /** Tells whether the contender is nvlog, on any medium. */
  public boolean isNvlog() {
    return contender.kind() == Contender.Kind.NVLOG;
  }
}
