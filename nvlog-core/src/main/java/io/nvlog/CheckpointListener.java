package io.nvlog;

import java.io.IOException;

/** Told that the log needs a checkpoint. */
@FunctionalInterface
public interface CheckpointListener {
  /**
   * Takes a checkpoint, or arranges for one. It runs on a thread of its own, and may block and use
   * the log. It is called once for each checkpoint that falls due, and again while writers wait for
   * one or if it threw. It is not called before the first write, so it cannot overtake the
   * application's replay. {@link NvLog#close()} waits for it to return.
   */
  void checkpointNeeded(NvLog log) throws IOException;
}
