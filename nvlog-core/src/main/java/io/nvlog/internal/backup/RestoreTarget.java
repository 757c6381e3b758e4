package io.nvlog.internal.backup;

import java.time.Instant;

/** How much of a backup to restore. */
public sealed interface RestoreTarget {
  /** All of it. */
  record End() implements RestoreTarget {}

  /** The commits up to and including an LSN. */
  record Lsn(long lastLsn) implements RestoreTarget {
    /** Refuses what is not an LSN. */
    public Lsn {
      if (lastLsn < 0) {
        throw new IllegalArgumentException("an LSN cannot be negative, and this is " + lastLsn);
      }
    }
  }

  /** The commits that were made by a time. */
  record Time(Instant time) implements RestoreTarget {}
}
