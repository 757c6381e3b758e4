package io.nvlog.crash;

import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import java.util.List;

/**
 * A history and a seed, which together fix the setup, the workload, the interleaving and every
 * crash.
 *
 * @param history the name of a {@link SmallHistory}, or {@link #LONG}
 * @param seed for a small history, consecutive seeds go through every setup
 */
record Trial(String history, long seed) {
  static final String LONG = "LONG";

  private static final List<Setup> SETUPS = Setup.all();

  Setup setup() {
    return history.equals(LONG)
        ? LongHistory.setup(seed)
        : SmallHistory.valueOf(history).adapt(SETUPS.get(Math.floorMod(seed, SETUPS.size())));
  }

  /** Returns how many crash images it checked. A failure says how to replay it. */
  long run() {
    Explorer explorer = new Explorer(seed);
    try {
      Machine.reproducibly(() -> explore(explorer));
    } catch (RuntimeException | AssertionError e) {
      String replay =
          "mvn -Pquick test -pl nvlog-core -Dtest=Replay -Dnvlog.history=%s -Dnvlog.seed=%d"
              .formatted(history, seed);
      throw new AssertionError(e.getMessage() + "\n  with " + setup() + "\n  replay: " + replay, e);
    }
    return explorer.images();
  }

  private void explore(Explorer explorer) throws IOException {
    Run run = new Run(setup(), Threads.SEEDED, seed);
    try {
      if (history.equals(LONG)) {
        LongHistory.explore(run, explorer);
      } else {
        SmallHistory.valueOf(history).explore(run, explorer::crashEveryWay);
      }
    } finally {
      run.close(); // what halted the machine explains more than what the halt made this thread
      // throw
    }
  }
}
