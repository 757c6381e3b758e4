package io.nvlog.bench.contender;

import io.nvlog.Medium;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.FullBuild;
import io.nvlog.bench.support.Series.Role;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;

/** Every log that can be measured. To add one, implement {@link Target} and list it here. */
public enum Contender {
  NVLOG_PMEM("nvlog PMEM", Role.NVLOG),
  NVLOG_EMULATED_PMEM("nvlog EMULATED_PMEM", Role.NVLOG),
  NVLOG_FILE("nvlog FILE", Role.NVLOG),
  NVLOG_PAGE_CACHE("nvlog PAGE_CACHE", Role.NVLOG),
  FLOOR("floor", Role.FLOOR),
  BARE_FILE("write + fdatasync", Role.FLOOR),
  BARE_STREAM("disk bandwidth", Role.FLOOR),
  LOCKED_BUFFER("locked buffer", Role.SCHEME),
  NV_DISK("NV-Disk", Role.SCHEME),
  NV_DISK_DECENTRALIZED("NV-Disk decentralized", Role.SCHEME),
  DISTRIBUTED("distributed logs", Role.SCHEME),
  FANG("Fang's latch", Role.SCHEME),
  LIBPMEMLOG("libpmemlog", Role.PEER),
  MASHONA("Mashona", Role.PEER),
  ROCKSDB("RocksDB", Role.PEER),
  BERKELEY_DB("Berkeley DB JE", Role.PEER),
  ARTEMIS("Artemis journal", Role.PEER),
  CHRONICLE("Chronicle Queue", Role.PEER);

  private final String label;
  private final Role role;

  Contender(String label, Role role) {
    this.label = label;
    this.role = role;
  }

  /** Returns nvlog on a medium, which must not be {@link Medium#AUTO}. */
  public static Contender nvlog(Medium medium) {
    return valueOf("NVLOG_" + medium.name());
  }

  /** Returns its name in tables. */
  public String label() {
    return label;
  }

  /** Returns what sort of thing it is. */
  public Role role() {
    return role;
  }

  /** Tells whether each of its commits waits for a disk, and not for memory. */
  public boolean syncsDisk() {
    return switch (this) {
      case NVLOG_FILE, BARE_FILE, ROCKSDB, BERKELEY_DB, ARTEMIS -> true;
      default -> false;
    };
  }

  /** Tells whether it is meant for persistent memory. */
  public boolean standsForPmem() {
    return !syncsDisk() && this != NVLOG_PAGE_CACHE && this != CHRONICLE && this != BARE_STREAM;
  }

  /** Refuses a load that it would otherwise have to run as something easier. */
  public void requireSupportFor(int records, int latencyNanos) {
    if (records > 1 && (role == Role.FLOOR || role == Role.PEER)) {
      throw new BenchException(label + " is measured with single appends only");
    }
    if (latencyNanos > 0 && role != Role.SCHEME && this != FLOOR && this != NVLOG_EMULATED_PMEM) {
      throw new BenchException(label + " cannot emulate a write latency");
    }
  }

  /**
   * Creates its log.
   *
   * @throws UnavailableException if it cannot run here
   */
  public Target create(Config config) throws IOException {
    requireSupportFor(config.records(), config.latencyNanos());
    return switch (this) {
      case NVLOG_PMEM -> new NvLogTarget(config, Medium.PMEM);
      case NVLOG_EMULATED_PMEM -> new NvLogTarget(config, Medium.EMULATED_PMEM);
      case NVLOG_FILE -> new NvLogTarget(config, Medium.FILE);
      case NVLOG_PAGE_CACHE -> new NvLogTarget(config, Medium.PAGE_CACHE);
      case FLOOR -> new Floor(config);
      case BARE_FILE -> new BareFile(config.path(), config.ringBytes());
      case BARE_STREAM -> new BareStream(config);
      case LOCKED_BUFFER -> new LockedBuffer(config);
      case NV_DISK -> new NvDisk(config);
      case NV_DISK_DECENTRALIZED -> new DecentralizedNvDisk(config);
      case DISTRIBUTED -> new DistributedLogs(config);
      case FANG -> new FangLog(config);
      case LIBPMEMLOG -> peer("Libpmemlog", config);
      case MASHONA -> peer("Mashona", config);
      case ROCKSDB -> peer("RocksDb", config);
      case BERKELEY_DB -> peer("BerkeleyDb", config);
      case ARTEMIS -> peer("Artemis", config);
      case CHRONICLE -> peer("Chronicle", config);
    };
  }

  /** The peers are found by name, as the demo's build leaves them out. */
  private static Target peer(String className, Config config) throws IOException {
    try {
      return Class.forName("io.nvlog.bench.peer." + className)
          .asSubclass(Target.class)
          .getConstructor(Config.class)
          .newInstance(config);
    } catch (InvocationTargetException e) {
      switch (e.getCause()) {
        case IOException failure -> throw failure;
        case LinkageError failure -> throw new UnavailableException("it cannot load: " + failure);
        case null, default -> throw new IOException(className + " did not start", e.getCause());
      }
    } catch (ReflectiveOperationException | NoClassDefFoundError _) {
      throw new UnavailableException(FullBuild.MISSING);
    }
  }
}
