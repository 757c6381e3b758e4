package io.nvlog.derby;

import java.io.IOException;
import java.util.OptionalLong;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.replication.master.MasterFactory;
import org.apache.derby.shared.common.error.StandardException;

/**
 * Hands a replication master the bytes of the log files, which a stock slave appends to its own.
 */
final class Replication {
  private static final long NOT_A_MASTER = 0;

  private final Drainer drainer;
  private final RingLog log;
  private final RingCopier copier;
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
    startInstant =
        log.call(d -> d.follow((instant, bytes, length) -> ship(master, instant, bytes, length)));
  }

  /** Ships what has been committed, as the stock log would have by now. */
  void stop() {
    if (isMaster() && !drainer.isDraining() && !drainer.isFrozen()) {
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

  private static void ship(MasterFactory master, long lastInstant, byte[] bytes, int length) {
    try {
      master.appendLog(lastInstant, bytes, 0, length);
    } catch (RuntimeException e) {
      // A master that is still connecting has no shipper to wake. That must not stop the database,
      // and a slave notices if a record is missing.
      Monitor.logThrowable(e);
    }
  }
}
