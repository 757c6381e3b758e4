package io.nvlog.internal.log;

import io.nvlog.LogInfo;
import io.nvlog.NvLog;
import io.nvlog.RecordHandler;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.recovery.Resizer;
import io.nvlog.internal.recovery.Trimmed;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.LogFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The static methods of {@link NvLog}, which work on logs that are not open. */
public final class Administration {
  private final Host host;
  private final Disk disk;

  /** Works on the files of a host. */
  public Administration(Host host) {
    this.host = host;
    this.disk = host.disk();
  }

  /** See {@link NvLog#describe}. */
  public LogInfo describe(Path path) throws IOException {
    Path file = disk.resolve(path);
    return new InfoImpl(file, LogFiles.readSuperblock(disk, file));
  }

  /** See {@link NvLog#delete}. */
  public void delete(Path path) throws IOException {
    LogFiles.delete(disk, disk.resolve(path));
  }

  /** See {@link NvLog#resize}. */
  public void resize(Path path, long bytes) throws IOException {
    Resizer.resize(host, path, bytes);
  }

  /** See {@link NvLog#replayArchive}. */
  public long replayArchive(Path folder, long fromLsn, long toLsn, RecordHandler handler)
      throws IOException {
    if (fromLsn < 0 || toLsn < fromLsn) {
      throw new IllegalArgumentException("LSNs " + fromLsn + " to " + toLsn + " are not a range");
    }
    Archive archive =
        Archive.find(disk, folder)
            .orElseThrow(
                () -> new NoSuchFileException(folder.toString(), null, "there is no archive here"));
    long firstLsn = archive.firstLsn(Superblock.FIRST_LSN);
    long endLsn = archive.endLsn(Superblock.FIRST_LSN);
    long startLsn = Math.max(fromLsn, Superblock.FIRST_LSN);
    if (startLsn < firstLsn) {
      throw truncated(archive, startLsn);
    }
    Jumps jumps = archive.jumps();
    jumps.check(folder, startLsn);
    long beforeLsn = toLsn == Long.MAX_VALUE ? Math.max(endLsn, startLsn) : toLsn + 1;
    if (beforeLsn > endLsn) {
      throw new LogDamagedException(
          folder,
          endLsn,
          "the archive ends here, so a later segment is missing or was never archived");
    }
    archive.requireRange(startLsn, beforeLsn, jumps);
    try (var cursor = new FrameCursor(new Frame(archive.identity().salt()), archive.reader())) {
      Commits commits = new Commits(cursor, cursor.frameAtOrAfter(startLsn, firstLsn, endLsn));
      commits.visitAll(beforeLsn, endLsn, RecordImpl.visitor(handler));
      return commits.position();
    } catch (LogDamagedException e) {
      // A transaction that began in a segment which was trimmed has led there.
      throw e.lsn() >= Superblock.FIRST_LSN && e.lsn() < firstLsn ? truncated(archive, e.lsn()) : e;
    }
  }

  private static LogTruncatedException truncated(Archive archive, long lsn) throws IOException {
    long firstLsn = archive.firstLsn(Superblock.FIRST_LSN);
    long endLsn = archive.endLsn(Superblock.FIRST_LSN);
    try (var cursor = new FrameCursor(new Frame(archive.identity().salt()), archive.reader())) {
      return new LogTruncatedException(
          archive.folder(), lsn, Trimmed.firstWholeLsn(cursor, firstLsn, endLsn, endLsn));
    }
  }
}
