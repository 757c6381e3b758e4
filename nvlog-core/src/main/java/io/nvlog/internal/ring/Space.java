package io.nvlog.internal.ring;

import io.nvlog.internal.format.LimitWord;

/**
 * The accounts of the ring's room.
 *
 * <p>Writers may fill the <em>usable</em> part. The rest is <em>headroom</em> for the stretch up to
 * the limit, which a crash makes the log skip. An open transaction sets room aside for its end
 * frame and its compensations, so that it can always finish. That room is its <em>credit</em>, and
 * nobody else may take it.
 */
public final class Space {
  private final End end;
  private final long capacity;
  private final long usable;
  private final Cell credit = new Cell(0);

  private volatile long headLsn;

  /** Starts with no credit. */
  public Space(End end, long capacity, long headLsn) {
    this.end = end;
    this.capacity = capacity;
    this.usable = usableOf(capacity);
    this.headLsn = headLsn;
  }

  /** Returns how much of a ring of this size writers may fill. */
  public static long usableOf(long capacity) {
    return capacity - Limit.maxStep(capacity) - 4 * LimitWord.GRAIN;
  }

  /**
   * Returns the room that is left if a frame ends at an LSN. It is negative if the frame may not.
   *
   * @param prepay how much credit its transaction takes with it, which is counted already
   */
  long roomAfter(long endLsn, Priority priority, long prepay) {
    return priority == Priority.PREPAID
        ? headLsn + capacity - LimitWord.roundUp(endLsn)
        : headLsn + shareFor(priority, prepay) - credit.get() - endLsn;
  }

  /** Returns how far a frame may fill the ring. Credit has to stay out of the headroom. */
  public long shareFor(Priority priority, long prepay) {
    return priority != Priority.NEW && prepay == 0 ? usable + (capacity - usable) / 2 : usable;
  }

  /** Sets room aside. */
  public void addCredit(long bytes) {
    credit.add(bytes);
  }

  void removeCredit(long bytes) {
    credit.add(-bytes);
  }

  /** Returns the bytes that are set aside. */
  public long credit() {
    return credit.get();
  }

  /** Returns the bytes that writers may fill in all. */
  public long usable() {
    return usable;
  }

  /** Returns the bytes that can be reserved at once. */
  public long free() {
    return Math.max(0, headLsn + usable - end.lsn() - credit());
  }

  long capacity() {
    return capacity;
  }

  long headLsn() {
    return headLsn;
  }

  void moveHead(long lsn) {
    headLsn = lsn;
  }
}
