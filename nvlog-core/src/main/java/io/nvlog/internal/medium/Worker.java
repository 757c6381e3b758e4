package io.nvlog.internal.medium;

import java.io.IOException;

/** A background job. Nothing that the job throws ends it: it is tried again. */
public interface Worker {
  /** What a job returns if it has nothing to do until it is woken. */
  long UNTIL_WOKEN = Long.MAX_VALUE;

  /** Asks for a round. It neither blocks nor allocates. */
  void wake();

  /** Asks for the first round to come after a delay, and spares the job a thread until then. */
  void beginAfter(long delayNanos);

  /** Tells whether the caller is this worker's thread. */
  boolean isCurrentThread();

  /** Leaves the thread to end after its round, and has a new one go on with the job meanwhile. */
  void replaceThread();

  /** Ends the job, and waits for its round unless that round is the caller. */
  void stop();

  /** One round of work. */
  @FunctionalInterface
  interface Job {
    /** Does the round, and returns the nanoseconds until the next, or {@link #UNTIL_WOKEN}. */
    long run() throws IOException;
  }
}
