package io.nvlog;

import java.io.IOException;

/** Receives records on the calling thread. */
@FunctionalInterface
public interface RecordHandler {
  /** Handles one record. An exception ends the reading, and reaches the caller unchanged. */
  void handle(LogRecord record) throws IOException;
}
