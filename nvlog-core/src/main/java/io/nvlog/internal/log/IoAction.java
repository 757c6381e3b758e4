package io.nvlog.internal.log;

import java.io.IOException;

/** Work that may fail. */
@FunctionalInterface
public interface IoAction {
  /** Does it. */
  void run() throws IOException;
}
