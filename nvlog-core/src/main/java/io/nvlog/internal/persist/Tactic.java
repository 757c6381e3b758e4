package io.nvlog.internal.persist;

/**
 * A way of waiting that pays under some loads and costs under others. It is dropped for a while
 * when it keeps failing, and then tried again. One thread at a time keeps its score.
 */
final class Tactic {
  /** A failure outweighs this many successes. */
  private static final int PENALTY = 16;

  /** It takes several failures, so that one pause of the whole machine changes nothing. */
  private static final int MAX_SCORE = 4 * PENALTY;

  private final int pauseRounds;
  private volatile int roundsUntilRetry;
  private int score;

  /** Makes a tactic that is in use, and is dropped for so many rounds at a time. */
  Tactic(int pauseRounds) {
    this.pauseRounds = pauseRounds;
  }

  boolean isInUse() {
    return roundsUntilRetry == 0;
  }

  /** Ends a round. While the tactic is dropped, the outcome does not count. */
  void endRound(boolean failed) {
    int left = roundsUntilRetry;
    if (left > 0) {
      roundsUntilRetry = left - 1;
    } else if (!failed) {
      score = Math.max(0, score - 1);
    } else if (score + PENALTY < MAX_SCORE) {
      score += PENALTY;
    } else {
      roundsUntilRetry = pauseRounds;
    }
  }
}
