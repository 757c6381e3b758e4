package io.nvlog.internal.format;

/**
 * The persisted limit: an LSN that no frame has passed. It is one self-checking 8-byte word, so
 * that any writer can raise it atomically, with no lock.
 *
 * <pre>
 *  bits 63..12  the limit, a multiple of 4096
 *  bits 11..0   the XOR of the 12-bit groups of (limit ^ salt)
 * </pre>
 */
public final class LimitWord {
  /** Limits are multiples of this. */
  public static final int GRAIN = 4096;

  private static final int CHECK_BITS = 12;

  private LimitWord() {}

  /** Returns the lowest limit that covers an LSN. */
  public static long roundUp(long lsn) {
    return (lsn + GRAIN - 1) & -GRAIN;
  }

  /** Returns the word for a limit. A higher limit gives a higher word. */
  public static long encode(long limit, long salt) {
    long check = 0;
    for (long rest = limit ^ salt; rest != 0; rest >>>= CHECK_BITS) {
      check ^= rest;
    }
    return limit | (check & (GRAIN - 1));
  }

  /** Returns the limit in a word, or -1 if the word is damaged. */
  public static long decode(long word, long salt) {
    long limit = word & -GRAIN;
    return encode(limit, salt) == word ? limit : -1;
  }
}
