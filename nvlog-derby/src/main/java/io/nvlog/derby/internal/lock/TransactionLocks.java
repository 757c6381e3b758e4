package io.nvlog.derby.internal.lock;

import static io.nvlog.NvLog.NO_LSN;

import java.util.Arrays;
import org.apache.derby.iapi.services.locks.CompatibilitySpace;
import org.apache.derby.iapi.services.locks.LockOwner;
import org.apache.derby.iapi.services.locks.Lockable;
import org.apache.derby.iapi.sql.Activation;
import org.apache.derby.iapi.sql.conn.LanguageConnectionContext;
import org.apache.derby.iapi.sql.conn.StatementContext;
import org.apache.derby.iapi.sql.execute.ConstantAction;
import org.apache.derby.iapi.store.raw.Transaction;
import org.apache.derby.impl.sql.execute.DeleteConstantAction;
import org.apache.derby.impl.sql.execute.InsertConstantAction;
import org.apache.derby.impl.sql.execute.UpdateConstantAction;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Applies the rules of early lock release to one of Derby's transaction objects, which runs one
 * transaction after another and is used by one thread at a time.
 */
final class TransactionLocks implements CompatibilitySpace {
  /** A transaction that takes more locks for changes is long, and gains nothing from a release. */
  private static final int MAX_CHANGES = 4096;

  private static final int[] NO_SLOTS = {};

  /** Where Derby's own lock manager keeps the locks. */
  final CompatibilitySpace stock;

  private final PendingEnds pending;

  /** The slots in {@link PendingEnds} of what this transaction has locked for a change. */
  private int[] changedSlots = NO_SLOTS;

  private int changes;
  private boolean keepsLocks;
  private long buildsOnLsn = NO_LSN;
  private long deferredLsn = NO_LSN;
  private @Nullable ScanLock scanLock;

  TransactionLocks(CompatibilitySpace stock, PendingEnds pending) {
    this.stock = stock;
    this.pending = pending;
  }

  @Override
  public LockOwner getOwner() {
    return stock.getOwner();
  }

  /**
   * Returns once the caller may use a lock that it has just been granted.
   *
   * <p>It waits even if the request was not to wait, and so under a page's latch. Some callers take
   * a refusal for an error, and the wait is short and needs no latch.
   */
  void granted(Lockable object, Intent intent) throws StandardException {
    if (intent == Intent.CHANGE || intent == Intent.ADD) {
      noteChange(object);
    } else if (intent == Intent.OWN) {
      keepsLocks = true;
    }
    long changedLsn = intent.sees() ? pending.endLsnOf(object) : NO_LSN;
    long newestLsn = Math.max(changedLsn, buildsOnLsn);
    if (pending.isDurable(newestLsn)) {
      return;
    }
    if (!isInUpdatingStatement()) {
      pending.await(newestLsn);
    } else if (intent == Intent.READ_TO_CHANGE || intent == Intent.CHANGE) {
      buildsOnLsn = newestLsn;
    } else if (!pending.isDurable(changedLsn)) {
      pending.await(changedLsn);
    }
  }

  /** Keeps a lock until {@link #releaseScanLock}. */
  void hold(ScanLock lock) {
    scanLock = lock;
  }

  void releaseScanLock() {
    if (scanLock != null) {
      scanLock.release();
      scanLock = null;
    }
  }

  /** See {@link EarlyRelease#deferWait}. */
  boolean deferWait(long endLsn) {
    if (keepsLocks) {
      return false;
    }
    for (int i = 0; i < changes; i++) {
      pending.record(changedSlots[i], endLsn);
    }
    deferredLsn = endLsn;
    return true;
  }

  /** Returns once the transaction, whose locks are gone, and all that it has seen are durable. */
  void released() throws StandardException {
    long ownLsn = deferredLsn;
    long seenLsn = buildsOnLsn;
    changes = 0;
    keepsLocks = false;
    buildsOnLsn = NO_LSN;
    deferredLsn = NO_LSN;
    if (ownLsn != NO_LSN) {
      pending.await(ownLsn);
    } else if (!pending.isDurable(seenLsn)) {
      pending.await(seenLsn);
    }
  }

  private void noteChange(Lockable object) {
    if (changes == MAX_CHANGES) {
      keepsLocks = true;
      return;
    }
    if (changes == changedSlots.length) {
      changedSlots = Arrays.copyOf(changedSlots, Math.max(16, 2 * changes));
    }
    changedSlots[changes++] = PendingEnds.slotOf(object);
  }

  /**
   * The kind of lock does not tell, since {@code SELECT ... FOR UPDATE} takes the same as {@code
   * UPDATE}. Nor does the statement alone: Derby's internal transactions run inside it, and purge
   * deleted rows, which a later scan would then miss without meeting their locks.
   */
  private boolean isInUpdatingStatement() {
    if (!(getOwner() instanceof Transaction transaction
        && transaction.getContextManager().getContext(LanguageConnectionContext.CONTEXT_ID)
            instanceof LanguageConnectionContext connection
        && connection.getTransactionExecute().getLockSpace() == this)) {
      return false;
    }
    StatementContext statement = connection.getStatementContext();
    Activation activation = statement == null ? null : statement.getActivation();
    ConstantAction action = activation == null ? null : activation.getConstantAction();
    return action instanceof UpdateConstantAction
        || action instanceof InsertConstantAction
        || action instanceof DeleteConstantAction;
  }
}
