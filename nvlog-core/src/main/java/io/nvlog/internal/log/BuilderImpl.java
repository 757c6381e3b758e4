package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.CheckpointListener;
import io.nvlog.Durability;
import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.RecoveryReport;
import io.nvlog.internal.backup.Restore;
import io.nvlog.internal.backup.RestoreTarget;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.monitor.Events;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.monitor.RecoveryEvent;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.recovery.Prescan;
import io.nvlog.internal.recovery.Resizer;
import io.nvlog.internal.store.OpenOptions;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** See {@link NvLogBuilder}. Tests construct it with a simulated host. */
public final class BuilderImpl implements NvLogBuilder {
  private static final double MAX_SHARE_OF_RING = 0.9;

  private final Path file;

  private Host host;
  private long capacity;
  private Medium medium = Medium.AUTO;
  private FlushPolicy flushPolicy = FlushPolicy.ON_COMMIT;
  private OpenMode openMode = OpenMode.CREATE_OR_OPEN;
  private @Nullable Path archive;
  private @Nullable Boolean keepArchive;
  private double archiveWatermark = 0.25;
  private long maxArchiveBytes = Long.MAX_VALUE;
  private long maxArchiveMillis = Long.MAX_VALUE;
  private long maxSubscriptionLag = Long.MAX_VALUE;
  private Restore.@Nullable Request restore;
  private double checkpointFraction;
  private @Nullable CheckpointListener checkpointListener;
  private Duration fullTimeout = Duration.ofSeconds(10);
  private Duration flushInterval = Duration.ofMillis(100);
  private Duration writeLatency = Duration.ZERO;

  /** Configures the log in a file of a host. */
  public BuilderImpl(Path file, Host host) {
    this.file = requireNonNull(file, "file");
    this.host = host;
  }

  @Override
  public NvLogBuilder capacity(long bytes) {
    capacity = RingFiles.checkedCapacity(bytes);
    return this;
  }

  @Override
  public NvLogBuilder medium(Medium medium) {
    this.medium = requireNonNull(medium, "medium");
    return this;
  }

  @Override
  public NvLogBuilder flushPolicy(FlushPolicy policy) {
    flushPolicy = requireNonNull(policy, "policy");
    return this;
  }

  @Override
  public NvLogBuilder openMode(OpenMode mode) {
    openMode = requireNonNull(mode, "mode");
    return this;
  }

  @Override
  public NvLogBuilder permissions(Set<PosixFilePermission> permissions) {
    check(
        permissions.contains(PosixFilePermission.OWNER_READ)
            && permissions.contains(PosixFilePermission.OWNER_WRITE),
        "the permissions must let the owner read and write, and are "
            + PosixFilePermissions.toString(permissions));
    host = host.with(host.disk().permitting(permissions));
    return this;
  }

  @Override
  public NvLogBuilder archiveTo(Path folder) {
    archive = requireNonNull(folder, "folder");
    return this;
  }

  @Override
  public NvLogBuilder keepArchive(boolean keep) {
    keepArchive = keep;
    return this;
  }

  @Override
  public NvLogBuilder archiveWatermark(double fraction) {
    check(
        fraction > 0 && fraction <= MAX_SHARE_OF_RING,
        "the archive's watermark must be above 0 and at most 0.9, and is " + fraction);
    archiveWatermark = fraction;
    return this;
  }

  @Override
  public NvLogBuilder maxArchiveSize(long bytes) {
    check(bytes >= 0, "the archive's size must not be negative, and is " + bytes);
    maxArchiveBytes = bytes;
    return this;
  }

  @Override
  public NvLogBuilder maxArchiveAge(Duration age) {
    check(!age.isNegative(), "the archive's age must not be negative, and is " + age);
    maxArchiveMillis = TimeUnit.MILLISECONDS.convert(age);
    return this;
  }

  @Override
  public NvLogBuilder maxSubscriptionLag(long bytes) {
    check(bytes > 0, "the limit on a subscription's lag must be above 0, and is " + bytes);
    maxSubscriptionLag = bytes;
    return this;
  }

  @Override
  public NvLogBuilder onCheckpointNeeded(double fraction, CheckpointListener listener) {
    check(fraction > 0, "the checkpoint threshold must be above 0, and is " + fraction);
    checkpointFraction = fraction;
    checkpointListener = requireNonNull(listener, "listener");
    return this;
  }

