package io.nvlog.error;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The ring had no room in time. The log is usable, and a checkpoint or the archive makes room. */
public final class LogFullException extends NotWrittenException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem, and its cause if there is one. */
  @SuppressWarnings("exports") // users need no JSpecify to compile against this
  public LogFullException(Path file, String problem, @Nullable Throwable cause) {
    super(file, problem, cause);
  }
}
