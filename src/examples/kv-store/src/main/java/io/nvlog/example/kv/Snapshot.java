package io.nvlog.example.kv;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * The map after every commit below an LSN. Its file is that LSN, a {@link Change} for each key, and
 * a checksum. It is read in one piece, so it can be up to 2 GiB.
 */
record Snapshot(long lsn, Map<String, String> entries) {
  static Snapshot load(Path file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
    int end = bytes.limit() - Integer.BYTES;
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.array(), 0, Math.max(end, 0));
    if (end < Long.BYTES || bytes.getInt(end) != (int) checksum.getValue()) {
      throw new IOException(file + " is damaged");
    }
    long lsn = bytes.getLong();
    Map<String, String> entries = new HashMap<>();
    while (bytes.position() < end) {
      Change.parse(bytes).applyTo(entries);
    }
    return new Snapshot(lsn, entries);
  }

  /** Replaces the file durably. A crash leaves the old snapshot or this one. */
  void save(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    try (FileOutputStream stream = new FileOutputStream(draft.toFile())) {
      CRC32C checksum = new CRC32C();
      DataOutputStream out =
          new DataOutputStream(new CheckedOutputStream(new BufferedOutputStream(stream), checksum));
      out.writeLong(lsn);
      for (var entry : entries.entrySet()) {
        out.write(new Change(entry.getKey(), Optional.of(entry.getValue())).toByteArray());
      }
      if (out.size() == Integer.MAX_VALUE) {
        throw new IOException("the map has outgrown a snapshot of 2 GiB");
      }
      out.writeInt((int) checksum.getValue());
      out.flush();
      stream.getFD().sync();
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(file.toAbsolutePath().getParent())) {
      folder.force(true);
    }
  }
}
