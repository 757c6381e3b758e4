package io.nvlog.internal.format;

/**
 * How far back a log can be read. It is the checkpoint, unless a subscription, a backup or a kept
 * archive holds on to more. A superblock has it in a section of two u64 only if it differs from
 * what the checkpoint and the archive's setting imply.
 *
 * @param position every transaction that commits at or after it is whole
 * @param frameLsn the oldest frame of those transactions; what lies below may be gone
 */
public record LogStart(long position, long frameLsn) {
  private static final int TAG = 11;
  private static final int LENGTH = 2 * Long.BYTES;

  static LogStart of(Superblock block) {
    byte[] section = block.extensions().sections().get(TAG);
    return section == null || section.length < LENGTH
        ? implied(block)
        : new LogStart(Bytes.getLong(section, 0), Bytes.getLong(section, Long.BYTES));
  }

  private static LogStart implied(Superblock block) {
    return block.archive().keep()
        ? new LogStart(Superblock.FIRST_LSN, Superblock.FIRST_LSN)
        : new LogStart(block.checkpoint().lsn(), block.checkpoint().retainedLsn());
  }

  Extensions addTo(Superblock block) {
    if (equals(implied(block))) {
      return block.extensions().without(TAG);
    }
    byte[] section = new byte[LENGTH];
    Bytes.putLong(section, 0, position);
    Bytes.putLong(section, Long.BYTES, frameLsn);
    return block.extensions().with(TAG, section);
  }

  /** Returns the start of a log whose kept archive may have been trimmed by hand to an LSN. */
  public LogStart trimmedTo(long firstLsn, Superblock.Checkpoint checkpoint) {
    return firstLsn <= frameLsn
        ? this
        : new LogStart(Math.min(Math.max(firstLsn, position), checkpoint.lsn()), firstLsn);
  }

  /** Tells whether a reader that starts at an LSN would miss a commit. */
  public boolean isPast(long lsn) {
    // A position in the middle of a frame lets go of that frame, and of no commit at or after it.
    return Math.max(lsn, Superblock.FIRST_LSN) < Math.min(position, frameLsn);
  }

  /** Returns the oldest LSN from which every kind of reader works. */
  public long firstLsn() {
    return Math.max(position, frameLsn);
  }
}
