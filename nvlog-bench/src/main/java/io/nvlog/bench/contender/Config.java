package io.nvlog.bench.contender;

import java.nio.file.Path;

/**
 * How a contender is set up.
 *
 * @param path a file or folder that does not exist yet
 * @param ringBytes how much log to keep before its space is reused
 * @param dax whether the path is on real persistent memory
 * @param threads how many threads will write, so that a peer can be tuned for it
 * @param records how many records one commit has
 * @param style how nvlog commits
 * @param latencyNanos the emulated write latency, which is added to every fence or sync
 */
public record Config(
    Path path,
    long ringBytes,
    boolean dax,
    int threads,
    int records,
    Style style,
    int latencyNanos) {
  /** Waits out the emulated write latency as nvlog does, without giving up the core. */
  void emulateLatency() {
    if (latencyNanos > 0) {
      long start = System.nanoTime();
      while (System.nanoTime() - start < latencyNanos) {
        Thread.onSpinWait();
      }
    }
  }
}
