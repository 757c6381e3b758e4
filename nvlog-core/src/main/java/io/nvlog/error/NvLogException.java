package io.nvlog.error;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A failure that the log can name. */
public abstract class NvLogException extends IOException {
  private static final long serialVersionUID = 1;

  NvLogException(Path file, String problem, @Nullable Throwable cause) {
    super(file + ": " + problem, cause);
  }
}
