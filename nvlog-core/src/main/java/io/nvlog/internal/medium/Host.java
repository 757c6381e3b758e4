package io.nvlog.internal.medium;

import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** The machine that a log runs on. */
public record Host(Disk disk, Scheduler scheduler, RandomGenerator random) {
  /** Returns the real machine. */
  public static Host system() {
    return new Host(new SystemDisk(), new SystemScheduler(), new SecureRandom());
  }
}
