package io.nvlog.derby;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.xact.TransactionId;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.impl.store.raw.xact.XactId;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Passes the log from the stock implementation to the ring, once, near the end of a boot. Derby's
 * background thread may be logging by then, and transactions may be open.
 */
final class Handover {
  private static final long RETRY_NANOS = 1_000_000;

  private final ReentrantReadWriteLock stockWriters = new ReentrantReadWriteLock();
  private final Map<Long, Long> openOnStock = new ConcurrentHashMap<>();
  private volatile @Nullable Attachment attachment;

  @FunctionalInterface
  interface OnStock<T extends @Nullable Object> {
    T run() throws StandardException;
  }

  @FunctionalInterface
  interface OnRing<T extends @Nullable Object> {
    T run(Attachment attachment) throws StandardException;
  }

  @FunctionalInterface
  interface Attacher {
    Attachment attach(OpenTransactions open) throws StandardException;
  }

  /** Returns null while the stock log is in charge. */
  @Nullable Attachment attachment() {
    return attachment;
  }

  /** Runs something that writes to the log, on whichever log is in charge. */
  <T extends @Nullable Object> T either(OnStock<T> onStock, OnRing<T> onRing)
      throws StandardException {
    Attachment current = attachment;
    if (current == null) {
      stockWriters.readLock().lock();
      try {
        current = attachment;
        if (current == null) {
          return onStock.run();
        }
      } finally {
        stockWriters.readLock().unlock();
      }
    }
    return onRing.run(current);
  }

  void beganOnStock(TransactionId id, LogInstant begin) {
    openOnStock.put(number(id), ((LogCounter) begin).getValueAsLong());
  }

  void endedOnStock(TransactionId id) {
    openOnStock.remove(number(id));
  }

  Attachment toRing(Attacher attacher) throws StandardException {
    // Never queued: a page writer that lined up behind us could be what a checkpoint waits for.
    while (!stockWriters.writeLock().tryLock()) {
      LockSupport.parkNanos(RETRY_NANOS);
    }
    try {
      Attachment attached = attacher.attach(new OpenTransactions(openOnStock));
      attachment = attached;
      return attached;
    } finally {
      stockWriters.writeLock().unlock();
    }
  }

  private static long number(TransactionId id) {
    return XactId.compare(id, new XactId(0)); // the difference; the number itself is not public
  }
}
