package io.nvlog.internal.medium;

import java.io.Closeable;
import java.io.IOException;

/**
 * A ring that another process writes. What that process has stored can be seen before it is on
 * stable storage, and read permission is enough to put it there.
 */
public interface Observed extends Closeable {
  /** Returns a read-only mapping, which is closed with this. */
  Device device();

  /** Syncs the file. It throws if any write-back has failed since this was opened. */
  void sync() throws IOException;

  /** Writes back the cache lines of a range of persistent memory, or throws if it cannot. */
  void flush(long offset, long length) throws IOException;
}
