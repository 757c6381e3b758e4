package io.nvlog.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.error.LogDamagedException;
import java.nio.file.Path;

/**
 * Which of the copies of a ring an archive belongs to. It follows the {@link SegmentHeader} in the
 * archive's identity file, except in format 1.
 *
 * <pre>
 *   0  u32  CRC32C of the rest of the file
 *   4  u64  term
 *  12       the ring's path, a zero byte and the folder's path, in UTF-8
 * </pre>
 *
 * @param term a random number that the ring has too, in its {@link Terms}
 * @param ring where the ring was when the term began
 * @param folder where the archive was then
 */
public record ArchiveOwner(long term, String ring, String folder) {
  /** No record is longer. */
  public static final int MAX_LENGTH = 16 << 10;

  private static final int TERM = 4;
  private static final int PATHS = 12;

  /** Returns its bytes. */
  public byte[] encode() {
    byte[] paths = (ring + '\0' + folder).getBytes(UTF_8);
    byte[] bytes = new byte[PATHS + paths.length];
    Bytes.putLong(bytes, TERM, term);
    System.arraycopy(paths, 0, bytes, PATHS, paths.length);
    Bytes.putInt(bytes, 0, Bytes.crc(bytes, TERM, bytes.length - TERM));
    return bytes;
  }

  /** Reads what follows the header in an identity file. */
  public static ArchiveOwner decode(Path file, byte[] bytes) throws LogDamagedException {
    if (bytes.length > PATHS
        && Bytes.getInt(bytes, 0) == Bytes.crc(bytes, TERM, bytes.length - TERM)) {
      String[] paths = new String(bytes, PATHS, bytes.length - PATHS, UTF_8).split("\0", -1);
      if (paths.length == 2) {
        return new ArchiveOwner(Bytes.getLong(bytes, TERM), paths[0], paths[1]);
      }
    }
    throw new LogDamagedException(file, 0, "the record of the archive's ring is unreadable");
  }
}
