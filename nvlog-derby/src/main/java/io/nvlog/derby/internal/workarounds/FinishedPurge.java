package io.nvlog.derby.internal.workarounds;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.derby.iapi.services.io.ArrayInputStream;
import org.apache.derby.iapi.services.io.StoredFormatIds;
import org.apache.derby.iapi.store.raw.ContainerKey;
import org.apache.derby.iapi.store.raw.PageKey;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.xact.TransactionId;
import org.apache.derby.impl.store.raw.log.LogRecord;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.impl.store.raw.log.StreamLogScan;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;

/**
 * Recognizes a transaction that recovery must not undo.
 *
 * <p>Derby purges dead rows from a B-tree page in an internal transaction, and lets go of the page
 * just before it commits that. If another transaction uses the room, and a crash comes before the
 * commit, undoing the purge puts rows into the wrong slots, or finds no room and fails the boot for
 * good. The stock log rarely shows it, since its end is rarely on disk. A ring keeps every record.
 *
 * <p>The other transaction's record proves that the purge was complete, and the rows were dead, so
 * leaving it in place is as good as the commit.
 */
public final class FinishedPurge {
  /** The operations on rows. Each starts with the page that it changes. */
  private static final Set<Integer> ON_A_PAGE =
      Set.of(
          StoredFormatIds.LOGOP_INSERT,
          StoredFormatIds.LOGOP_DELETE,
          StoredFormatIds.LOGOP_UPDATE,
          StoredFormatIds.LOGOP_UPDATE_FIELD,
          StoredFormatIds.LOGOP_PURGE,
          StoredFormatIds.LOGOP_COPY_ROWS,
          StoredFormatIds.LOGOP_SET_RESERVED_SPACE,
          StoredFormatIds.LOGOP_PAGE_LOGICAL_UNDO,
          StoredFormatIds.LOGOP_PAGE_PHYSICAL_UNDO);

  private FinishedPurge() {}

  /** Tells whether a transaction did nothing but purge, and another then changed such a page. */
  public static boolean is(TransactionId id, LogInstant begin, LogToFile stock)
      throws StandardException {
    var scan = (StreamLogScan) stock.openForwardsScan(begin, null);
    var input = new ArrayInputStream(new byte[4096]);
    Set<PageKey> purged = new HashSet<>();
    boolean builtUpon = false;
    try {
      for (LogRecord record; (record = scan.getNextRecord(input, null, 0)) != null; ) {
        boolean own = id.equals(record.getTransactionId());
        int operation = input.readUnsignedShort();
        if (own && operation == StoredFormatIds.LOGOP_PURGE) {
          purged.add(readPage(input));
        } else if (own && !record.isFirst()) {
          return false;
        } else if (ON_A_PAGE.contains(operation)) {
          builtUpon |= purged.contains(readPage(input));
        }
      }
      return builtUpon;
    } catch (IOException | ClassNotFoundException e) {
      throw StandardException.newException(SQLState.LOG_CORRUPTED, e);
    } finally {
      scan.close();
    }
  }

  private static PageKey readPage(ArrayInputStream input) throws IOException {
    return new PageKey(ContainerKey.read(input), input.readCompressedLong());
  }
}
