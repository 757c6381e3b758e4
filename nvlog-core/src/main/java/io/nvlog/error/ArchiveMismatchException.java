package io.nvlog.error;

import java.nio.file.Path;

/** The archive that was named, or its absence, is not what the log has recorded. */
public final class ArchiveMismatchException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem. */
  public ArchiveMismatchException(Path file, String problem) {
    super(file, problem, null);
  }
}
