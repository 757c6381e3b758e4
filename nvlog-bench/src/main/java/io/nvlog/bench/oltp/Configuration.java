package io.nvlog.bench.oltp;

import java.util.List;

/** Where Derby keeps its tables and its log, and whose log it is. */
public enum Configuration {
  /** Derby's own log, with everything on the disk. */
  STOCK_DISK("stock, disk"),
  /** Tables on the disk, and nvlog's ring beside them as a {@code FILE}. */
  NVLOG_DISK("nvlog, disk"),
  /** The same, with early lock release. */
  NVLOG_DISK_EARLY("nvlog, disk, early release"),
  /** Tables on the disk, and Derby's own log on the NVRAM mount: Huang's log-in-NVRAM. */
  STOCK_LOG_NVRAM("stock, log in NVRAM"),
  /** Derby's own log, with everything on the NVRAM mount: Huang's all-in-NVRAM, or NV-Disk. */
  STOCK_ALL_NVRAM("stock, all in NVRAM"),
  /** Tables and drained log files on the disk, and nvlog's ring on the NVRAM mount. */
  NVLOG("nvlog, ring in NVRAM");

  /** The four that Huang et al. compare. */
  public static final List<Configuration> STANDARD =
      List.of(STOCK_DISK, STOCK_LOG_NVRAM, STOCK_ALL_NVRAM, NVLOG);

  /** Those with one disk and one durability. */
  public static final List<Configuration> SAME_DISK =
      List.of(STOCK_DISK, NVLOG_DISK, NVLOG_DISK_EARLY);

  private final String label;

  Configuration(String label) {
    this.label = label;
  }

  /** Returns its name in tables and plots. */
  public String label() {
    return label;
  }

  /** Tells whether nvlog replaces Derby's log. */
  public boolean usesNvlog() {
    return this == NVLOG || this == NVLOG_DISK || this == NVLOG_DISK_EARLY;
  }

  /** Tells whether a transaction gives up its locks before its commit is durable. */
  public boolean releasesEarly() {
    return this == NVLOG_DISK_EARLY;
  }

  /** Names its JVM, which it shares with those that run the same code. */
  String engine() {
    if (releasesEarly()) {
      return "nvlog-early";
    }
    return usesNvlog() ? "nvlog" : "stock";
  }

  /** Tells whether a commit is written to the NVRAM mount. */
  public boolean commitsToNvram() {
    return !SAME_DISK.contains(this);
  }
}
