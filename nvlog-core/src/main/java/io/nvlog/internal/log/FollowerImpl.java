package io.nvlog.internal.log;

import io.nvlog.LogTail;
import io.nvlog.NvLog;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.follow.LiveLog;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** See {@link NvLog#follow}. The writer knows nothing of it, so it polls. */
public final class FollowerImpl extends PollingTail implements LogTail {
  private static final long PAUSE_NANOS = 1_000_000;

  /** Waking up is most of an idle follower's cost, and half of this is its usual delay. */
  private static final long IDLE_PAUSE_NANOS = 3_300_000;

  private static final long IDLE_AFTER_NANOS = 100_000_000;

  /** The pause then grows with the silence. A wake-up can cost 40 microseconds. */
  private static final int SILENCE_PER_PAUSE = 100;

  private static final long MAX_PAUSE_NANOS = 10_000_000;

  private final LiveLog log;
  private final FrameCursor cursor;
  private final long startLsn;

  /** Null until the log is durable up to where the follower starts. */
  private @Nullable Commits commits;

  private long durableLsn;
  private long newsNanos;

  private FollowerImpl(LiveLog log, Scheduler scheduler, FrameCursor cursor, long startLsn) {
    super(scheduler);
    this.log = log;
    this.cursor = cursor;
    this.startLsn = startLsn;
  }

  /** Follows the log in a file of a host. */
  public static LogTail open(Host host, Path file, long position) throws IOException {
    return Resources.gather(
        resources -> {
          LiveLog log = resources.add(LiveLog.open(host, file));
          log.header().jumps().check(log.file(), position);
          if (position < 0 || position > log.limit()) {
            throw new IllegalArgumentException(
                "LSN %d is outside the log, which is durable up to %d"
                    .formatted(position, log.advanceDurable()));
          }
          FrameCursor cursor = resources.add(log.cursor());
          while (true) {
            long startLsn = position == 0 ? log.firstLsn() : position;
            var follower = new FollowerImpl(log, host.scheduler(), cursor, startLsn);
            try {
              follower.advance();
              return follower;
            } catch (LogTruncatedException e) {
              if (position != 0 || e.firstLsn() <= startLsn) {
                throw e;
              }
            }
          }
        });
  }

  @Override
  boolean visitNext(RecordVisitor visitor) throws IOException {
    if (visitDurable(visitor) || (advance() && visitDurable(visitor))) {
      return true;
    }
    cursor.close(); // or it would keep segments on the disk that the writer has deleted
    return false;
  }

  @Override
  void await(long nanos) throws IOException {
    long start = scheduler.nanoTime();
    long silenceNanos = start - newsNanos;
    if (silenceNanos < IDLE_AFTER_NANOS) {
      scheduler.park(Math.min(nanos, Math.min(PAUSE_NANOS, log.nanosUntilAdvance())));
      return;
    }
    // After each sleep the caches are cold, so an idle follower does as little as it can.
    long pauseNanos =
        Math.clamp(silenceNanos / SILENCE_PER_PAUSE, IDLE_PAUSE_NANOS, MAX_PAUSE_NANOS);
    long leftNanos = Math.min(nanos, IDLE_AFTER_NANOS);
    long endNanos = start + leftNanos;
    do {
      scheduler.park(Math.min(leftNanos, Math.min(pauseNanos, log.nanosUntilAdvance())));
      leftNanos = endNanos - scheduler.nanoTime();
    } while (leftNanos > 0 && !Thread.currentThread().isInterrupted() && log.looksQuiet());
  }

  private boolean visitDurable(RecordVisitor visitor) throws IOException {
    return commits != null && commits.visitNext(durableLsn, durableLsn, visitor);
  }

  /** Returns whether more of the log is durable. */
  private boolean advance() throws IOException {
    long lsn = log.advanceDurable();
    if (commits == null && lsn >= startLsn) {
      commits = new Commits(cursor, log.seek(cursor, startLsn, lsn));
    }
    if (lsn <= durableLsn) {
      return false;
    }
    durableLsn = lsn;
    newsNanos = scheduler.nanoTime();
    return true;
  }

  @Override
  public long position() {
    return commits == null ? startLsn : commits.position();
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      try (log) {
        cursor.close();
      }
    }
  }
}
