package io.nvlog.internal.log;

import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.backup.Backup;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.backup.Pace;
import io.nvlog.internal.follow.LiveLog;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.TimeMarks.Mark;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Backs up a log that this process does not have open, with read permission alone. It reads as a
 * follower does, so it cannot hold anything, and starts again if the writer frees what it needs.
 */
public record OutsideBackup(Host host, Path file, Path folder, BackupProgress progress) {
  private static final int MAX_ATTEMPTS = 20;
  private static final long POLL_NANOS = 1_000_000;
  private static final int POLLS_FOR_A_HOLE = 500;

  /** Takes the backup; see {@link NvLog#backupTo}. */
  public Backup.Result take() throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return attempt();
      } catch (LogTruncatedException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw new IOException(
              file
                  + ": its writer keeps freeing records before they are copied; have the"
                  + " application call backupTo, or keep its archive",
              e);
        }
      } catch (StalledWriterException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private Backup.Result attempt() throws IOException {
    long takenMillis = host.scheduler().wallMillis();
    try (LiveLog log = LiveLog.open(host, file);
        FrameCursor cursor = log.cursor()) {
      long endLsn = log.acknowledgedLsn();
      if (becomesDurable(log, endLsn)) {
        if (log.header().run().atHole().wasUnsynced()) {
          RunningBackup.syncFirst(log.file(), log::sync);
        }
        LogStart start = log.wholeStart();
        Superblock block = log.header().withStable(endLsn);
        Mark now = new Mark(block.stableLsn(), host.scheduler().wallMillis(), Superblock.FIRST_LSN);
        var point =
            new BackupPoint(takenMillis, block.withMarks(block.marks().plus(now)).withStart(start));
        boolean onDisk = block.run().atHole() == Superblock.AtHole.STOP;
        Pace.Commits commits = () -> onDisk ? log.header().stableLsn() - point.endLsn() : 0;
        var source = new Backup.Source(log.file(), point, cursor, _ -> {}, commits);
        return Backup.take(host, source, folder, progress);
      }
    }
    return afterRecovery();
  }

  private boolean becomesDurable(LiveLog log, long endLsn) throws IOException {
    Scheduler scheduler = host.scheduler();
    long durableLsn = log.advanceDurable();
    for (int polls = 0; durableLsn < endLsn && polls < POLLS_FOR_A_HOLE; polls++) {
      scheduler.parkUninterruptibly(POLL_NANOS);
      durableLsn = log.advanceDurable();
    }
    return durableLsn >= endLsn;
  }

  /** If a hole's writer is dead, a read-only recovery tells which frames after it count. */
  private Backup.Result afterRecovery() throws IOException {
    NvLog log;
    try {
      log = new BuilderImpl(file, host).openMode(OpenMode.READ_ONLY).open();
    } catch (LogLockedException e) {
      throw new StalledWriterException(file, e);
    }
    try (log) {
      return RunningBackup.take(((NvLogImpl) log).running, folder, progress);
    }
  }

  private static final class StalledWriterException extends IOException {
    private static final long serialVersionUID = 1;

    StalledWriterException(Path file, Throwable cause) {
      super(file + ": its writer is stuck in the middle of a record; try again later", cause);
    }
  }
}
