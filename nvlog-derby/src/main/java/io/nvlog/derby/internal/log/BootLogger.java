package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.workarounds.FinishedPurge;
import org.apache.derby.iapi.services.io.LimitObjectInput;
import org.apache.derby.iapi.store.raw.Compensation;
import org.apache.derby.iapi.store.raw.Loggable;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.log.Logger;
import org.apache.derby.iapi.store.raw.xact.RawTransaction;
import org.apache.derby.iapi.store.raw.xact.TransactionId;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * The logger of a transaction object that is older than the {@link Handover}: those of the boot,
 * and those of recovered XA transactions. It changes logs when the database does, which a detaching
 * one never will.
 */
final class BootLogger implements Logger {
  private final Handover handover;
  private final LogToFile stock;
  private final Logger onStock;
  private @Nullable RingLogger onRing;
  private boolean prepared;

  BootLogger(Handover handover, LogToFile stock, Logger onStock) {
    this.stock = stock;
    this.handover = handover;
    this.onStock = onStock;
  }

  @Override
  public LogInstant logAndDo(RawTransaction transaction, Loggable operation)
      throws StandardException {
    return handover.call(
        log -> {
          LogInstant instant = loggerOf(log).logAndDo(transaction, operation);
          if (log instanceof OnStock) {
            noteBeginOrEnd(transaction.getId(), operation, instant);
          }
          return instant;
        });
  }

  @Override
  public LogInstant logAndUndo(
      RawTransaction transaction, Compensation compensation, LogInstant undone, LimitObjectInput in)
      throws StandardException {
    return handover.call(log -> loggerOf(log).logAndUndo(transaction, compensation, undone, in));
  }

  @Override
  public void flush(LogInstant end) throws StandardException {
    handover.run(log -> loggerOf(log).flush(end));
  }

  @Override
  public void flushAll() throws StandardException {
    handover.run(log -> loggerOf(log).flushAll());
  }

  @Override
  public void undo(
      RawTransaction transaction, TransactionId id, LogInstant oldest, @Nullable LogInstant newest)
      throws StandardException {
    boolean internalInRecovery = transaction.recoveryRollbackFirst() && stock.inRFR();
    if (internalInRecovery && FinishedPurge.is(id, oldest, stock)) {
      return;
    }
    handover.run(log -> loggerOf(log).undo(transaction, id, oldest, newest));
  }

  @Override
  public void reprepare(
      RawTransaction transaction, TransactionId id, LogInstant oldest, @Nullable LogInstant newest)
      throws StandardException {
    prepared = true;
    handover.beganOnStock(id, oldest);
    handover.run(log -> loggerOf(log).reprepare(transaction, id, oldest, newest));
  }

  private void noteBeginOrEnd(TransactionId id, Loggable operation, LogInstant instant) {
    if ((operation.group() & Loggable.FIRST) != 0) {
      handover.beganOnStock(id, instant);
    } else if ((operation.group() & Loggable.LAST) != 0) {
      handover.endedOnStock(id);
    }
  }

  private Logger loggerOf(ActiveLog log) {
    return switch (log) {
      case OnStock _ -> onStock;
      case OnRing ring -> onRing(ring);
    };
  }

  private RingLogger onRing(OnRing ring) {
    if (onRing == null) {
      onRing = ring.newLogger();
      if (prepared) {
        onRing.resumePrepared();
      }
    }
    return onRing;
  }
}
