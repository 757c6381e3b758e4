package io.nvlog.error;

import java.nio.file.Path;

/** Data that had been durable is damaged or missing, in the ring or in the archive. */
public final class LogDamagedException extends NvLogException {
  private static final long serialVersionUID = 1;

  private static final String WAY_FORWARD =
      " (restore it from a good copy, or run `nvlog verify` and then `nvlog salvage` on the log)";

  private final long lsn;

  /** Names the file, the first LSN that cannot be read, and what is wrong. */
  public LogDamagedException(Path file, long lsn, String problem) {
    super(
        file,
        (lsn == 0 ? "damaged: " : "damaged at LSN " + lsn + ": ") + problem + WAY_FORWARD,
        null);
    this.lsn = lsn;
  }

  /** Returns the first LSN that cannot be read, or 0 if the damage is to the log's header. */
  public long lsn() {
    return lsn;
  }
}
