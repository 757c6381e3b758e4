package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Target;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Takes one thread round the ring before JMH's warm-up. That faults in every page, and lets the JIT
 * compiler work before it has to share the cores with all the writers.
 */
final class Priming {
  /** A log that syncs a disk would take minutes to get round. */
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

  private static final int LONGEST_ITERATIONS = 3;

  private Priming() {}

  static void run(Target.Writer writer, long appendsInALap, BenchmarkParams run)
      throws IOException {
    long iterationNanos = run.getMeasurement().getTime().convertTo(TimeUnit.NANOSECONDS);
    long nanos = Math.min(LONGEST_NANOS, LONGEST_ITERATIONS * iterationNanos);
    long start = System.nanoTime();
    for (long i = 0; i < appendsInALap && System.nanoTime() - start < nanos; i++) {
      writer.append();
    }
  }
}
