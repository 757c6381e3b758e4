package io.nvlog.derby;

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

  @FunctionalInterface
  private interface Call {
    void on(Logger logger) throws StandardException;
  }

  BootLogger(Handover handover, LogToFile stock, Logger onStock) {
    this.stock = stock;
    this.handover = handover;
    this.onStock = onStock;
  }

  @Override
  public LogInstant logAndDo(RawTransaction transaction, Loggable operation)
      throws StandardException {
    return handover.either(
        () -> {
          LogInstant instant = onStock.logAndDo(transaction, operation);
          if ((operation.group() & Loggable.FIRST) != 0) {
            handover.beganOnStock(transaction.getId(), instant);
          } else if ((operation.group() & Loggable.LAST) != 0) {
            handover.endedOnStock(transaction.getId());
          }
          return instant;
        },
        ring -> onRing(ring).logAndDo(transaction, operation));
  }

  @Override
  public LogInstant logAndUndo(
      RawTransaction transaction, Compensation compensation, LogInstant undone, LimitObjectInput in)
      throws StandardException {
    return handover.either(
        () -> onStock.logAndUndo(transaction, compensation, undone, in),
        ring -> onRing(ring).logAndUndo(transaction, compensation, undone, in));
  }

  @Override
  public void flush(LogInstant end) throws StandardException {
    run(logger -> logger.flush(end));
  }

  @Override
  public void flushAll() throws StandardException {
    run(Logger::flushAll);
  }

  @Override
  public void undo(
      RawTransaction transaction, TransactionId id, LogInstant oldest, @Nullable LogInstant newest)
      throws StandardException {
    boolean internalInRecovery = transaction.recoveryRollbackFirst() && stock.inRFR();
    if (internalInRecovery && FinishedPurge.is(id, oldest, stock)) {
      return;
    }
    run(logger -> logger.undo(transaction, id, oldest, newest));
  }

  @Override
  public void reprepare(
      RawTransaction transaction, TransactionId id, LogInstant oldest, @Nullable LogInstant newest)
      throws StandardException {
    prepared = true;
    handover.beganOnStock(id, oldest);
    run(logger -> logger.reprepare(transaction, id, oldest, newest));
  }

  private void run(Call call) throws StandardException {
    handover.<@Nullable Void>either(
        () -> {
          call.on(onStock);
          return null;
        },
        ring -> {
          call.on(onRing(ring));
          return null;
        });
  }

  private RingLogger onRing(Attachment ring) {
    if (onRing == null) {
      onRing = ring.newLogger();
      if (prepared) {
        onRing.resumePrepared();
      }
    }
    return onRing;
  }
}
