package io.nvlog.derby.internal.workarounds;

import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.record.RecordHead;
import java.util.HashMap;
import java.util.Map;
import org.apache.derby.iapi.services.io.StoredFormatIds;

/**
 * Finds the records that recovery must not see, if the log ends here. Not thread-safe.
 *
 * <p>Derby logs that it has initialized a page, and then that it has allocated it. If the log ends
 * in between, recovery leaves a page with a history that Derby takes for one never used. Allocating
 * it fails while it is cached, and otherwise starts its versions again, so that a later recovery
 * skips changes to it. The stock log rarely ends there. A ring keeps every record.
 *
 * <p>The first record can be left out. Its page stays latched until the second, so no other record
 * builds on it, and {@link Mark#coversPageAt} keeps the page off the disk until both are synced.
 */
public final class HalfAllocations {
  private final Map<Long, Long> instantByTransaction;

  /** Goes on from what {@link #instants} gave. */
  public HalfAllocations(Map<Long, Long> instants) {
    instantByTransaction = new HashMap<>(instants);
  }

  /** Takes the next record's head. */
  public void observe(long instant, byte[] head) {
    if (RecordHead.operation(head) == StoredFormatIds.LOGOP_INIT_PAGE) {
      instantByTransaction.put(RecordHead.transaction(head), instant);
    } else if (!isEmpty()) {
      instantByTransaction.remove(RecordHead.transaction(head));
    }
  }

  public boolean isEmpty() {
    return instantByTransaction.isEmpty();
  }

  /** Returns the transactions whose last record is an initialization, each with its instant. */
  public Map<Long, Long> instants() {
    return Map.copyOf(instantByTransaction);
  }
}
