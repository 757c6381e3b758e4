package io.nvlog.internal.monitor;

import java.nio.file.Path;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** The writing of a segment. */
@Name("io.nvlog.Archive")
@Label("Archive")
@Description("A part of the ring was copied to a segment file, and synced")
public final class ArchiveEvent extends LogEvent {
  @Label("First LSN")
  long fromLsn;

  @Label("Size")
  @DataAmount
  long bytes;

  ArchiveEvent(Path file) {
    super(file);
    begin();
  }

  /** Ends and records it. */
  public void finish(long firstLsn, long endLsn) {
    fromLsn = firstLsn;
    bytes = endLsn - firstLsn;
    commit();
  }
}
