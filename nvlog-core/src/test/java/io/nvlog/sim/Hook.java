package io.nvlog.sim;

/**
 * Sees each step before it happens, on the thread that takes it. It may take crash images, recover
 * them, or stall its thread. Whatever it throws halts the machine, and comes out of {@link
 * Machine#close}.
 */
@FunctionalInterface
public interface Hook {
  /** Decides what becomes of a step. */
  Outcome before(Step step) throws Exception;

  /** What becomes of a step. */
  enum Outcome {
    PROCEED,

    /** It reports success and does nothing, as if its call were deleted. */
    DROP,

    /** It throws an {@link java.io.IOException}. Only for a kind that can fail. */
    FAIL
  }
}
