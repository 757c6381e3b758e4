package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.drain.Drainer;
import io.nvlog.derby.internal.drain.LogFileWriter;
import io.nvlog.derby.internal.drain.RingCopier;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.derby.iapi.store.replication.master.MasterFactory;
import org.apache.derby.shared.common.error.StandardException;

/**
 * Hands a replication master the bytes of the log files, which a stock slave appends to its own.
 */
final class Replication {
  private static final long NOT_A_MASTER = 0;
  private static final long RETRY_NANOS = 1_000_000;

  private final Drainer drainer;
  private final RingLog log;
  private final RingCopier copier;
  private volatile boolean wanted;
  private volatile long startInstant = NOT_A_MASTER;

  Replication(Drainer drainer, RingLog log, RingCopier copier) {
    this.drainer = drainer;
    this.log = log;
    this.copier = copier;
  }

  /**
   * Derby's procedure is to freeze the database and copy it to the slave first. If it was only
   * booted instead, the slave's log has to end where this one does, which Derby checks.
   */
  void start(MasterFactory master) throws StandardException {
    wanted = true;
    startInstant =
        log.call(d -> d.follow((instant, bytes, length) -> ship(master, instant, bytes, length)));
  }

  /** Ships what has been committed, as the stock log would have by now. */
  void stop() {
    wanted = false;
    if (isMaster() && !drainer.isDraining() && !drainer.freezer().isFrozen()) {
      try {
        drainer.copy();
      } catch (IOException e) {
        // The log has stopped, and says so to whoever needs it next.
      }
    }
    copier.setFollower(LogFileWriter.Follower.NONE);
    startInstant = NOT_A_MASTER;
  }

  boolean isMaster() {
    return startInstant != NOT_A_MASTER;
  }

  /**
   * Returns where the slave's log must end. The master asks only after it has thawed the log, by
   * which time the drainer may have moved on.
   */
  OptionalLong startInstant() {
    long instant = startInstant;
    return instant == NOT_A_MASTER ? OptionalLong.empty() : OptionalLong.of(instant);
  }

  /**
   * Derby thaws the log before it has connected to the slave, and drops what it is given beyond a
   * few buffers meanwhile. So this waits for the connection, which Derby gives five seconds.
   */
  private void ship(MasterFactory master, long lastInstant, byte[] bytes, int length) {
    while (!isConnected(master, lastInstant)) {
      if (!wanted) {
        return;
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
    master.appendLog(lastInstant, bytes, 0, length);
  }

  /** Reporting a flush does nothing in this Derby, but fails until the master has its shipper. */
  private static boolean isConnected(MasterFactory master, long lastInstant) {
    try {
      master.flushedTo(lastInstant);
      return true;
    } catch (NullPointerException noShipperYet) {
      return false;
    }
  }
}
