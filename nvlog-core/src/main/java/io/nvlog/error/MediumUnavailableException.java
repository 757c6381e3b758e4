package io.nvlog.error;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The medium that was asked for cannot work on this file or in this JVM. */
public final class MediumUnavailableException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file and the problem, and its cause if there is one. */
  @SuppressWarnings("exports") // users need no JSpecify to compile against this
  public MediumUnavailableException(Path file, String problem, @Nullable Throwable cause) {
    super(file, problem, cause);
  }
}
