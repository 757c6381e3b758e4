package io.nvlog.internal.log;

import io.nvlog.internal.format.FrameCursor;
import java.io.IOException;

/** Sees records where a cursor holds them. It must not move the cursor. */
@FunctionalInterface
public interface RecordVisitor {
  /**
   * Handles the record at the cursor.
   *
   * @param commitLsn its transaction's commit LSN, or 0 if that is not known
   * @param last whether it is known to be the last record of a committed transaction
   */
  void visit(FrameCursor record, long commitLsn, boolean last) throws IOException;
}
