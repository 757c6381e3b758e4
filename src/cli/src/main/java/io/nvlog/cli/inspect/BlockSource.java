package io.nvlog.cli.inspect;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.FrameSource;
import java.io.IOException;

/** A source that reads its files a block at a time, and keeps the last block in memory. */
abstract class BlockSource implements FrameSource {
  private final byte[] block;
  private long fromLsn;
  private long toLsn;

  /** Makes room for blocks of up to this many bytes. */
  protected BlockSource(int blockLength) {
    this.block = new byte[blockLength];
  }

  /** Fills the array from its start with a range that holds an LSN, and returns that range. */
  protected abstract LsnRange loadBlock(long lsn, byte[] target) throws IOException;

  @Override
  public final void read(long lsn, byte[] target, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      long next = lsn + done;
      if (next < fromLsn || next >= toLsn) {
        toLsn = fromLsn; // a load that fails leaves nothing to trust
        LsnRange loaded = loadBlock(next, block);
        fromLsn = loaded.fromLsn();
        toLsn = loaded.toLsn();
      }
      int part = (int) Math.min(length - done, toLsn - next);
      System.arraycopy(block, (int) (next - fromLsn), target, from + done, part);
      done += part;
    }
  }
}
