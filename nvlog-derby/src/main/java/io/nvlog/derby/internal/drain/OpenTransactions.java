package io.nvlog.derby.internal.drain;

import io.nvlog.derby.internal.record.RecordHead;
import io.nvlog.derby.internal.workarounds.FinishedPurge;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.apache.derby.iapi.services.io.StoredFormatIds;
import org.apache.derby.iapi.store.raw.Loggable;

/**
 * The transactions that are open at a point of the log, as a reader of the log sees them. Derby's
 * own table gives that answer only under the global lock that nvlog does without. Not thread-safe.
 */
public final class OpenTransactions {
  /** Transaction ids with the instants of their first records, oldest first. */
  private final SequencedMap<Long, Long> begins = new LinkedHashMap<>();

  /** Those whose last record is a purge. */
  private final Set<Long> purging = new HashSet<>();

  public OpenTransactions(Map<Long, Long> alreadyOpen) {
    alreadyOpen.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEachOrdered(open -> begins.put(open.getKey(), open.getValue()));
  }

  /** Takes the next record's head. */
  public void observe(long instant, byte[] head) {
    if (RecordHead.operation(head) == StoredFormatIds.LOGOP_PURGE) {
      purging.add(RecordHead.transaction(head));
    } else if (anyPurging()) {
      purging.remove(RecordHead.transaction(head));
    }
    int group = RecordHead.group(head);
    if ((group & (Loggable.FIRST | Loggable.LAST)) == 0) {
      return;
    }
    long id = RecordHead.transaction(head);
    if ((group & Loggable.FIRST) != 0) {
      begins.put(id, instant);
    } else {
      begins.remove(id);
    }
  }

  /** Tells whether a recovery from here might need {@link FinishedPurge}. */
  boolean anyPurging() {
    return !purging.isEmpty();
  }

  /** Returns the instant at which the oldest open transaction began. There must be one. */
  long oldestBegin() {
    return begins.sequencedValues().getFirst();
  }
}
