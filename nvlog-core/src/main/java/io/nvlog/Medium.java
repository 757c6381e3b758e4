package io.nvlog;

/** How a commit becomes durable. A log may be reopened on any medium. */
public enum Medium {
  /** {@link #PMEM} on a DAX file or a DAX device, and {@link #FILE} anywhere else. */
  AUTO,

  /** Stores to persistent memory, and one fence. Refuses anything but DAX. */
  PMEM,

  /** Ordinary writes, with one sync for each group of concurrent commits. */
  FILE,

  /**
   * The {@link #PMEM} code path on any file, for tests and benchmarks. The memory is DRAM, so
   * commits do not survive a power loss. Needs libpmem.
   */
  EMULATED_PMEM,

  /**
   * Plain stores to the mapped file, synced in the background. Commits survive the death of the
   * process; after a power loss the log ends at some earlier commit.
   */
  PAGE_CACHE
}
