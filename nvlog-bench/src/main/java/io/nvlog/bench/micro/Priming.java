package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Target;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * Takes one thread round the ring before JMH's warm-up. That faults in every page, and lets the JIT
 * compiler work before it has to share the cores with all the writers.
 */
final class Priming {
  /** A log that syncs a disk would take minutes to get round. */
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(800);

  private Priming() {}

  static void run(Target.Writer writer, int bytesPerAppend) throws IOException {
    long start = System.nanoTime();
    for (long written = 0;
        written < Target.RING_BYTES && System.nanoTime() - start < LONGEST_NANOS;
        written += bytesPerAppend) {
      writer.append();
    }
  }
}
