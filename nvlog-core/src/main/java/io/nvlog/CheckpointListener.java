package io.nvlog;

import java.io.IOException;

/** Told that the log needs a checkpoint. */
@FunctionalInterface
public interface CheckpointListener {
  /**
   * Takes a checkpoint, or arranges for one. It runs on a thread of its own, and may block and use
   * the log. It is called when a checkpoint falls due. If none comes, it is called again each time
   * that the log has grown by as much again, while writers wait for room, and if it threw. It is
   * not called before the first write, so it cannot overtake the application's replay. {@link
   * NvLog#close()} waits for it to return.
   */
  void checkpointNeeded(NvLog log) throws IOException;
}
