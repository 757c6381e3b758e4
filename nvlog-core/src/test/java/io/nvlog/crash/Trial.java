package io.nvlog.crash;

import io.nvlog.sim.Hook;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A history and a seed, which together fix the setup, the workload, the interleaving and every
 * crash.
 *
 * @param history the name of a {@link SmallHistory}, or {@link #LONG}
 * @param seed for a small history, consecutive seeds go through every setup
 */
record Trial(String history, long seed) implements Scenario {
  static final String LONG = "LONG";

  private static final List<Setup> SETUPS = Setup.all();

  Setup setup() {
    return history.equals(LONG)
        ? LongHistory.setup(seed)
        : SmallHistory.valueOf(history).adapt(SETUPS.get(Math.floorMod(seed, SETUPS.size())));
  }

  /** Returns how many crash images it checked. A failure says how to replay it. */
  long run() {
    return run(_ -> Outcome.PROCEED, () -> true);
  }

  @Override
  public long run(Hook defect, BooleanSupplier takesImages) {
    Explorer explorer = new Explorer(seed, takesImages);
    try {
      Machine.reproducibly(() -> explore(explorer, defect));
    } catch (RuntimeException | AssertionError e) {
      String replay =
          "mvn -Pquick test -pl nvlog-core -Dtest=Replay -Dnvlog.history=%s -Dnvlog.seed=%d"
              .formatted(history, seed);
      throw new AssertionError(e.getMessage() + "\n  with " + setup() + "\n  replay: " + replay, e);
    }
    return explorer.images();
  }

  private void explore(Explorer explorer, Hook defect) throws IOException {
    Run run = new Run(setup(), Threads.SEEDED, seed);
    try {
      if (history.equals(LONG)) {
        run.defect = defect;
        LongHistory.explore(run, explorer);
      } else {
        SmallHistory.valueOf(history).explore(run, explorer::crashEveryWay, defect);
      }
    } finally {
      run.close(); // what halted the machine explains more than what the halt made this thread
      // throw
    }
  }
}
