package io.nvlog.error;

import java.nio.file.Path;

/** The log was closed before the call, or while the call waited. */
public final class LogClosedException extends NotWrittenException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem. */
  public LogClosedException(Path file, String problem) {
    super(file, problem, null);
  }
}
