package io.nvlog.internal.log;

import io.nvlog.internal.backup.Backup;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.recovery.LogBytes;
import java.io.IOException;
import java.nio.file.Path;

/** Backs up a log that this process has open, and holds what is not copied yet. */
final class RunningBackup {
  private RunningBackup() {}

  static Backup.Result take(RunningLog log, Path folder, BackupProgress progress)
      throws IOException {
    log.status.checkRunning();
    LogBytes bytes = log.opened.bytes();
    try (Hold hold = log.truncation.hold("a backup");
        FrameCursor cursor = bytes.cursor()) {
      long takenMillis = log.host.scheduler().wallMillis();
      if (!log.options.readOnly()) {
        log.timekeeper.markNow();
      }
      // A log that is open read-only has not recorded where its recovery ended.
      Superblock block =
          log.opened.superblocks().current().withStable(log.opened.verdict().endLsn());
      var point = new BackupPoint(takenMillis, block.withStart(bytes.start()));
      Backup.Growth growth =
          () -> log.persistence.commitsWaitForDisk() ? log.end.lsn() - point.endLsn() : 0;
      var source = new Backup.Source(log.status.file(), point, cursor, hold::advanceTo, growth);
      return Backup.take(log.host, source, folder, progress);
    }
  }
}
