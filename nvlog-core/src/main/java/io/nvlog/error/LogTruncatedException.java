package io.nvlog.error;

import java.nio.file.Path;

/** A reader asked for a part of the log that a checkpoint has freed. */
public final class LogTruncatedException extends NvLogException {
  private static final long serialVersionUID = 1;

  private final long firstLsn;

  /** Names the file, the LSN that was asked for, and the oldest one that is left. */
  public LogTruncatedException(Path file, long lsn, long firstLsn) {
    super(file, "LSN " + lsn + " is gone; the log now starts at LSN " + firstLsn, null);
    this.firstLsn = firstLsn;
  }

  /** Returns the oldest LSN that was left. */
  public long firstLsn() {
    return firstLsn;
  }
}
