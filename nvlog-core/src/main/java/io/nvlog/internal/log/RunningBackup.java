package io.nvlog.internal.log;

import io.nvlog.internal.backup.Backup;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.backup.Pace;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.recovery.LogBytes;
import io.nvlog.internal.recovery.Verdict;
import java.io.IOException;
import java.lang.System.Logger.Level;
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
      Verdict verdict = log.opened.verdict();
      if (!log.options.readOnly()) {
        log.timekeeper.markNow();
      } else if (verdict.stableLsn() < verdict.endLsn()) {
        syncFirst(
            log.status.file(), () -> log.opened.ring().sync(verdict.stableLsn(), verdict.endLsn()));
      }
      // A log that is open read-only has not recorded where its recovery ended.
      Superblock block = log.opened.superblocks().current().withStable(verdict.endLsn());
      var point = new BackupPoint(takenMillis, block.withStart(bytes.wholeStart()));
      Pace.Commits commits =
          () ->
              log.persistence.commitsWaitForDisk() ? log.persistence.durable() - point.endLsn() : 0;
      var source = new Backup.Source(log.status.file(), point, cursor, hold::advanceTo, commits);
      return Backup.take(log.host, source, folder, progress);
    }
  }

  /**
   * Syncs what another process has left in the page cache. If a power cut took from the log what a
   * backup has, their histories would part. But a failing disk is no reason to do without a backup.
   */
  static void syncFirst(Path file, IoAction sync) {
    try {
      sync.run();
    } catch (IOException e) {
      String news = "cannot sync it, so the backup may get commits that a power cut would take";
      Messages.log(Level.WARNING, file, news, e);
    }
  }
}
