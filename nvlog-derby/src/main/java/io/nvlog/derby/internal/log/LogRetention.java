package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.drain.LogFolder;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.property.PropertyUtil;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.impl.store.raw.log.LogToFile;

/** Deletes the log files that neither recovery, nor a backup, nor the archive needs. */
final class LogRetention {
  private static final long NO_BACKUP = Long.MAX_VALUE;

  private final LogFolder folder;
  private final LogToFile stock;
  private final boolean keepAll =
      PropertyUtil.getSystemBoolean(RawStoreFactory.KEEP_TRANSACTION_LOG);

  /** The oldest file that recovery needs, or 0 before the first checkpoint on the ring. */
  private long firstNeeded;

  private long firstInBackup = NO_BACKUP;

  LogRetention(LogFolder folder, LogToFile stock) {
    this.folder = folder;
    this.stock = stock;
  }

  synchronized void checkpointed(long firstFileNeeded) {
    firstNeeded = firstFileNeeded;
    if (!stock.logArchived() && !keepAll) {
      deleteObsolete();
    }
  }

  synchronized void deleteObsolete() {
    if (firstNeeded == 0) {
      stock.deleteOnlineArchivedLogFiles(); // its checkpoint is still the last
      return;
    }
    try {
      for (long number : folder.logFileNumbers().headSet(Math.min(firstNeeded, firstInBackup))) {
        delete(number);
      }
    } catch (IOException e) {
      Monitor.logMessage("nvlog: the old log files stay until the next checkpoint: " + e);
    }
  }

  /** Keeps what recovery needs now until {@link #endBackup}, and returns its first file. */
  synchronized long startBackup() throws IOException {
    firstInBackup = firstNeeded != 0 ? firstNeeded : folder.logFileNumbers().first();
    return firstInBackup;
  }

  synchronized void endBackup() {
    firstInBackup = NO_BACKUP;
  }

  synchronized boolean inBackup() {
    return firstInBackup != NO_BACKUP;
  }

  /** One file that cannot be deleted must not keep the later ones, or they would fill the disk. */
  private void delete(long number) {
    try {
      Files.deleteIfExists(folder.logFile(number));
    } catch (IOException e) {
      Monitor.logMessage("nvlog: an old log file stays until the next checkpoint: " + e);
    }
  }
}
