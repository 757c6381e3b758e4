package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.drain.LogFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.derby.iapi.services.io.FileUtil;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;

/**
 * The log's part in an online backup, of which Derby runs one at a time: the control files from
 * before the data is copied, and the log files from there until after.
 */
final class LogBackup {
  private final RingLog log;
  private final LogFolder folder;
  private final LogRetention retention;
  private final ReentrantLock inCheckpoint;
  private long firstFile;

  LogBackup(RingLog log, LogFolder folder, LogRetention retention, ReentrantLock inCheckpoint) {
    this.log = log;
    this.folder = folder;
    this.retention = retention;
    this.inCheckpoint = inCheckpoint;
  }

  void start(File target) throws StandardException {
    inCheckpoint.lock();
    try {
      firstFile = retention.startBackup();
      copy(folder.path().resolve("log.ctrl"), target);
      copy(folder.path().resolve("logmirror.ctrl"), target);
    } catch (IOException e) {
      throw StandardException.newException(SQLState.RAWSTORE_UNEXPECTED_EXCEPTION, e);
    } finally {
      inCheckpoint.unlock();
    }
  }

  /**
   * Copies only finished files, because a roll-forward puts the backup's over the live ones.
   *
   * @param archived whether the backup is for rolling forward. That may need the ring's tail, so
   *     such a backup keeps the guard
   */
  void end(File target, int logSwitchInterval, boolean archived) throws StandardException {
    long endInstant = log.call(drainer -> drainer.freezer().endFile(logSwitchInterval));
    for (long number = firstFile; number <= LogCounter.getLogFileNumber(endInstant); number++) {
      copy(folder.logFile(number), target);
    }
    retention.endBackup();
    if (!archived) {
      try {
        ServiceProperties.unguardBackup(new DatabaseFolder(target.getParentFile().toPath()));
      } catch (IOException e) {
        throw StandardException.newException(SQLState.RAWSTORE_UNEXPECTED_EXCEPTION, e);
      }
    }
  }

  void abort() {
    retention.endBackup();
  }

  private static void copy(Path file, File targetFolder) throws StandardException {
    File from = file.toFile();
    File to = new File(targetFolder, from.getName());
    if (!FileUtil.copyFile(from, to, new byte[64 << 10])) {
      throw StandardException.newException(SQLState.RAWSTORE_ERROR_COPYING_FILE, from, to);
    }
  }
}
