package io.nvlog.engine;

import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.internal.log.AriesLogImpl;
import io.nvlog.internal.log.NvLogImpl;
import java.io.IOException;

/**
 * Transactions that can be undone, for an engine that writes uncommitted pages. Thread-safe.
 *
 * <p>The engine keeps four rules. It stamps a page with the LSN of each record that it applies. It
 * calls {@link NvLog#flush(long)} with that stamp before it writes the page. It gives {@link
 * NvLog#checkpoint(long)} an LSN below which every change is in the synced pages, so it also writes
 * pages that are never evicted. And if open transactions can share a page, it uses {@link
 * io.nvlog.FlushPolicy#ON_INSERT}.
 */
public sealed interface AriesLog permits AriesLogImpl {
  /**
   * Runs analysis, redo and undo, and returns the log ready for transactions. Call it once,
   * straight after opening: until then, the transactions that a crash left unfinished keep their
   * space. If it crashes or throws, the recovery after the next open goes on where it stopped, and
   * undoes nothing twice.
   *
   * @throws IllegalStateException if it was called on this log before, or the log is read-only
   */
  static AriesLog recover(NvLog log, AriesHandler handler) throws IOException {
    return AriesLogImpl.recover((NvLogImpl) log, handler);
  }

  /**
   * Begins a transaction whose {@code abort}, {@code close} and {@code rollbackTo} call {@link
   * AriesHandler#undo} for each record, newest first. Each append also sets aside the space for a
   * compensation of its own length. If a rollback throws, only another rollback or an abort may
   * follow.
   */
  Transaction begin() throws IOException;
}
