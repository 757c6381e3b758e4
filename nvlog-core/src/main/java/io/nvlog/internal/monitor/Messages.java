package io.nvlog.internal.monitor;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Messages for an operator. A healthy log sends none, and so never starts the logging system. */
public final class Messages {
  private static final Logger LOGGER = System.getLogger("io.nvlog");

  private Messages() {}

  /** Sends a message about a file. */
  public static void log(Level level, Path file, String message, @Nullable Throwable cause) {
    LOGGER.log(level, () -> file + ": " + message, cause);
  }
}
