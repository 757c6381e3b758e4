package io.nvlog.engine;

import io.nvlog.LogRecord;
import java.io.IOException;

/** The engine's half of ARIES. It is called on the thread that recovers or rolls back. */
public interface AriesHandler {
  /**
   * Sees, in a pass of its own, every record that {@link #redo} is about to get, for instance to
   * list the pages to fetch.
   */
  default void analyze(LogRecord record) throws IOException {}

  /**
   * Applies a record, unless its page has that LSN or a later one. It repeats history from the
   * checkpoint: updates and compensations in LSN order, whatever became of their transactions. The
   * records of transactions that were not begun by {@link AriesLog} come when those commit.
   */
  void redo(LogRecord record) throws IOException;

  /**
   * Takes back a record: logs the opposite change as its compensation, then applies that change and
   * stamps the page with the compensation's LSN. A record that needs no undo needs no compensation.
   */
  void undo(LogRecord record, Compensation compensation) throws IOException;

  /** Logs what an undo does, so that it is redone after a crash and never undone. */
  interface Compensation {
    /**
     * Logs a payload for {@link AriesHandler#redo}, and returns its LSN. It may be called once,
     * during the undo.
     */
    long log(byte[] payload) throws IOException;
  }
}
