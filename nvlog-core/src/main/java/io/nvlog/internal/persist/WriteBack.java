package io.nvlog.internal.persist;

import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.ring.Lane;
import java.io.IOException;

/**
 * {@code PAGE_CACHE}: a commit is a copy into the mapped file, which outlives the process. The
 * kernel and the log's background flush write it back later.
 */
final class WriteBack extends Persistence {
  private final boolean commitsInOrder;

  WriteBack(Parts parts, AtHole atHole) {
    super(parts);
    this.commitsInOrder = atHole.stops();
  }

  /**
   * A commit need not wait for a slower writer, as long as recovery can tell that writer's hole
   * from a lost page. It goes by the writers' claims, which a power loss may tear. So without a
   * boot id to rule one out, no commit may pass a hole.
   */
  static AtHole atHole(long bootId) {
    return bootId == 0 ? AtHole.STOP_UNSYNCED : AtHole.STEP_OVER_CLAIMED;
  }

  @Override
  public void put(Lane lane, long lsn, byte[] frames, int at, int size, boolean mayStage)
      throws IOException {
    ring.store(lsn, frames, at, size);
  }

  @Override
  public void awaitDurable(long lsn) throws IOException {
    if (commitsInOrder) {
      awaitWritten(lsn);
    }
  }

  @Override
  public long advanceWritten() throws IOException {
    if (watermarks.written() < watermarks.end()) {
      watermarks.raiseWritten(watermarks.filled());
    }
    return watermarks.written();
  }
}
