package io.nvlog.bench.contender;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Creates files whose blocks are all written, so that no later sync has to touch metadata. */
public final class Preallocated {
  /**
   * One page at a time. Linux caches a file in pieces as large as the writes that filled it, and a
   * small write into a large piece is slower, which would handicap the baselines.
   */
  private static final int WRITE_BYTES = 4096;

  private Preallocated() {}

  /** Creates a file of zeros, and leaves it open. */
  public static FileChannel create(Path file, long bytes) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE_NEW, READ, WRITE);
    try {
      ByteBuffer zeros = ByteBuffer.allocateDirect(WRITE_BYTES);
      for (long offset = 0; offset < bytes; ) {
        offset += channel.write(zeros.clear(), offset);
      }
      channel.force(true);
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }
}
