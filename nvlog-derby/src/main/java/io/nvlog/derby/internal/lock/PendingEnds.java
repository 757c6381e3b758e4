package io.nvlog.derby.internal.lock;

import static java.util.Objects.requireNonNull;

import io.nvlog.NvLog;
import io.nvlog.derby.internal.lock.EarlyRelease.CommitWait;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.derby.iapi.services.locks.Lockable;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, for each row and table, the LSN at which the last transaction to change it ended.
 * Thread-safe.
 *
 * <p>They share a fixed number of slots by their hash codes, and a slot keeps the highest LSN. So
 * nothing has to be removed, and a collision costs at worst a wait for one sync.
 */
final class PendingEnds {
  private static final int SLOT_BITS = 14;
  private static final int GOLDEN_RATIO = 0x9e3779b9;

  private final AtomicLongArray endLsns = new AtomicLongArray(1 << SLOT_BITS);

  /** Every transaction that ended at or below this is durable. */
  private final AtomicLong durableLsn = new AtomicLong(NvLog.NO_LSN);

  private volatile @Nullable CommitWait wait;

  static int slotOf(Lockable rowOrTable) {
    return (rowOrTable.hashCode() * GOLDEN_RATIO) >>> (Integer.SIZE - SLOT_BITS);
  }

  void start(CommitWait commitWait) {
    wait = commitWait;
  }

  /** Call this before the lock is released. */
  void record(int slot, long endLsn) {
    endLsns.accumulateAndGet(slot, endLsn, Math::max);
  }

  /** Call this after the lock is granted. */
  long endLsnOf(Lockable rowOrTable) {
    return endLsns.get(slotOf(rowOrTable));
  }

  boolean isDurable(long endLsn) {
    return endLsn <= durableLsn.get();
  }

  /** Makes the wait of the transaction that ended at {@code endLsn}, and fails as that does. */
  void await(long endLsn) throws StandardException {
    requireNonNull(wait).await(endLsn);
    durableLsn.accumulateAndGet(endLsn, Math::max);
  }
}
