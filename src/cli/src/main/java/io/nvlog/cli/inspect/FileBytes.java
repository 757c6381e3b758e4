package io.nvlog.cli.inspect;

import io.nvlog.Medium;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A file or a DAX device, open for reading. A file is not mapped, so that a bad sector is an
 * exception and not a signal, and a hole on tmpfs stays a hole.
 */
record FileBytes(Disk.Input input, long size) implements Closeable {
  static FileBytes open(Disk disk, Path path) throws IOException {
    if (!disk.isDevice(path)) {
      long size = disk.size(path);
      return new FileBytes(disk.open(path), size);
    }
    Device device = disk.map(path, new Disk.Mapping(Medium.AUTO, true, 0));
    return new FileBytes(
        new Disk.Input() {
          @Override
          public void read(long offset, byte[] target, int from, int length) throws IOException {
            device.load(offset, target, from, length);
          }

          @Override
          public void close() throws IOException {
            device.close();
          }
        },
        device.size());
  }

  /** Returns the first bytes, with zeros for those that the file lacks. */
  byte[] start(int length) throws IOException {
    byte[] bytes = new byte[length];
    input.read(0, bytes, 0, (int) Math.min(length, size));
    return bytes;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
