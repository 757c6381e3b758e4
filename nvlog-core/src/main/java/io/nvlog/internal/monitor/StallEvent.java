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

  private StallEvent(Path file) {
    super(file);
  }

  /** Starts to time a wait. */
  public static StallEvent start(Path file, int wantedBytes) {
    StallEvent event = new StallEvent(file);
    event.wantedBytes = wantedBytes;
    event.begin();
    return event;
  }
}
