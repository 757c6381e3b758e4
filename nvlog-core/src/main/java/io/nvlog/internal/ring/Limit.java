package io.nvlog.internal.ring;

import io.nvlog.internal.format.LimitWord;
import java.io.IOException;

/**
 * Keeps the persisted limit ahead of the writers. No frame passes the limit, so recovery scans no
 * further, and writing resumes there with no LSN used twice.
 *
 * <p>It moves in steps. On persistent memory the writer that reaches it takes the step. On a disk a
 * step costs two syncs, so a background job takes it early, when half of the last one is used.
 */
public final class Limit {
  private static final long MAX_STEP = 64L << 20;

  private final Superblocks superblocks;
  private final Space space;
  private final End end;
  private final long startLsn;

  /** Up to here writers reserve without asking. Never above the limit. */
  private volatile long clearToLsn;

  private volatile Runnable onStep = () -> {};

  /** Takes over the limit of a log that no writer has used yet. */
  public Limit(Superblocks superblocks, Space space, End end) {
    this.superblocks = superblocks;
    this.space = space;
    this.end = end;
    this.startLsn = end.lsn();
    this.clearToLsn = startLsn;
  }

  static long maxStep(long capacity) {
    return Math.min(capacity / 16, MAX_STEP);
  }

  /** Sets what to run, without blocking, each time that the log has grown by a step or a half. */
  public void onStep(Runnable action) {
    onStep = action;
  }

  /** Returns the LSN up to which writers may reserve without {@link #clearTo}. */
  public long clearToLsn() {
    return clearToLsn;
  }

  /** Lets writers reserve up to at least an LSN, for which the ring has room. */
  void clearTo(long endLsn) throws IOException {
    if (endLsn <= clearToLsn) {
      return;
    }
    long nextLsn = nextLimit(endLsn);
    if (endLsn > superblocks.limit()) {
      superblocks.raiseLimit(endLsn, nextLsn);
    }
    // Writers may race here, but the limit only grows, so any of their values will do.
    long limitLsn = superblocks.limit();
    clearToLsn = superblocks.isSlow() ? Math.min(limitLsn, (endLsn + nextLsn) / 2) : limitLsn;
    onStep.run();
  }

  /**
   * Tells whether {@link #raiseAhead} should be called. Until the steps are full, writers do it.
   */
  public boolean isRaisedAhead() {
    return superblocks.isSlow() && end.lsn() - startLsn >= maxStep(space.capacity());
  }

  /** Raises the limit if over a quarter of a step is used, so that no writer has to. */
  public void raiseAhead() throws IOException {
    long endLsn = end.lsn();
    long nextLsn = nextLimit(endLsn);
    long wantedLsn = nextLsn - (nextLsn - endLsn) / 4;
    if (wantedLsn > superblocks.limit()) {
      superblocks.raiseLimit(wantedLsn, nextLsn);
    }
  }

  /**
   * A crash wastes the space up to the limit. So the step starts small and grows with what this run
   * has written, and it shrinks again as the ring fills, lest repeated crashes eat the credit.
   */
  private long nextLimit(long endLsn) {
    long boundLsn = space.headLsn() + space.capacity();
    long slack = Math.max(0, boundLsn - space.credit() - endLsn);
    long step = Math.min(maxStep(space.capacity()), Math.min(endLsn - startLsn, slack / 4));
    return Math.min(LimitWord.roundUp(endLsn + step), boundLsn & -LimitWord.GRAIN);
  }
}
