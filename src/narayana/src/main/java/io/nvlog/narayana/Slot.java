package io.nvlog.narayana;

import com.arjuna.ats.arjuna.objectstore.StateStatus;

/**
 * The four states that an object can have at once, each of which is a file in Narayana's default
 * store. The first that is present gives the object its status.
 */
enum Slot {
  UNCOMMITTED(0, StateStatus.OS_UNCOMMITTED, "!"),
  UNCOMMITTED_HIDDEN(1, StateStatus.OS_UNCOMMITTED_HIDDEN, "!#"),
  COMMITTED(2, StateStatus.OS_COMMITTED, ""),
  COMMITTED_HIDDEN(3, StateStatus.OS_COMMITTED_HIDDEN, "#");

  /** Its place among the states of an entry, in memory and in the log. */
  final int index;

  final int status;

  /** What follows the Uid in the name of the default store's file. */
  final String fileSuffix;

  Slot(int index, int status, String fileSuffix) {
    this.index = index;
    this.status = status;
    this.fileSuffix = fileSuffix;
  }
}
