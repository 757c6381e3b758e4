package io.nvlog.internal.ring;

/** What right a frame has to room in a ring that is nearly full. */
public enum Priority {
  /** The first frame of a transaction. It leaves room for the writers that already wait. */
  NEW,

  /**
   * A later frame. Its transaction may be what keeps the ring from being freed, so if it waited
   * with the rest it would wait for itself. It goes first, and may use half of the headroom.
   */
  BEGUN,

  /**
   * As {@link #BEGUN}, for an undo that was too large to prepay. It is never refused: it waits for
   * as long as the archive makes room, and stops the log if the archive cannot.
   */
  UNDO,

  /** A frame that its transaction has set room aside for. */
  PREPAID
}
