package io.nvlog.internal.recovery;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.Superblock;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The scan of a closed log's first open, made while the log is still being written. That spares the
 * open from reading it all again. For one thread.
 */
public final class Prescan {
  private final Superblock block;
  private final Scan scan;
  private @Nullable Verdict verdict;

  /** Prepares to scan the log that will have this superblock and these frames. */
  public Prescan(Superblock block, FrameSource frames) {
    var cursor = new FrameCursor(new Frame(block.identity().salt()), frames);
    this.block = block;
    this.scan = new Scan(cursor, block, block.stableLsn(), HoleRule.CLOSED);
  }

  /** Scans the frames that start below an LSN. At the log's end, there is a verdict. */
  public void advanceTo(long lsn) throws IOException {
    if (lsn < block.stableLsn()) {
      scan.advanceTo(lsn);
    } else if (verdict == null) {
      verdict = scan.run();
    }
  }

  /** Returns the verdict, if there is one and no other process has changed the log meanwhile. */
  @Nullable Verdict verdictOn(Superblock found) {
    boolean same =
        found.identity().equals(block.identity())
            && found.closedCleanly()
            && found.stableLsn() == block.stableLsn()
            && found.checkpoint().lsn() == block.checkpoint().lsn()
            && found.checkpoint().retainedLsn() == block.checkpoint().retainedLsn();
    return same ? verdict : null;
  }
}
