package io.nvlog.crash;

import static java.util.Objects.requireNonNull;

import org.junit.jupiter.api.Test;

/**
 * Runs one trial again, by the command that its failure printed. Only {@code -Dtest} selects it.
 */
class Replay {
  @Test
  void trialKeepsEveryPromise() {
    String history = requireNonNull(System.getProperty("nvlog.history"), "set nvlog.history");
    Trial trial = new Trial(history, Long.getLong("nvlog.seed", 0));
    System.out.println(trial + " with " + trial.setup() + ": " + trial.run() + " crash images");
  }
}
