package io.nvlog.derby.internal.drain;

import static org.apache.derby.impl.store.raw.log.LogToFile.LOG_FILE_HEADER_SIZE;

import io.nvlog.engine.RawLog;
import org.apache.derby.impl.store.raw.log.LogCounter;

/**
 * Gives each LSN its instant, by arithmetic alone.
 *
 * <p>A record is padded to take as many bytes in a log file as in the ring, and each file takes the
 * records that start in {@code span} LSNs. Where one reaches over a boundary, the next file starts
 * with a filler as long as the part that reached over.
 *
 * <pre>
 * ring      | a | b |  c  :  | d | e |          ':' is startLsn + span
 * file n    header | a | b |  c     |
 * file n+1  header |..| d | e |
 * </pre>
 */
public record FileMap(long startLsn, long firstFile, int span) {
  /** Every footprint is a multiple of this, so every gap has room for a filler. */
  static final int GRAIN = (int) RawLog.footprint(0);

  /** Returns a map that continues, in a new file, a log that ends at {@code endInstant}. */
  public static FileMap after(long endInstant, long startLsn, int logSwitchInterval) {
    // Derby's scans stop at an empty file, so one cannot be left behind.
    boolean empty = LogCounter.getLogFilePosition(endInstant) == LOG_FILE_HEADER_SIZE;
    long firstFile = LogCounter.getLogFileNumber(endInstant) + (empty ? 0 : 1);
    return new FileMap(startLsn, firstFile, spanFor(logSwitchInterval));
  }

  public static int spanFor(int logSwitchInterval) {
    return Math.ceilDiv(logSwitchInterval, GRAIN) * GRAIN;
  }

  public long instantOf(long lsn) {
    long distance = lsn - startLsn;
    return LogCounter.makeLogInstantAsLong(
        firstFile + distance / span, LOG_FILE_HEADER_SIZE + distance % span);
  }
}
