package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.drain.FileMap;
import io.nvlog.derby.internal.drain.RingCopier;
import org.apache.derby.iapi.services.context.ContextManager;
import org.apache.derby.iapi.services.daemon.DaemonService;
import org.apache.derby.iapi.services.daemon.Serviceable;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.access.AccessFactory;
import org.apache.derby.iapi.store.access.AccessFactoryGlobals;
import org.apache.derby.iapi.store.access.TransactionController;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.shared.common.error.ShutdownException;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.MessageId;

/**
 * Has Derby's background thread take a checkpoint for every {@code checkpointInterval} of log.
 * Padding does not count, and the drainer asks only after a commit or the write of a page. So the
 * same work gets as many checkpoints as on the stock log, which takes none in the middle of a long
 * transaction that fits in the page cache.
 */
final class CheckpointSchedule implements Serviceable {
  private final RingLog log;
  private final RingCopier copier;
  private final RawStoreFactory store;
  private volatile LogIntervals intervals;
  private volatile long bytesAtCheckpoint;
  private volatile boolean requested;
  private int subscription;

  CheckpointSchedule(
      RingLog log, RingCopier copier, RawStoreFactory store, LogIntervals intervals) {
    this.log = log;
    this.copier = copier;
    this.store = store;
    this.intervals = intervals;
  }

  /** Call this before the drainer starts. The subscription ends with Derby's thread. */
  void subscribe() {
    subscription = store.getDaemon().subscribe(this, true);
  }

  void requestIfDue() {
    if (!requested && copier.syncedDerbyBytes() - bytesAtCheckpoint > intervals.checkpoint()) {
      requested = true;
      DaemonService daemon = store.getDaemon();
      daemon.serviceNow(subscription);
    }
  }

  void checkpointStarts() {
    bytesAtCheckpoint = copier.syncedDerbyBytes();
  }

  int logSwitchInterval() {
    return intervals.logSwitch();
  }

  @Override
  public int performWork(ContextManager context) {
    try {
      if (log.isRunning()) {
        rereadIntervals(context);
        store.checkpoint();
      }
    } catch (StandardException e) {
      Monitor.logTextMessage(MessageId.LOG_CHECKPOINT_EXCEPTION);
      Monitor.logThrowable(e);
    } catch (ShutdownException e) {
      // The shutdown takes a checkpoint of its own.
    } finally {
      requested = false;
    }
    return DONE;
  }

  @Override
  public boolean serviceASAP() {
    return false;
  }

  @Override
  public boolean serviceImmediately() {
    return false;
  }

  private void rereadIntervals(ContextManager context) throws StandardException {
    if (!(Monitor.getServiceModule(store, AccessFactory.MODULE) instanceof AccessFactory access)) {
      return; // still booting
    }
    TransactionController transaction =
        access.getAndNameTransaction(context, AccessFactoryGlobals.SYS_TRANS_NAME);
    try {
      intervals = LogIntervals.of(transaction);
    } finally {
      transaction.commit();
    }
    if (FileMap.spanFor(intervals.logSwitch()) != copier.mark().map().span()) {
      log.call(drainer -> drainer.freezer().endFile(intervals.logSwitch()));
    }
  }
}
