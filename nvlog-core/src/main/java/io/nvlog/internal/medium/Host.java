package io.nvlog.internal.medium;

import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** The machine that a log runs on. */
public record Host(Disk disk, Scheduler scheduler, RandomGenerator random, Workers workers) {
  private static final Scheduler SYSTEM_SCHEDULER = new SystemScheduler();
  private static final Workers SYSTEM_WORKERS = new Starter(SYSTEM_SCHEDULER);
  private static final Host SYSTEM =
      new Host(
          new SystemDisk(new Watch(SYSTEM_WORKERS), Access.OWNER_ONLY),
          SYSTEM_SCHEDULER,
          new SecureRandom(),
          SYSTEM_WORKERS);

  /** Makes a machine that shares its background threads with no other. */
  public Host(Disk disk, Scheduler scheduler, RandomGenerator random) {
    this(disk, scheduler, random, new Starter(scheduler));
  }

  /** Returns this machine with another view of its disk. */
  public Host with(Disk other) {
    return new Host(other, scheduler, random, workers);
  }

  /** Returns the real machine. */
  public static Host system() {
    return SYSTEM;
  }
}
