package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.drain.OpenTransactions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.xact.TransactionId;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.impl.store.raw.xact.XactId;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Passes the log from the stock implementation to the ring, once, near the end of a boot. Derby's
 * background thread may be logging by then, and transactions may be open.
 */
public final class Handover {
  private static final long RETRY_NANOS = 1_000_000;

  private final ReentrantReadWriteLock stockWriters = new ReentrantReadWriteLock();
  private final Map<Long, Long> openOnStock = new ConcurrentHashMap<>();
  private volatile ActiveLog active;

  /** Something that is done on whichever log is in charge, and has a result. */
  @FunctionalInterface
  public interface Call<T extends @Nullable Object> {
    T on(ActiveLog log) throws StandardException;
  }

  /** Something that is done on whichever log is in charge. */
  @FunctionalInterface
  public interface Action {
    void on(ActiveLog log) throws StandardException;
  }

  /** Starts the ring where the stock log ends. */
  @FunctionalInterface
  public interface Attacher {
    OnRing attach(OpenTransactions open) throws StandardException;
  }

  public Handover(LogToFile stock) {
    active = new OnStock(stock, this);
  }

  /** Returns the log in charge, for a call that neither writes to it nor reads its files. */
  public ActiveLog active() {
    return active;
  }

  /** Makes a call during which the log in charge does not change. */
  public <T extends @Nullable Object> T call(Call<T> call) throws StandardException {
    if (active instanceof OnStock) {
      stockWriters.readLock().lock();
      try {
        if (active instanceof OnStock stock) {
          return call.on(stock);
        }
      } finally {
        stockWriters.readLock().unlock();
      }
    }
    return call.on(active);
  }

  /** As {@link #call}, with no result. */
  public void run(Action action) throws StandardException {
    this.<@Nullable Void>call(
        log -> {
          action.on(log);
          return null;
        });
  }

  void beganOnStock(TransactionId id, LogInstant begin) {
    openOnStock.put(number(id), ((LogCounter) begin).getValueAsLong());
  }

  void endedOnStock(TransactionId id) {
    openOnStock.remove(number(id));
  }

  public void toRing(Attacher attacher) throws StandardException {
    // Never queued: a page writer that lined up behind us could be what a checkpoint waits for.
    while (!stockWriters.writeLock().tryLock()) {
      LockSupport.parkNanos(RETRY_NANOS);
    }
    try {
      active = attacher.attach(new OpenTransactions(openOnStock));
    } finally {
      stockWriters.writeLock().unlock();
    }
  }

  private static long number(TransactionId id) {
    return XactId.compare(id, new XactId(0)); // the difference; the number itself is not public
  }
}
