package io.nvlog.internal.format;

import java.util.Optional;

/**
 * The ring's side of its tie to an archive, in section 1 of the superblock: two u64. A
 * <em>term</em> lasts while ring and archive stay where they are, and is named by a random number.
 * So a ring and an archive that went on as parts of different copies of a log do not match.
 *
 * @param current the term that the archive has, or is about to get
 * @param former the term that it may still have; the current one, once it is known to have that
 */
public record Terms(long current, long former) {
  private static final int TAG = 1;
  private static final int LENGTH = 2 * Long.BYTES;

  /** Returns the terms of a ring, if it has any. */
  public static Optional<Terms> of(Superblock block) {
    return Optional.ofNullable(block.extensions().sections().get(TAG))
        .filter(bytes -> bytes.length == LENGTH)
        .map(bytes -> new Terms(Bytes.getLong(bytes, 0), Bytes.getLong(bytes, Long.BYTES)));
  }

  /** Tells whether the archive is known to have got the current term. */
  public boolean settled() {
    return current == former;
  }

  /** Returns a superblock with these terms, unless its archive's path leaves them no room. */
  public Superblock storedIn(Superblock block) {
    byte[] bytes = new byte[LENGTH];
    Bytes.putLong(bytes, 0, current);
    Bytes.putLong(bytes, Long.BYTES, former);
    Superblock changed = block.withExtensions(block.extensions().with(TAG, bytes));
    return SuperblockLayout.spareRoom(changed) >= 0 ? changed : block;
  }
}
