package io.nvlog.derby.internal.drain;

import io.nvlog.NvLog;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Brings the log files to an end that a Derby without nvlog can recover from, for a backup, a
 * freeze or a shutdown. It waits until they are {@linkplain RingCopier#syncAtRest at rest}.
 */
public final class Freezer {
  /**
   * Some five seconds' worth. Derby is at rest again within microseconds, unless a thread has lost
   * its core or is stuck. A clock would also count the waits for a thaw or for a slow disk.
   */
  private static final int MAX_TRIES_FOR_REST = 20_000;

  private static final long RETRY_NANOS = 200_000;

  private final NvLog ring;
  private final RingCopier copier;
  private final DrainGate gate;

  /** Returns the mark once it has synced at rest, or null. */
  @FunctionalInterface
  private interface Attempt {
    @Nullable Mark make(boolean insist) throws IOException;
  }

  Freezer(NvLog ring, RingCopier copier, DrainGate gate) {
    this.ring = ring;
    this.copier = copier;
    this.gate = gate;
  }

  public boolean isFrozen() {
    return gate.isFrozen();
  }

  /** Ends the current log file, and returns the instant at which it ends. */
  public long endFile(int logSwitchInterval) throws IOException {
    return atRest(insist -> gate.getWhenThawed(() -> tryEndFile(logSwitchInterval, insist)))
        .endInstant();
  }

  /**
   * Leaves the files complete, and the mark closed. They stay so, and no commit is acknowledged,
   * until {@link #thaw}.
   */
  public void freeze() throws IOException {
    atRest(
        insist ->
            gate.get(
                () -> isFrozen() || gate.copying(() -> tryFreeze(insist)) ? copier.mark() : null));
  }

  public void thaw() throws IOException {
    gate.run(
        () -> {
          copier.setOpen(true);
          gate.thaw();
        });
  }

  private @Nullable Mark tryEndFile(int logSwitchInterval, boolean insist) throws IOException {
    return gate.copying(() -> copier.endFile(logSwitchInterval, insist)) ? copier.mark() : null;
  }

  private boolean tryFreeze(boolean insist) throws IOException {
    gate.freeze(); // first: a commit that misses this is below the end read next
    if (!copier.syncAtRest(ring.endLsn(), insist)) {
      gate.thaw();
      return false;
    }
    copier.setOpen(false);
    return true;
  }

  /** The locks are free between attempts, as the thread that is waited for may need them. */
  private static Mark atRest(Attempt attempt) throws IOException {
    boolean interrupted = false;
    try {
      for (int tries = 1; ; tries++) {
        Mark mark = attempt.make(tries >= MAX_TRIES_FOR_REST);
        if (mark != null) {
          return mark;
        }
        interrupted |= Thread.interrupted(); // or it would not park
        LockSupport.parkNanos(RETRY_NANOS);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
