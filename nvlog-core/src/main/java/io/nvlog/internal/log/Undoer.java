package io.nvlog.internal.log;

import io.nvlog.internal.format.FrameCursor;
import java.io.IOException;

/** Takes back the effect of one update. */
@FunctionalInterface
public interface Undoer {
  /** Undoes the update at the cursor, and may log one compensation meanwhile. */
  void undo(FrameCursor update, Compensator compensator) throws IOException;

  /** Logs a compensation. */
  @FunctionalInterface
  interface Compensator {
    /** Returns its LSN. */
    long log(byte[] payload) throws IOException;
  }
}
