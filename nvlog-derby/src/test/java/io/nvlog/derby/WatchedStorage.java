package io.nvlog.derby;

import io.nvlog.derby.internal.database.Storage;
import java.io.IOException;
import java.nio.file.Path;

/** Real files, with a call before each thing that the drainer does to them. */
abstract class WatchedStorage extends Storage {
  enum Operation {
    OPEN,
    WRITE,
    TRUNCATE,
    SYNC,
    SYNC_FOLDER
  }

  abstract void before(Operation operation, Path file) throws IOException;

  @Override
  public Output open(Path path) throws IOException {
    before(Operation.OPEN, path);
    Output file = super.open(path);
    return new Output() {
      @Override
      public void write(long position, byte[] bytes, int length) throws IOException {
        before(Operation.WRITE, path);
        file.write(position, bytes, length);
      }

      @Override
      public void truncate(long length) throws IOException {
        before(Operation.TRUNCATE, path);
        file.truncate(length);
      }

      @Override
      public void sync() throws IOException {
        before(Operation.SYNC, path);
        file.sync();
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    before(Operation.SYNC_FOLDER, folder);
    super.syncFolder(folder);
  }
}
