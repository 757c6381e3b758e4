package io.nvlog.internal.api;

import static java.util.Objects.requireNonNull;

import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.internal.log.Aries;
import io.nvlog.internal.log.Undoer;
import io.nvlog.internal.log.Writer;
import java.io.IOException;

/** See {@link AriesLog}. */
public final class AriesLogImpl implements AriesLog {
  private final Writer writer;
  private final Undoer undoer;

  private AriesLogImpl(Writer writer, Undoer undoer) {
    this.writer = writer;
    this.undoer = undoer;
  }

  /** See {@link AriesLog#recover}. */
  public static AriesLog recover(NvLogImpl log, AriesHandler handler) throws IOException {
    Undoer undoer =
        (update, compensator) ->
            handler.undo(
                new RecordImpl(update, NvLog.NO_LSN, false),
                payload -> compensator.log(requireNonNull(payload, "payload")));
    Aries.recover(
        log.running,
        RecordImpl.visitor(handler::analyze),
        RecordImpl.visitor(handler::redo),
        undoer);
    return new AriesLogImpl(log.running.writer(), undoer);
  }

  @Override
  public Transaction begin() throws IOException {
    return new TransactionImpl(writer, undoer);
  }
}
