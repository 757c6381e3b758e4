package io.nvlog.internal.recovery;

import io.nvlog.LsnRange;
import java.util.List;

/**
 * What a scan decided.
 *
 * @param endLsn where writing resumes
 * @param stableLsn below this, all was on stable storage before the crash
 * @param gaps what holds nothing from the recorded stable LSN on, and so is to be sealed
 * @param losers the unfinished transactions that have updates to undo
 * @param tally the figures for the report
 */
public record Verdict(
    long endLsn, long stableLsn, List<LsnRange> gaps, List<Loser> losers, Tally tally) {

  /**
   * An unfinished transaction.
   *
   * @param firstLsn its first frame
   * @param lastLsn the last frame of its unbroken prefix
   * @param undoBudget the space that its remaining compensations were promised
   */
  public record Loser(long firstLsn, long lastLsn, long undoBudget) {}

  /** The figures of {@link io.nvlog.RecoveryReport}. */
  public record Tally(
      boolean machineCrashAssumed,
      long committed,
      long unfinished,
      long torn,
      long orphaned,
      List<LsnRange> dropped) {}
}
