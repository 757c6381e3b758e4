package io.nvlog.error;

import java.nio.file.Path;

/** The log is open already, in this process or another. */
public final class LogLockedException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem. */
  public LogLockedException(Path file, String problem) {
    super(file, problem, null);
  }
}
