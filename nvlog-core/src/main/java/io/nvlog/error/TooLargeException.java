package io.nvlog.error;

import java.nio.file.Path;

/** A record, a transaction or a checkpoint's state is past a limit. The log is usable. */
public final class TooLargeException extends NotWrittenException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem. */
  public TooLargeException(Path file, String problem) {
    super(file, problem, null);
  }
}
