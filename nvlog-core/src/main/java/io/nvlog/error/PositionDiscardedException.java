package io.nvlog.error;

import java.nio.file.Path;

/**
 * A reader's position or LSN comes from history that a restore discarded. The reader has seen
 * commits that this log does not have.
 */
public final class PositionDiscardedException extends NvLogException {
  private static final long serialVersionUID = 1;

  private final long restoredToLsn;

  /** Names the file, the position that was asked for, and where the restored history ends. */
  public PositionDiscardedException(Path file, long position, long restoredToLsn) {
    super(
        file,
        "position %d is from history that a restore discarded; the log kept what is below %d"
            .formatted(position, restoredToLsn),
        null);
    this.restoredToLsn = restoredToLsn;
  }

  /**
   * Returns the position at which the two histories part. A reader can go on from there, once it
   * has taken back what it did for the commits at or after it.
   */
  public long restoredToLsn() {
    return restoredToLsn;
  }
}
