package io.nvlog.internal.log;

/** Keeps a part of a running log against checkpoints and trimming, until it is closed. */
final class Hold implements AutoCloseable {
  private final Retention retention;
  private final String holder;
  private volatile long lsn;

  Hold(Retention retention, String holder, long lsn) {
    this.retention = retention;
    this.holder = holder;
    this.lsn = lsn;
  }

  /** Returns who holds, in words that fit in an error message. */
  String holder() {
    return holder;
  }

  /** Returns the LSN from which every frame is kept. */
  long lsn() {
    return lsn;
  }

  /** Lets go of what lies below a frame boundary. */
  void advanceTo(long frameLsn) {
    lsn = Math.max(lsn, frameLsn);
    retention.reconsider();
  }

  @Override
  public void close() {
    retention.release(this);
  }
}
