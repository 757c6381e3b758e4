package io.nvlog.error;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A write or a sync failed, so the outcome of the calls under way is unknown. The log stays
 * stopped, since a second sync could report success for lost data. Close it, open it again, and see
 * what recovery kept.
 */
public final class LogFailedException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem, and its cause if there is one. */
  @SuppressWarnings("exports") // users need no JSpecify to compile against this
  public LogFailedException(Path file, String problem, @Nullable Throwable cause) {
    super(file, problem, cause);
  }
}
