package io.nvlog.error;

import java.nio.file.Path;

/** A reader asked for a part of the log that a checkpoint or a trim has freed. */
public final class LogTruncatedException extends NvLogException {
  private static final long serialVersionUID = 1;

  private final long firstLsn;

  /** Names the file, the LSN that was asked for, and the oldest one to go on from. */
  public LogTruncatedException(Path file, long lsn, long firstLsn) {
    super(file, "LSN " + lsn + " is gone; the log now starts at LSN " + firstLsn, null);
    this.firstLsn = firstLsn;
  }

  /** Returns the oldest position from which every transaction was still whole. */
  public long firstLsn() {
    return firstLsn;
  }
}
