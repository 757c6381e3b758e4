package io.nvlog.internal.backup;

import io.nvlog.internal.format.BackupManifest.Part;
import io.nvlog.internal.medium.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Cuts a run of frames into the parts of a backup. For one thread. */
final class PartWriter implements Closeable {
  private final Disk disk;
  private final BackupFolder folder;
  private final NewFiles files;
  private final Pace pace;
  private final List<Part> parts = new ArrayList<>();
  private final byte[] chunk = new byte[Pace.STEP_LENGTH];
  private final CRC32C crc = new CRC32C();

  private Disk.@Nullable Output output;
  private long partLsn;
  private int lead;

  /** The bytes of the part that are in its file, and those that follow them in the chunk. */
  private int written;

  private int filled;

  PartWriter(Disk disk, BackupFolder folder, NewFiles files, Pace pace) {
    this.disk = disk;
    this.folder = folder;
    this.files = files;
    this.pace = pace;
  }

  /** Adds a frame or a gap: the start of an array, and then zeros up to its footprint. */
  void add(long lsn, byte[] bytes, int length, long footprint) throws IOException {
    if (lsn != partLsn + written + filled) {
      endPart();
      partLsn = lsn;
    }
    for (long done = 0; done < footprint; ) {
      if (written + filled == 0) {
        lead = done == 0 ? 0 : (int) Math.min(footprint - done, BackupFolder.MAX_PART_LENGTH);
      }
      int count = (int) Math.min(footprint - done, chunk.length - filled);
      int copied = Math.clamp(length - done, 0, count);
      if (copied > 0) {
        System.arraycopy(bytes, (int) done, chunk, filled, copied);
      }
      Arrays.fill(chunk, filled + copied, filled + count, (byte) 0);
      filled += count;
      done += count;
      if (written + filled == BackupFolder.MAX_PART_LENGTH) {
        endPart();
      } else if (filled == chunk.length) {
        flush();
      }
    }
  }

  /** Ends the last part, and returns them all. */
  List<Part> finish() throws IOException {
    endPart();
    return parts;
  }

  private Disk.Output flush() throws IOException {
    Disk.Output file = output == null ? disk.create(folder.partFile(partLsn), filled) : output;
    output = file;
    crc.update(chunk, 0, filled);
    file.write(chunk, filled);
    if (pace.isGentle()) {
      pace.awaitLull();
      file.sync();
    }
    written += filled;
    filled = 0;
    return file;
  }

  private void endPart() throws IOException {
    if (written + filled > 0) {
      Disk.Output file = flush();
      output = null;
      files.finish(file);
      parts.add(new Part(partLsn, written, lead, (int) crc.getValue()));
      partLsn += written;
      written = 0;
      crc.reset();
    }
  }

  @Override
  public void close() throws IOException {
    if (output != null) {
      output.close();
    }
  }
}
