package io.nvlog.internal.medium;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** A ring that is read with system calls. For a few reads, that costs far less than a mapping. */
record UnmappedFile(ReadHandle handle, long size) implements Contents {
  static UnmappedFile open(Path ring) throws IOException {
    return Resources.gather(
        resources -> {
          ReadHandle handle = resources.add(ReadHandle.open(ring));
          return new UnmappedFile(handle, handle.file().length());
        });
  }

  @Override
  public void load(long offset, byte[] target, int from, int length) throws IOException {
    RandomAccessFile file = handle.file();
    synchronized (file) {
      file.seek(offset);
      file.readFully(target, from, length);
    }
  }

  @Override
  public void close() throws IOException {
    handle.close();
  }
}