  @Override
  public NvLogBuilder fullTimeout(Duration timeout) {
    check(!timeout.isNegative(), "the timeout must not be negative, and is " + timeout);
    fullTimeout = timeout;
    return this;
  }

  @Override
  public NvLogBuilder flushInterval(Duration interval) {
    check(interval.isPositive(), "the flush interval must be positive, and is " + interval);
    flushInterval = interval;
    return this;
  }

  @Override
  public NvLogBuilder emulatedWriteLatency(Duration latency) {
    check(
        !latency.isNegative() && latency.compareTo(Duration.ofSeconds(1)) <= 0,
        "the write latency must be from 0 to 1 s, and is " + latency);
    writeLatency = latency;
    return this;
  }

  @Override
  public NvLogBuilder restoreFrom(Path folder) {
    return restore(new Restore.Request(folder, new RestoreTarget.End()));
  }

  @Override
  public NvLogBuilder restoreFrom(Path folder, long lastLsn) {
    return restore(new Restore.Request(folder, new RestoreTarget.Lsn(lastLsn)));
  }

  @Override
  public NvLogBuilder restoreFrom(Path folder, Instant time) {
    return restore(
        new Restore.Request(folder, new RestoreTarget.Time(requireNonNull(time, "time"))));
  }

  /** As {@link #restoreFrom}, for a caller that shows progress. */
  public NvLogBuilder restore(Restore.Request request) {
    restore = request;
    return this;
  }

  @Override
  public NvLog open() throws IOException {
    checkCombination();
    return restore == null
        ? open(options(openMode), null)
        : Restore.run(
            host, options(openMode), restore, scan -> open(options(OpenMode.OPEN_ONLY), scan));
  }

  private OpenOptions options(OpenMode mode) {
    return new OpenOptions(
        file, mode, capacity, medium, writeLatency.toNanos(), archive, keepArchive);
  }

  private NvLog open(OpenOptions options, @Nullable Prescan prescan) throws IOException {
    var runOptions =
        new RunOptions(
            options.readOnly(),
            flushPolicy,
            TimeUnit.NANOSECONDS.convert(fullTimeout),
            TimeUnit.NANOSECONDS.convert(flushInterval),
            archiveWatermark,
            retention());
    RecoveryEvent event = Events.recovery(file);
    return Resources.gather(
        resources -> {
          OpenedLog opened = Resizer.openWithRoomForUndo(host, options, prescan);
          resources.add(opened.resources());
          RunningLog running = resources.add(new RunningLog(opened, runOptions, host));
          NvLog log = new NvLogImpl(running);
          CheckpointListener listener = checkpointListener;
          running.start(
              listener == null
                  ? null
                  : new CheckpointTrigger(
                      running, checkpointFraction, () -> listener.checkpointNeeded(log)));
          announce(event, log);
          return log;
        });
  }

  private void announce(@Nullable RecoveryEvent event, NvLog log) {
    RecoveryReport report = log.recoveryReport();
    if (event != null) {
      event.finish(log.medium(), report);
    }
    if (openMode != OpenMode.READ_ONLY) {
      if (log.medium() == Medium.FILE && log.durability() != Durability.POWER_LOSS) {
        String warning =
            "its storage is in memory or ignores syncs, so it will not survive a machine crash";
        Messages.log(Level.WARNING, log.file(), warning, null);
      }
      if (report.machineCrashAssumed() || report.headerCopyDamaged()) {
        Messages.log(Level.WARNING, file, report.toString(), null);
      } else if (!report.closedCleanly()) {
        Messages.log(Level.DEBUG, file, report.toString(), null);
      }
    }
  }

  private RetentionLimits retention() {
    return new RetentionLimits(maxSubscriptionLag, maxArchiveBytes, maxArchiveMillis);
  }

  private void checkCombination() {
    check(
        !retention().trimsArchive() || Boolean.TRUE.equals(keepArchive),
        "maxArchiveSize and maxArchiveAge need keepArchive(true) as well");
    check(
        writeLatency.isZero() || medium == Medium.EMULATED_PMEM,
        "an emulated write latency needs the medium EMULATED_PMEM, not " + medium);
    check(
        archive != null || !Boolean.TRUE.equals(keepArchive),
        "keepArchive needs archiveTo as well");
    check(
        archive != null || checkpointFraction <= MAX_SHARE_OF_RING,
        "without an archive the checkpoint threshold must be at most 0.9, and is "
            + checkpointFraction);
  }

  private static void check(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
