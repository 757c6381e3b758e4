package io.nvlog.example.outbox;

import io.nvlog.NvLog;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Backs a log up every 24 hours, while it runs. Each backup copies only what is new. */
public final class NightlyBackup implements AutoCloseable {
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);

  /** Makes the first backup when the clock next shows a time of day. */
  public NightlyBackup(NvLog log, Path folder, LocalTime at, Clock clock) {
    ZonedDateTime now = ZonedDateTime.now(clock);
    ZonedDateTime first = now.with(at).isBefore(now) ? now.plusDays(1).with(at) : now.with(at);
    var _ =
        timer.scheduleAtFixedRate(
            () -> backUp(log, folder),
            Duration.between(now, first).toMillis(),
            Duration.ofDays(1).toMillis(),
            TimeUnit.MILLISECONDS);
  }

  private static void backUp(NvLog log, Path folder) {
    try {
      log.backupTo(folder);
    } catch (IOException | RuntimeException e) {
      // The earlier backups are still good, and the next night tries again.
      System.getLogger("outbox").log(Level.ERROR, "the nightly backup failed", e);
    }
  }

  /** Waits for a backup that is under way, and makes no more. */
  @Override
  public void close() {
    timer.close();
  }
}
