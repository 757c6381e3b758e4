package io.nvlog.internal.monitor;

import java.nio.file.Path;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** A wait for space. */
@Name("io.nvlog.Stall")
@Label("Stall")
@Description("A writer waited because the ring was full")
@StackTrace
public final class StallEvent extends LogEvent {
  @Label("Space Wanted")
  @DataAmount
  long wantedBytes;

  StallEvent(Path file, int wantedBytes) {
    super(file);
    this.wantedBytes = wantedBytes;
    begin();
  }
}
