package io.nvlog.internal.format;

import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The list of a backup's files. A file that it does not list is no part of the backup.
 *
 * <pre>
 *   0  8 bytes  "NVBAK", CR, LF, ^Z
 *   8  u32  CRC32C from byte 12 to the end
 *  12  u32  format version
 *  16  24 bytes  identity: id and salt
 *  40  u32  required features, as in {@link Extensions}
 *  44  u32  number of parts
 *  48  u32  number of points
 *  52  u64  LSN of the last frame
 *  60  u32  CRC32C of its first 16 bytes
 *  64       each part: u64 first LSN, u32 length, u32 lead, u32 CRC32C
 *           each point: u32 length, u32 CRC32C
 * </pre>
 *
 * @param identity whose backup this is
 * @param parts the files of frames, in order
 * @param points the files that each hold a {@link BackupPoint}, oldest first, numbered from 1
 * @param lastFrame tells the history that was backed up from another with the same identity
 */
public record BackupManifest(
    LogIdentity identity, List<Part> parts, List<PointFile> points, Fingerprint lastFrame) {

  private static final long MAGIC = 0x1a0a_0d4b_4142_564eL;
  private static final int CRC = 8;
  private static final int FORMAT = 12;
  private static final int IDENTITY = 16;
  private static final int FEATURES = IDENTITY + LogIdentity.LENGTH;
  private static final int HEADER_LENGTH = 64;
  private static final int PART_LENGTH = 20;
  private static final int POINT_LENGTH = 8;

  /**
   * A file that holds a stretch of the log, which may begin and end inside a frame.
   *
   * @param lead how many bytes at its start belong to a frame or a gap that began earlier
   */
  public record Part(long fromLsn, int length, int lead, int crc) {
    /** Returns the first LSN after it. */
    public long toLsn() {
      return fromLsn + length;
    }
  }

  /** A file that holds a point. */
  public record PointFile(int length, int crc) {}

  /** Returns the checksum of a file that holds the start of an array. */
  public static int checksum(byte[] content, int length) {
    return Bytes.crc(content, 0, length);
  }

  /** Tells a frame from any other at its LSN, by a checksum of its stamp and its check. */
  public record Fingerprint(long lsn, int crc) {
    /** Takes that of a frame or a marker. */
    public static Fingerprint of(long lsn, byte[] bytes) {
      return new Fingerprint(lsn, Bytes.crc(bytes, 0, Frame.GAP_MARKER_LENGTH));
    }
  }

  /** Returns the manifest of a folder in which no backup has finished yet. */
  public static BackupManifest empty(LogIdentity identity) {
    return new BackupManifest(identity, List.of(), List.of(), new Fingerprint(0, 0));
  }

  /** Returns where the newest part ends, or 0 if there is none. */
  public long endLsn() {
    return parts.isEmpty() ? 0 : parts.getLast().toLsn();
  }

  /** Returns the length of all parts together. */
  public long frameBytes() {
    return parts.stream().mapToLong(Part::length).sum();
  }

  /** Returns its bytes. */
  public byte[] encode() {
    byte[] bytes =
        new byte[HEADER_LENGTH + parts.size() * PART_LENGTH + points.size() * POINT_LENGTH];
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    out.putLong(MAGIC).putInt(FORMAT, SuperblockLayout.VERSION);
    identity.write(bytes, IDENTITY);
    out.position(FEATURES).putInt(0).putInt(parts.size()).putInt(points.size());
    out.putLong(lastFrame.lsn()).putInt(lastFrame.crc());
    for (Part part : parts) {
      out.putLong(part.fromLsn()).putInt(part.length()).putInt(part.lead()).putInt(part.crc());
    }
    for (PointFile point : points) {
      out.putInt(point.length()).putInt(point.crc());
    }
    out.putInt(CRC, Bytes.crc(bytes, FORMAT, bytes.length - FORMAT));
    return bytes;
  }

  /**
   * Reads the bytes of a file.
   *
   * @throws LogFormatException if a newer release wrote it
   */
  public static BackupManifest decode(Path file, byte[] bytes) throws IOException {
    if (bytes.length < HEADER_LENGTH
        || Bytes.getLong(bytes, 0) != MAGIC
        || Bytes.getInt(bytes, CRC) != Bytes.crc(bytes, FORMAT, bytes.length - FORMAT)) {
      throw new LogDamagedException(file, 0, "the list of the backup's files is unreadable");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(FEATURES);
    Extensions.checkReadable(file, in.getInt(FORMAT), in.getInt());
    int parts = in.getInt();
    int points = in.getInt();
    var lastFrame = new Fingerprint(in.getLong(), in.getInt());
    return new BackupManifest(
        LogIdentity.read(bytes, IDENTITY),
        Stream.generate(() -> new Part(in.getLong(), in.getInt(), in.getInt(), in.getInt()))
            .limit(parts)
            .toList(),
        Stream.generate(() -> new PointFile(in.getInt(), in.getInt())).limit(points).toList(),
        lastFrame);
  }
}
