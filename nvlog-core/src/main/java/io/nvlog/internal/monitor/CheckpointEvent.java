package io.nvlog.internal.monitor;

import java.nio.file.Path;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** The storing of a checkpoint. */
@Name("io.nvlog.Checkpoint")
@Label("Checkpoint")
@Description("A checkpoint was stored")
public final class CheckpointEvent extends LogEvent {
  @Label("LSN")
  long lsn;

  @Label("Oldest Needed LSN")
  @Description("Below the checkpoint's LSN if a transaction straddles that")
  long oldestNeededLsn;

  CheckpointEvent(Path file) {
    super(file);
    begin();
  }

  /** Ends and records it. */
  public void finish(long checkpointLsn, long retainedLsn) {
    lsn = checkpointLsn;
    oldestNeededLsn = retainedLsn;
    commit();
  }
}
