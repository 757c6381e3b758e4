package io.nvlog;

/** The worst event that an acknowledged commit survives. */
public enum Durability {
  /** The death of the process. A machine crash can lose the newest commits; on tmpfs, the file. */
  PROCESS_CRASH,

  /** A machine crash or a power loss too. */
  POWER_LOSS
}
