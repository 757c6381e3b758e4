/** A write-ahead log for persistent memory and ordinary disks. Start at {@link io.nvlog.NvLog}. */
module io.nvlog {
  requires jdk.jfr;
  requires jdk.nio.mapmode;
  requires static org.jspecify;

  exports io.nvlog;
  exports io.nvlog.engine;
  exports io.nvlog.error;
}
