package io.nvlog.derby.internal.lock;

import org.apache.derby.iapi.services.locks.ShExQual;
import org.apache.derby.iapi.store.raw.ContainerLock;
import org.apache.derby.iapi.store.raw.RowLock;
import org.jspecify.annotations.Nullable;

/** What a lock lets its holder do with the locked object. */
enum Intent {
  /** Nothing: it guards a gap or a cache, or announces the reading of a table's rows. */
  NONE,

  /** Read a row, or a whole table. */
  READ,

  /** Read a row in order to change it. */
  READ_TO_CHANGE,

  /** Read a row and change it. */
  CHANGE,

  /** Add a row, or change rows of a table, without seeing anything under this lock. */
  ADD,

  /** Anything, to a table or the schema, and without locking the rows. */
  OWN;

  static Intent of(@Nullable Object qualifier) {
    if (qualifier instanceof RowLock row) {
      return ofRow(row);
    }
    if (qualifier == ContainerLock.CIS || ShExQual.SH.equals(qualifier)) {
      return NONE;
    }
    if (qualifier == ContainerLock.CIX) {
      return ADD;
    }
    return qualifier == ContainerLock.CS ? READ : OWN;
  }

  boolean sees() {
    return this != NONE && this != ADD;
  }

  private static Intent ofRow(RowLock lock) {
    if (lock == RowLock.RS2 || lock == RowLock.RS3) {
      return READ;
    }
    if (lock == RowLock.RU2 || lock == RowLock.RU3) {
      return READ_TO_CHANGE;
    }
    if (lock == RowLock.RI) {
      return ADD;
    }
    return lock == RowLock.RIP ? NONE : CHANGE;
  }
}
