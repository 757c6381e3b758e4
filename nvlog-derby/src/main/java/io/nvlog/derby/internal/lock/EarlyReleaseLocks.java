package io.nvlog.derby.internal.lock;

import java.io.Serializable;
import java.util.Dictionary;
import java.util.Enumeration;
import org.apache.derby.iapi.services.daemon.Serviceable;
import org.apache.derby.iapi.services.locks.C_LockFactory;
import org.apache.derby.iapi.services.locks.CompatibilitySpace;
import org.apache.derby.iapi.services.locks.Limit;
import org.apache.derby.iapi.services.locks.LockFactory;
import org.apache.derby.iapi.services.locks.LockOwner;
import org.apache.derby.iapi.services.locks.Lockable;
import org.apache.derby.iapi.store.raw.RowLock;
import org.apache.derby.iapi.store.raw.xact.RawTransaction;
import org.apache.derby.iapi.util.Matchable;
import org.apache.derby.impl.services.locks.ConcurrentPool;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Derby's own lock manager, with {@link TransactionLocks} told of each grant and of each
 * transaction's end. Queues, deadlocks, timeouts and escalation are all Derby's.
 */
public abstract class EarlyReleaseLocks implements LockFactory, EarlyRelease {
  private final LockFactory stock = new ConcurrentPool();
  private final PendingEnds pending = new PendingEnds();

  protected EarlyReleaseLocks() {}

  @Override
  public void start(CommitWait wait) {
    pending.start(wait);
  }

  @Override
  public boolean deferWait(RawTransaction transaction, long lsn) {
    var locks = (TransactionLocks) transaction.getCompatibilitySpace();
    return transaction.equals(locks.getOwner()) && locks.deferWait(lsn);
  }

  @Override
  public CompatibilitySpace createCompatibilitySpace(LockOwner owner) {
    return new TransactionLocks(stock.createCompatibilitySpace(owner), pending);
  }

  @Override
  public boolean lockObject(
      CompatibilitySpace space, Object group, Lockable object, Object qualifier, int timeout)
      throws StandardException {
    TransactionLocks locks = withoutScanLock(space);
    if (!stock.lockObject(locks.stock, group, object, qualifier, timeout)) {
      return false;
    }
    locks.granted(object, Intent.of(qualifier));
    return true;
  }

  @Override
  public boolean zeroDurationlockObject(
      CompatibilitySpace space, Lockable object, Object qualifier, int timeout)
      throws StandardException {
    var locks = (TransactionLocks) space;
    if (timeout != C_LockFactory.NO_WAIT) {
      locks.releaseScanLock();
      if (qualifier == RowLock.RS2) {
        return lockForScan(locks, object, timeout);
      }
    }
    // An index scan asks again for the row that it waited for, and must not queue up anew.
    boolean free = stock.zeroDurationlockObject(locks.stock, object, qualifier, timeout);
    locks.releaseScanLock();
    if (free) {
      locks.granted(object, Intent.of(qualifier));
    }
    return free;
  }

  /** A transaction is the group of the locks that it holds to its end. */
  @Override
  public void unlockGroup(CompatibilitySpace space, Object group) {
    TransactionLocks locks = withoutScanLock(space);
    stock.unlockGroup(locks.stock, group);
    if (group.equals(locks.getOwner())) {
      try {
        locks.released();
      } catch (StandardException failedSync) {
        // The one caller is Derby's commit and abort, which declare it and get it from a flush too.
        EarlyReleaseLocks.<RuntimeException>throwUndeclared(failedSync);
      }
    }
  }

  @Override
  public void unlockGroup(CompatibilitySpace space, Object group, Matchable key) {
    stock.unlockGroup(onStock(space), group, key);
  }

  @Override
  public int unlock(CompatibilitySpace space, Object group, Lockable object, Object qualifier) {
    return stock.unlock(onStock(space), group, object, qualifier);
  }

  @Override
  public void transfer(CompatibilitySpace space, Object oldGroup, Object newGroup) {
    stock.transfer(onStock(space), oldGroup, newGroup);
  }

  @Override
  public boolean anyoneBlocked() {
    return stock.anyoneBlocked();
  }

  @Override
  public boolean areLocksHeld(CompatibilitySpace space, Object group) {
    return stock.areLocksHeld(onStock(space), group);
  }

  @Override
  public boolean areLocksHeld(CompatibilitySpace space) {
    return stock.areLocksHeld(onStock(space));
  }

  @Override
  public boolean isLockHeld(
      CompatibilitySpace space, Object group, Lockable object, Object qualifier) {
    return stock.isLockHeld(onStock(space), group, object, qualifier);
  }

  @Override
  public int getWaitTimeout() {
    return stock.getWaitTimeout();
  }

  @Override
  public void setLimit(CompatibilitySpace space, Object group, int limit, Limit callback) {
    stock.setLimit(onStock(space), group, limit, callback);
  }

  @Override
  public void clearLimit(CompatibilitySpace space, Object group) {
    stock.clearLimit(onStock(space), group);
  }

  @Override
  public Enumeration<?> makeVirtualLockTable() {
    return stock.makeVirtualLockTable();
  }

  @Override
  @SuppressWarnings("rawtypes") // as in Derby's interface
  public void init(boolean databaseOnly, Dictionary properties) {
    stock.init(databaseOnly, properties);
  }

  @Override
  @SuppressWarnings("rawtypes") // as in Derby's interface
  public boolean validate(String key, Serializable value, Dictionary properties)
      throws StandardException {
    return stock.validate(key, value, properties);
  }

  @Override
  @SuppressWarnings("rawtypes") // as in Derby's interface
  public @Nullable Serviceable apply(String key, Serializable value, Dictionary properties)
      throws StandardException {
    return stock.apply(key, value, properties);
  }

  @Override
  @SuppressWarnings("rawtypes") // as in Derby's interface
  public @Nullable Serializable map(String key, Serializable value, Dictionary properties)
      throws StandardException {
    return stock.map(key, value, properties);
  }

  private boolean lockForScan(TransactionLocks locks, Lockable row, int timeout)
      throws StandardException {
    var group = new Object();
    if (!stock.lockObject(locks.stock, group, row, RowLock.RS2, timeout)) {
      return false;
    }
    try {
      locks.granted(row, Intent.READ);
    } finally {
      locks.hold(new ScanLock(() -> stock.unlockGroup(locks.stock, group)));
    }
    return true;
  }

  private static TransactionLocks withoutScanLock(CompatibilitySpace space) {
    var locks = (TransactionLocks) space;
    locks.releaseScanLock();
    return locks;
  }

  private static CompatibilitySpace onStock(CompatibilitySpace space) {
    return ((TransactionLocks) space).stock;
  }

  @SuppressWarnings("unchecked") // the cast does nothing, which is the point
  private static <E extends Exception> void throwUndeclared(Exception failure) throws E {
    throw (E) failure;
  }
}
