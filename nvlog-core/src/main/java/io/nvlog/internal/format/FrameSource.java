package io.nvlog.internal.format;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** The bytes of a log by LSN, for one reader. */
public interface FrameSource extends Closeable {
  /** Copies bytes that lie within one frame or gap. */
  void read(long lsn, byte[] target, int from, int length) throws IOException;

  /** Returns the file that holds an LSN, for an error message. */
  Path fileOf(long lsn);

  /** Returns the end of the gap at this LSN if it has no marker, and otherwise the LSN itself. */
  default long unmarkedGapEnd(long lsn) {
    return lsn;
  }
}
