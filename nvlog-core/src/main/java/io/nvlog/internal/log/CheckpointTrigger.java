package io.nvlog.internal.log;

import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import java.io.IOException;

/** Decides when the application is asked for a checkpoint. It runs on one thread. */
final class CheckpointTrigger implements IoAction {
  /** Writers that wait wake the trigger all the time, and the listener must not be flooded. */
  private static final long REMINDER_NANOS = 100_000_000;

  private final Superblocks superblocks;
  private final Status status;
  private final Space space;
  private final Scheduler scheduler;
  private final long thresholdBytes;
  private final long startLsn;
  private final IoAction listener;

  private long answeredCheckpointLsn = -1;
  private long askedCheckpointLsn = -1;
  private long askedNanos;

  CheckpointTrigger(
      OpenedLog log, Space space, Scheduler scheduler, double fraction, IoAction listener) {
    this.superblocks = log.superblocks();
    this.status = log.status();
    this.space = space;
    this.scheduler = scheduler;
    this.thresholdBytes = (long) (fraction * log.ring().capacity());
    this.startLsn = space.tail();
    this.listener = listener;
  }

  @Override
  public void run() throws IOException {
    Superblock block = superblocks.current();
    long checkpointLsn = block.checkpoint().lsn();
    long tail = space.tail();
    boolean due =
        tail > startLsn
            && tail - checkpointLsn >= thresholdBytes
            && checkpointLsn != answeredCheckpointLsn;
    boolean starved = !block.archive().exists() && space.takeShortage();
    boolean askedJustNow =
        checkpointLsn == askedCheckpointLsn && scheduler.nanoTime() - askedNanos < REMINDER_NANOS;
    if ((due || starved) && !askedJustNow && !status.isStopped()) {
      askedCheckpointLsn = checkpointLsn;
      askedNanos = scheduler.nanoTime();
      listener.run();
      answeredCheckpointLsn = checkpointLsn;
    }
  }
}
