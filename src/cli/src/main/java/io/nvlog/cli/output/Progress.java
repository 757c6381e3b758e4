package io.nvlog.cli.output;

import io.nvlog.cli.inspect.Meter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Tells how far work has come once it has lasted, in whole lines that suit a log file too. */
public final class Progress implements Meter {
  private static final long FIRST_DELAY_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long BYTES_PER_CLOCK_READ = 1 << 20;

  private final Terminal terminal;
  private final LongSupplier nanoClock;
  private long dueNanos;
  private long checkedAtBytes;

  /** Starts the clock. */
  public Progress(Terminal terminal, LongSupplier nanoClock) {
    this.terminal = terminal;
    this.nanoClock = nanoClock;
    this.dueNanos = nanoClock.getAsLong() + FIRST_DELAY_NANOS;
  }

  @Override
  public void advance(String task, long doneBytes, long totalBytes) {
    if (Math.abs(doneBytes - checkedAtBytes) < BYTES_PER_CLOCK_READ) {
      return;
    }
    checkedAtBytes = doneBytes;
    long now = nanoClock.getAsLong();
    if (now - dueNanos >= 0) {
      dueNanos = now + INTERVAL_NANOS;
      long percent = (long) (100.0 * doneBytes / totalBytes);
      terminal.tell(task + ": " + percent + "% of " + Amounts.bytes(totalBytes));
    }
  }
}
