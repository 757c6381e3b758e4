package io.nvlog.error;

import java.nio.file.Path;

/** The file is not a log, or a newer version of nvlog wrote it. */
public final class LogFormatException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem. */
  public LogFormatException(Path file, String problem) {
    super(file, problem, null);
  }
}
