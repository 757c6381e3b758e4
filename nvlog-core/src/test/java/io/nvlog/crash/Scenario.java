package io.nvlog.crash;

import io.nvlog.sim.Hook;
import java.util.function.BooleanSupplier;

/** Something that is played on the simulated machine, and crashed as it goes. */
interface Scenario {
  /**
   * Plays it, and throws an {@link AssertionError} if a promise breaks.
   *
   * @param defect sees each step, and may drop it
   * @param takesImages whether a crash at this moment is to be checked
   * @return how many crash images it checked
   */
  long run(Hook defect, BooleanSupplier takesImages);
}
