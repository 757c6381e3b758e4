package io.nvlog.internal.monitor;

import io.nvlog.Medium;
import io.nvlog.RecoveryReport;
import java.nio.file.Path;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** The opening of a log. */
@Name("io.nvlog.Recovery")
@Label("Recovery")
@Description("A log was created, or opened and recovered")
public final class RecoveryEvent extends LogEvent {
  @Label("Medium")
  String medium = "";

  @Label("Closed Cleanly")
  boolean closedCleanly;

  @Label("Committed Transactions")
  long committedTransactions;

  @Label("Dropped Records")
  long droppedRecords;

  @Label("Report")
  String report = "";

  RecoveryEvent(Path file) {
    super(file);
    begin();
  }

  /** Ends and records it. */
  public void finish(Medium used, RecoveryReport found) {
    if (isEnabled()) {
      medium = used.name();
      closedCleanly = found.closedCleanly();
      committedTransactions = found.committedTransactions();
      droppedRecords = found.tornRecords() + found.orphanedRecords();
      report = found.toString();
      commit();
    }
  }
}
