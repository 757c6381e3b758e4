package io.nvlog.internal.recovery;

/**
 * What became of a transaction.
 *
 * @param id its first LSN
 * @param lastLsn its commit LSN, or else its last frame that counts
 * @param records how many of its records can be read, the rolled-back ones included
 * @param hasUpdates whether any of them may have reached an engine's pages before the commit
 */
public record Fate(
    long id, long lastLsn, Ending ending, Integrity integrity, long records, boolean hasUpdates) {

  /** Tells whether it committed, or may have left updates in an engine's pages. */
  public boolean hadEffect() {
    return ending == Ending.COMMITTED || (hasUpdates && ending != Ending.ABORTED);
  }

  /** How a transaction ended. */
  public enum Ending {
    COMMITTED,
    ABORTED,
    UNFINISHED,

    /** No end was found, and there is damage where one could have been. */
    IN_DOUBT
  }

  /** Whether all of a transaction up to its last frame is there. */
  public enum Integrity {
    WHOLE,

    /** It began before the scan did. */
    BEGAN_EARLIER,

    /** A frame of it is in a damaged range. */
    BROKEN
  }
}
