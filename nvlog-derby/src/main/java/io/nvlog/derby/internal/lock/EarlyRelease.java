package io.nvlog.derby.internal.lock;

import org.apache.derby.iapi.store.raw.xact.RawTransaction;
import org.apache.derby.shared.common.error.StandardException;

/**
 * What the log sees of a lock manager that releases early. It names none of Derby's lock classes,
 * so a database that does not opt in needs no access to them on the module path.
 */
public interface EarlyRelease {
  /** The wait that every commit makes. */
  @FunctionalInterface
  interface CommitWait {
    /** Returns once the record at {@code lsn}, and all that it builds on, may be acknowledged. */
    void await(long lsn) throws StandardException;
  }

  /** Connects the lock manager to the log. Call it before {@link #deferWait}. */
  void start(CommitWait wait);

  /**
   * Offers to wait for a transaction's last record after its locks are released. Derby releases
   * them next, on the same thread.
   *
   * @return false if the transaction has to keep its locks, and the caller must wait now
   */
  boolean deferWait(RawTransaction transaction, long lsn);
}
