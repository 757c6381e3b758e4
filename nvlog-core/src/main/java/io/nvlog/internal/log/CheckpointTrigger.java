package io.nvlog.internal.log;

import io.nvlog.internal.format.Superblock;
import java.io.IOException;

/** Decides when the application is asked for a checkpoint. It runs on one thread. */
final class CheckpointTrigger implements IoAction {
  /** Writers that wait wake the trigger all the time, and the listener must not be flooded. */
  private static final long REMINDER_NANOS = 100_000_000;

  private final RunningLog log;
  private final long thresholdBytes;
  private final long startLsn;
  private final IoAction listener;

  private long askedCheckpointLsn = -1;
  private long askedNanos;

  /** The checkpoint and the end of the log at the last call that returned. */
  private long answeredCheckpointLsn = -1;

  private long answeredEndLsn;

  CheckpointTrigger(RunningLog log, double fraction, IoAction listener) {
    this.log = log;
    this.thresholdBytes = (long) (fraction * log.opened.ring().capacity());
    this.startLsn = log.end.lsn();
    this.listener = listener;
  }

  @Override
  public void run() throws IOException {
    Superblock block = log.opened.superblocks().current();
    long checkpointLsn = block.checkpoint().lsn();
    long endLsn = log.end.lsn();
    // A call that moved no checkpoint is repeated once the log has grown by as much again.
    long sinceLsn = checkpointLsn == answeredCheckpointLsn ? answeredEndLsn : checkpointLsn;
    long grownBytes = block.jumps().distance(sinceLsn, endLsn);
    boolean due = endLsn > startLsn && grownBytes >= Math.max(1, thresholdBytes);
    boolean starved = !block.archive().exists() && log.backpressure.takeShortage();
    long now = log.host.scheduler().nanoTime();
    boolean askedJustNow = checkpointLsn == askedCheckpointLsn && now - askedNanos < REMINDER_NANOS;
    if ((due || starved) && !askedJustNow && !log.status.isStopped()) {
      askedCheckpointLsn = checkpointLsn;
      askedNanos = now;
      listener.run();
      answeredCheckpointLsn = checkpointLsn;
      answeredEndLsn = endLsn;
    }
  }
}
