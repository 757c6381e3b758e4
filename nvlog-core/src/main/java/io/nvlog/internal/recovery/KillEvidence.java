package io.nvlog.internal.recovery;

import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Tells whether a ring is exactly as a kill would have left it. Its writer can then be taken to
 * have died in each hole, whatever became of the page cache afterwards.
 */
final class KillEvidence {
  private KillEvidence() {}

  /** Tells whether the claims reach every frame, and cover every hole before their end. */
  static boolean isComplete(Path ring, Header header, HoleRule.FileReader file, ClaimPage claims)
      throws IOException {
    Superblock block = header.superblock();
    var layout = new Frame(block.identity().salt());
    try (FrameCursor cursor = new FrameCursor(layout, new Source(ring, block, file))) {
      for (long lsn = block.stableLsn(); lsn < header.limit(); ) {
        if (cursor.tryLoad(lsn, header.limit())) {
          lsn = cursor.endLsn();
          if (cursor.type() != FrameType.GAP && lsn > claims.reachedLsn()) {
            return false;
          }
        } else if (lsn < claims.reachedLsn() && !claims.covers(lsn)) {
          return false;
        } else {
          lsn += Frame.LINE;
        }
      }
    }
    return claims.reachedLsn() >= block.stableLsn();
  }

  private record Source(Path ring, Superblock block, HoleRule.FileReader file)
      implements FrameSource {
    @Override
    public void read(long lsn, byte[] target, int from, int length) throws IOException {
      long offset = block.jumps().place(lsn) % block.capacity();
      int first = (int) Math.min(length, block.capacity() - offset);
      file.load(SuperblockLayout.HEADER_LENGTH + offset, target, from, first);
      file.load(SuperblockLayout.HEADER_LENGTH, target, from + first, length - first);
    }

    @Override
    public Path fileOf(long lsn) {
      return ring;
    }

    @Override
    public void close() {}
  }
}
