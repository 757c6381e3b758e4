package io.nvlog.error;

import java.nio.file.Path;

/**
 * Something that has one user at a time is in use, in this process or another: the log, a
 * subscription, or the folder of a backup.
 */
public final class LogLockedException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem. */
  public LogLockedException(Path file, String problem) {
    super(file, problem, null);
  }
}
