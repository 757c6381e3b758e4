package io.nvlog.internal.monitor;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Messages for an operator. A healthy log sends none, and so never starts the logging system. */
public final class Messages {
  private Messages() {}

  /** Sends a message about a file. Whatever the application's logger throws goes no further. */
  public static void log(Level level, Path file, String message, @Nullable Throwable cause) {
    try {
      System.getLogger("io.nvlog").log(level, () -> file + ": " + message, cause);
    } catch (RuntimeException | Error e) {
      // There is nowhere left to report it, and the log's work must not depend on a message.
    }
  }
}
