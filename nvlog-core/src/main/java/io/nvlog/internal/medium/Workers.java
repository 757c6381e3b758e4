package io.nvlog.internal.medium;

import java.nio.file.Path;

/** Runs the background jobs of open logs. */
@FunctionalInterface
public interface Workers {
  /**
   * Adds a job, which first runs when it is woken. The caller has to stop it in the end.
   *
   * @param file the log that it works for
   * @param duty what it does, in the manual's words, such as "archiving"
   */
  Worker add(Path file, String duty, Worker.Job job);
}
