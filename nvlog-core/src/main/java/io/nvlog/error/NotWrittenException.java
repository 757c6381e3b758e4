package io.nvlog.error;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The call wrote nothing, and no recovery will find any of it. */
public abstract class NotWrittenException extends NvLogException {
  private static final long serialVersionUID = 1;

  NotWrittenException(Path file, String problem, @Nullable Throwable cause) {
    super(file, problem, cause);
  }
}
