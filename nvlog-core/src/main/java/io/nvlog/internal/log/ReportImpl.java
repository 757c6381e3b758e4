package io.nvlog.internal.log;

import io.nvlog.LsnRange;
import io.nvlog.RecoveryReport;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.recovery.Verdict;
import java.util.List;

/** See {@link RecoveryReport}. */
public record ReportImpl(
    boolean created,
    boolean closedCleanly,
    boolean machineCrashAssumed,
    long committedTransactions,
    long unfinishedTransactions,
    long tornRecords,
    long orphanedRecords,
    List<LsnRange> droppedRanges,
    boolean headerCopyDamaged)
    implements RecoveryReport {

  static RecoveryReport of(OpenedLog log) {
    Verdict.Tally tally = log.verdict().tally();
    return new ReportImpl(
        log.created(),
        log.found().superblock().closedCleanly(),
        tally.machineCrashAssumed(),
        tally.committed(),
        tally.unfinished(),
        tally.torn(),
        tally.orphaned(),
        tally.dropped(),
        log.found().copyDamaged());
  }

  @Override
  public String toString() {
    if (created) {
      return "created a new log";
    }
    StringBuilder line = new StringBuilder(closedCleanly ? "closed cleanly" : "not closed cleanly");
    line.append("; transactions: ").append(committedTransactions).append(" committed");
    line.append(", ").append(unfinishedTransactions).append(" unfinished");
    if (!droppedRanges.isEmpty()) {
      line.append("; dropped from LSN ").append(droppedRanges.getFirst().fromLsn());
      line.append(": ").append(tornRecords).append(" torn");
      line.append(" and ").append(orphanedRecords).append(" orphaned records");
    }
    if (machineCrashAssumed) {
      line.append("; the machine may have crashed, so the newest commits may be missing");
    }
    if (headerCopyDamaged) {
      line.append("; one copy of the header was unreadable");
    }
    return line.toString();
  }
}
