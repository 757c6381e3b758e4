package io.nvlog.bench.contender;

import io.nvlog.Medium;
import java.io.IOException;
import java.nio.file.Path;

/** Every log that can be measured. To add one, implement {@link Target} and list it here. */
public enum Contender {
  FLOOR("floor"),
  LOCKED_BUFFER("locked buffer"),
  BARE_FILE("write + fdatasync"),
  NVLOG_PMEM("nvlog PMEM"),
  NVLOG_EMULATED_PMEM("nvlog EMULATED_PMEM"),
  NVLOG_FILE("nvlog FILE"),
  NVLOG_PAGE_CACHE("nvlog PAGE_CACHE");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  /** Returns nvlog on a medium, which must not be {@link Medium#AUTO}. */
  public static Contender nvlog(Medium medium) {
    return valueOf("NVLOG_" + medium.name());
  }

  /** Returns its name in tables. */
  public String label() {
    return label;
  }

  /** Creates its log in a new file. */
  public Target create(Path file, long ringBytes) throws IOException {
    return switch (this) {
      case FLOOR -> new Floor(file, ringBytes);
      case LOCKED_BUFFER -> new LockedBuffer(file, ringBytes);
      case BARE_FILE -> new BareFile(file, ringBytes);
      case NVLOG_PMEM -> new NvLogTarget(file, ringBytes, Medium.PMEM);
      case NVLOG_EMULATED_PMEM -> new NvLogTarget(file, ringBytes, Medium.EMULATED_PMEM);
      case NVLOG_FILE -> new NvLogTarget(file, ringBytes, Medium.FILE);
      case NVLOG_PAGE_CACHE -> new NvLogTarget(file, ringBytes, Medium.PAGE_CACHE);
    };
  }
}
