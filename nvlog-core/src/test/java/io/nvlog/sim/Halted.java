package io.nvlog.sim;

/** Unwinds a thread of a machine that has been halted. */
public final class Halted extends RuntimeException {
  private static final long serialVersionUID = 1;

  Halted() {
    super("the simulated machine has halted", null, false, false);
  }
}
