package io.nvlog.internal.monitor;

import java.nio.file.Path;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.StackTrace;

/** What nvlog's flight-recorder events share. None is on the path of an append that has room. */
@Category("nvlog")
@StackTrace(false)
abstract class LogEvent extends Event {
  @Label("Ring")
  protected String ring;

  LogEvent(Path file) {
    ring = file.toString();
  }
}
