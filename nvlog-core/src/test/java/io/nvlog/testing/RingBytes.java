package io.nvlog.testing;

import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** Changes the files of a {@link Logs#small} log behind its back. */
public final class RingBytes {
  private RingBytes() {}

  public static long offsetOf(long lsn) {
    return SuperblockLayout.HEADER_LENGTH + lsn % Logs.MIB;
  }

  public static void flip(Path file, long offset) throws IOException {
    flip(file, offset, 0x40);
  }

  /** Inverts the bits of a mask in one byte of a file. Doing it again undoes it. */
  public static void flip(Path file, long offset, int mask) throws IOException {
    try (var access = new RandomAccessFile(file.toFile(), "rw")) {
      access.seek(offset);
      int old = access.read();
      access.seek(offset);
      access.write(old ^ mask);
    }
  }

  public static void overwrite(Path file, long offset, byte[] bytes) throws IOException {
    try (var access = new RandomAccessFile(file.toFile(), "rw")) {
      access.seek(offset);
      access.write(bytes);
    }
  }

  public static void cut(Path file, long length) throws IOException {
    try (var access = new RandomAccessFile(file.toFile(), "rw")) {
      access.setLength(length);
    }
  }

  public static Header header(Path ring) throws IOException {
    return SuperblockLayout.decodeHeader(ring, Files.readAllBytes(ring));
  }

  /** Changes the fields of both copies of a header, and leaves its limit. */
  public static void editHeader(Path ring, UnaryOperator<Superblock> change) throws IOException {
    Header header = header(ring);
    byte[] fields =
        SuperblockLayout.encodeFields(change.apply(header.superblock()), header.sequence() + 1);
    overwrite(ring, 0, fields);
    overwrite(ring, SuperblockLayout.COPY_LENGTH, fields);
  }
}
