package io.nvlog.derby.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.derby.internal.drain.LogFolder;
import java.io.IOException;
import java.io.InputStream;
import org.apache.derby.iapi.services.io.ArrayInputStream;
import org.apache.derby.iapi.store.access.DatabaseInstant;
import org.apache.derby.iapi.store.raw.Loggable;
import org.apache.derby.iapi.store.raw.ScanHandle;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.impl.store.raw.log.LogRecord;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.impl.store.raw.log.StreamLogScan;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * Forward scans of the log, for tools; the engine has no use for them. The stock log reads the
 * files, and is told where they now start and end.
 */
final class LogScans {
  private final RingLog log;
  private final LogToFile stock;
  private final LogFolder folder;

  LogScans(RingLog log, LogToFile stock, LogFolder folder) {
    this.log = log;
    this.stock = stock;
    this.folder = folder;
  }

  /** Both ends are included, and null stands for an end of the log as it is now. */
  StreamLogScan forwards(@Nullable LogInstant start, @Nullable LogInstant stop)
      throws StandardException {
    log.syncAll();
    var end = new LogCounter(log.syncedEndInstant() - 1);
    return (StreamLogScan)
        stock.openForwardsScan(
            start != null ? start : firstInstant(),
            stop != null && stop.lessThan(end) ? stop : end);
  }

  ScanHandle ofGroups(DatabaseInstant start, int groups) throws StandardException {
    return new GroupScan(forwards((LogInstant) start, null), groups);
  }

  private LogInstant firstInstant() throws StandardException {
    try {
      return new LogCounter(folder.logFileNumbers().first(), LogToFile.LOG_FILE_HEADER_SIZE);
    } catch (IOException e) {
      throw StandardException.newException(SQLState.LOG_IO_ERROR, e);
    }
  }

  private static final class GroupScan implements ScanHandle {
    private final StreamLogScan scan;
    private final int groups;
    private final ArrayInputStream input = new ArrayInputStream(new byte[4096]);
    private @Nullable LogRecord record;

    @FunctionalInterface
    private interface Read<T> {
      T run() throws IOException, ClassNotFoundException, StandardException;
    }

    GroupScan(StreamLogScan scan, int groups) {
      this.scan = scan;
      this.groups = groups;
    }

    @Override
    public boolean next() throws StandardException {
      return read(
          () -> {
            do { // the stock scan's own filter loses its place when it skips a record
              record = scan.getNextRecord(input, null, 0);
            } while (record != null && groups != 0 && (record.group() & groups) == 0);
            return record != null;
          });
    }

    @Override
    public int getGroup() {
      return current().group();
    }

    @Override
    public Loggable getLoggable() throws StandardException {
      return read(current()::getLoggable);
    }

    @Override
    public InputStream getOptionalData() throws StandardException {
      return read(
          () -> {
            current().getLoggable(); // the data follows it
            input.setLimit(input.readInt());
            return input;
          });
    }

    @Override
    public DatabaseInstant getInstant() {
      return scan.getLogInstant();
    }

    @Override
    public Object getTransactionId() throws StandardException {
      return read(current()::getTransactionId);
    }

    @Override
    public void close() {
      scan.close();
    }

    private LogRecord current() {
      return requireNonNull(record, "the scan is not on a record");
    }

    private static <T> T read(Read<T> read) throws StandardException {
      try {
        return read.run();
      } catch (IOException | ClassNotFoundException e) {
        throw StandardException.newException(SQLState.LOG_CORRUPTED, e);
      }
    }
  }
}
