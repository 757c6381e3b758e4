package io.nvlog.error;

import java.nio.file.Path;

/** A folder holds the backups of another log, or of another history of this one. */
public final class BackupMismatchException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the log's file and the problem. */
  public BackupMismatchException(Path file, String problem) {
    super(file, problem, null);
  }
}
