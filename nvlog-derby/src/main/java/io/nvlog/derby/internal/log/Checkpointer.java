package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.drain.Drainer;
import io.nvlog.derby.internal.drain.RingCopier;
import java.lang.reflect.Proxy;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.derby.iapi.services.context.ContextService;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.data.DataFactory;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.xact.RawTransaction;
import org.apache.derby.iapi.store.raw.xact.TransactionFactory;
import org.apache.derby.impl.store.raw.log.CheckpointOperation;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;

/** Takes Derby's checkpoints, which bound recovery and let old log files go. */
final class Checkpointer {
  /**
   * The stock log's one public way to write its control file also cleans the caches, and deletes
   * stubs that a backup may need. It gets this to do that to.
   */
  private static final DataFactory NO_DATA =
      (DataFactory)
          Proxy.newProxyInstance(
              DataFactory.class.getClassLoader(),
              new Class<?>[] {DataFactory.class},
              (_, _, _) -> null);

  private final RingLog log;
  private final LogToFile stock;
  private final LogRetention retention;
  private final ReentrantLock inCheckpoint;

  Checkpointer(RingLog log, LogToFile stock, LogRetention retention, ReentrantLock inCheckpoint) {
    this.log = log;
    this.stock = stock;
    this.retention = retention;
    this.inCheckpoint = inCheckpoint;
  }

  /**
   * Returns whether a checkpoint was taken. One that waited takes its own, since callers such as
   * compression count on everything before the call being in the log files.
   */
  boolean checkpoint(
      RawStoreFactory store, DataFactory data, TransactionFactory transactions, boolean wait)
      throws StandardException {
    if (!log.isRunning()) {
      return false;
    }
    if (wait) {
      inCheckpoint.lock();
    } else if (log.isFrozen() || !inCheckpoint.tryLock()) {
      return false;
    }
    try {
      RawTransaction transaction =
          transactions.startInternalTransaction(
              store, ContextService.getFactory().getCurrentContextManager());
      checkpoint(transaction, data);
      return true;
    } finally {
      inCheckpoint.unlock();
    }
  }

  private void checkpoint(RawTransaction transaction, DataFactory data) throws StandardException {
    RingCopier.LowWaterMarks marks;
    LogInstant instant;
    try {
      // Only begins the transaction. With one open, the undo mark is always a real record; a scan
      // that started at the bare end of a file would stop there.
      transaction.logAndDo(null);
      marks = log.call(Drainer::lowWaterMarks);
      data.checkpoint();
      // Recovery rebuilds the transaction table from the undo mark on, and ignores a stored one.
      transaction.logAndDo(new CheckpointOperation(marks.redo(), marks.undo(), null));
      instant = transaction.getLastLogInstant();
    } finally {
      if (log.isRunning()) {
        transaction.commit();
        transaction.close();
      }
    }
    log.syncAll();
    stock.checkpointInRFR(instant, marks.redo(), marks.undo(), NO_DATA);
    retention.checkpointed(LogCounter.getLogFileNumber(marks.undo()));
    if (!retention.inBackup()) {
      data.removeDroppedContainerFileStubs(new LogCounter(marks.redo()));
    }
  }
}
