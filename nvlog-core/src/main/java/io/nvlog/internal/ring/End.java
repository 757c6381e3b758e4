package io.nvlog.internal.ring;

/**
 * The end of the log: the next LSN to give out, and the one word that all writers change.
 *
 * <p>LSNs of frames are multiples of 64, which leaves the word's low bits for flags. A writer
 * expects a word without flags, so a flag sends every writer to its slow path, at no cost to the
 * fast one.
 */
public final class End {
  private static final long STOPPED = 1;
  private static final long WATCHED = 2;
  private static final long FLAGS = STOPPED | WATCHED;

  private final Cell word;
  private volatile Runnable onWrite = () -> {};

  /** Starts at an LSN. Once the log has stopped, the end moves no more. */
  public End(long lsn, Status status) {
    this.word = new Cell(lsn);
    status.whenStopped(() -> word.setBits(STOPPED));
  }

  /** Returns the next LSN. */
  public long lsn() {
    return word.get() & ~FLAGS;
  }

  /** Sets what the first writer after a {@link #watch} runs. It must not block. */
  public void onWrite(Runnable action) {
    onWrite = action;
  }

  /**
   * Has the next writer run the action of {@link #onWrite}, so that the caller can sleep.
   *
   * @return false if the end is no longer at the LSN that the caller has seen
   */
  public boolean watch(long seenLsn) {
    return (word.compareAndExchange(seenLsn, seenLsn | WATCHED) & ~FLAGS) == seenLsn;
  }

  /** Ends the watch, if there is one, for a writer that is about to reserve. */
  void announceWrite() {
    long lsn = lsn();
    if (word.compareAndExchange(lsn | WATCHED, lsn) == (lsn | WATCHED)) {
      onWrite.run();
    }
  }

  /** Returns the LSN with its flags. */
  long word() {
    return word.get();
  }

  /** As {@link #word}, and takes the cache line for this CPU, so that a move costs no more. */
  long fetchWord() {
    return word.compareAndExchange(0, 0);
  }

  /** Moves the end if it is at {@code fromLsn}, and returns the word that was there. */
  long tryMove(long fromLsn, long toLsn) {
    return word.compareAndExchange(fromLsn, toLsn);
  }

  static long flags(long word) {
    return word & FLAGS;
  }
}
