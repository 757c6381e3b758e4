package io.nvlog.derby.internal.drain;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The LSNs for which one {@link FileMap} holds. An epoch ends when a log file must end early: for a
 * backup, or because the files are to have another size.
 *
 * <p>A writer reads the current epoch, inserts, and then asks whether the epoch {@link #covers} its
 * LSN. The drainer calls {@link #beginEnding} and only then reads where the ring ends. So a writer
 * either reserved before that read, and belongs to this epoch, or sees that it has to wait.
 */
public final class Epoch {
  private static final long ENDING = Long.MIN_VALUE;

  public final FileMap map;
  private volatile long endLsn = Long.MAX_VALUE;
  private volatile @Nullable Epoch next;

  Epoch(FileMap map) {
    this.map = map;
  }

  /** False means "not known yet" while the epoch is ending. */
  public boolean covers(long lsn) {
    return lsn < endLsn;
  }

  void beginEnding() {
    endLsn = ENDING;
  }

  void cancelEnding() {
    endLsn = Long.MAX_VALUE;
  }

  public Epoch end(FileMap nextMap) {
    var successor = new Epoch(nextMap);
    next = successor;
    endLsn = nextMap.startLsn();
    return successor;
  }

  /** Finds an LSN's map, while no epoch is ending. */
  public FileMap mapOf(long lsn) {
    Epoch epoch = this;
    while (!epoch.covers(lsn)) {
      epoch = requireNonNull(epoch.next);
    }
    return epoch.map;
  }
}
