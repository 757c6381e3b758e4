package io.nvlog.error;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import java.nio.file.Path;
/** A failure that the log can name. */
public abstract class NvLogException extends IOException {
  private static final long serialVersionUID = 1;

  NvLogException(Path file, String problem, @Nullable Throwable cause) {
    super(file + ": " + problem, cause);
  }
}
