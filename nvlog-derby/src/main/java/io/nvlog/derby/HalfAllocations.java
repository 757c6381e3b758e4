package io.nvlog.derby;

import io.nvlog.NvLog;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.derby.iapi.services.io.StoredFormatIds;

/**
 * Finds the records in a ring's tail that recovery must not see.
 *
 * <p>Derby logs that it has initialized a page, and then that it has allocated it. If the log ends
 * in between, recovery leaves a page with a history that Derby takes for one never used. Allocating
 * it fails while it is cached, and otherwise starts its versions again, so that a later recovery
 * skips changes to it. The stock log rarely ends there. A ring keeps every record.
 *
 * <p>The first record can be left out. Its page stays latched until the second, so no other record
 * builds on it, and no data file depends on the ring's tail.
 */
final class HalfAllocations {
  private HalfAllocations() {}

  /** Returns the LSNs of the initializations that are the last records of their transactions. */
  static Set<Long> in(NvLog ring, long fromLsn, RecordCodec codec) throws IOException {
    Map<Long, Long> byTransaction = new HashMap<>();
    byte[] head = new byte[RecordCodec.HEAD_LENGTH];
    ring.scan(
        fromLsn,
        record -> {
          codec.decodeHead(record.toByteArray(), 0, record.length(), head);
          if (RecordHead.operation(head) == StoredFormatIds.LOGOP_INIT_PAGE) {
            byTransaction.put(RecordHead.transaction(head), record.lsn());
          } else {
            byTransaction.remove(RecordHead.transaction(head));
          }
        });
    return Set.copyOf(byTransaction.values());
  }
}
