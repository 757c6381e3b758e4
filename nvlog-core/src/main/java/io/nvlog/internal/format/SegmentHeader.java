package io.nvlog.internal.format;

import io.nvlog.error.LogDamagedException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The start of an archive segment. The frames from {@code fromLsn} to {@code toLsn} follow it just
 * as they stood in the ring, each with its own checksum. With an empty range, it is the file that
 * says whose archive a folder is.
 *
 * <pre>
 *   0  8 bytes  "NVSEG", CR, LF, ^Z
 *   8  u32  CRC32C of bytes 12 to 64
 *  12  u32  format version
 *  16  24 bytes  identity: id and salt
 *  40  u64  first LSN
 *  48  u64  end LSN
 *  56  u32  required features, as in {@link Extensions}
 *  60  u32  zero
 * </pre>
 */
public record SegmentHeader(LogIdentity identity, long fromLsn, long toLsn) {
  /** The bytes of the header. */
  public static final int LENGTH = 64;

  private static final long MAGIC = 0x1a0a_0d47_4553_564eL;
  private static final int CRC = 8;
  private static final int FORMAT = 12;
  private static final int IDENTITY = 16;
  private static final int FROM = IDENTITY + LogIdentity.LENGTH;
  private static final int TO = FROM + Long.BYTES;
  private static final int FEATURES = TO + Long.BYTES;

  /** Returns the header's bytes. */
  public byte[] encode() {
    byte[] bytes = new byte[LENGTH];
    Bytes.putLong(bytes, 0, MAGIC);
    Bytes.putInt(bytes, FORMAT, SuperblockLayout.VERSION);
    identity.write(bytes, IDENTITY);
    Bytes.putLong(bytes, FROM, fromLsn);
    Bytes.putLong(bytes, TO, toLsn);
    Bytes.putInt(bytes, CRC, Bytes.crc(bytes, FORMAT, LENGTH - FORMAT));
    return bytes;
  }

  /** Tells whether these bytes start as a header does. */
  public static boolean hasMagic(byte[] bytes) {
    return Bytes.getLong(bytes, 0) == MAGIC;
  }

  /** Returns the format version in the bytes of a header that {@link #decode} accepts. */
  public static int version(byte[] bytes) {
    return Bytes.getInt(bytes, FORMAT);
  }

  /** Reads the header of a file that should hold the log from {@code lsn} on. */
  public static SegmentHeader decode(Path file, long lsn, byte[] bytes) throws IOException {
    if (!hasMagic(bytes) || Bytes.getInt(bytes, CRC) != Bytes.crc(bytes, FORMAT, LENGTH - FORMAT)) {
      throw new LogDamagedException(file, lsn, "the file's header is unreadable");
    }
    Extensions.checkReadable(file, version(bytes), Bytes.getInt(bytes, FEATURES));
    return new SegmentHeader(
        LogIdentity.read(bytes, IDENTITY), Bytes.getLong(bytes, FROM), Bytes.getLong(bytes, TO));
  }
}
