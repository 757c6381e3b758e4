package io.nvlog.internal.backup;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.OpenMode;
import io.nvlog.error.LogLockedException;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.recovery.Prescan;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.store.ArchiveLink;
import io.nvlog.internal.store.OpenOptions;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new log from a backup. The ring, or a device's header, comes last and atomically. So a
 * crash leaves either the whole log or none, and a failure leaves nothing.
 */
public final class Restore {
  private final Host host;
  private final Disk disk;
  private final OpenOptions options;
  private final Request request;
  private final Path file;
  private final boolean isDevice;
  private final @Nullable RestoredArchive archive;
  private @Nullable Prescan prescan;

  /** What to restore, and who hears how far it has come. */
  public record Request(Path folder, RestoreTarget target, BackupProgress progress) {
    /** Asks for no progress. */
    public Request(Path folder, RestoreTarget target) {
      this(requireNonNull(folder, "folder"), target, BackupProgress.NONE);
    }
  }

  /** Opens the log once it is there. */
  @FunctionalInterface
  public interface Opening<T> {
    /** Opens it, or leaves it closed and throws. */
    T open(@Nullable Prescan prescan) throws IOException;
  }

  private Restore(Host host, OpenOptions options, Request request) throws IOException {
    this.host = host;
    this.disk = host.disk();
    this.options = options;
    this.request = request;
    this.file = disk.resolve(options.file());
    this.isDevice = disk.isDevice(file);
    Path folder = options.archive();
    this.archive = folder == null ? null : new RestoredArchive(host, disk.resolve(folder), file);
  }

  /** Restores a log where the options say, and opens it. */
  public static <T> T run(Host host, OpenOptions options, Request request, Opening<T> opening)
      throws IOException {
    if (options.readOnly() || options.mode() == OpenMode.OPEN_ONLY) {
      throw new IllegalArgumentException(
          "a restore creates a log, so it cannot be " + options.mode());
    }
    Restore restore = new Restore(host, options, request);
    restore.claimed(restore::write);
    try {
      return opening.open(restore.prescan);
    } catch (LogLockedException e) {
      throw e; // another process was quicker, and the log is now that one's
    } catch (IOException | RuntimeException e) {
      Resources.closeAfter(e, () -> restore.claimed(restore::delete));
      throw e;
    }
  }

  @FunctionalInterface
  private interface Step {
    /** Runs with the ring claimed, and with its device, unless it is a file. */
    void run(@Nullable Device device) throws IOException;
  }

  private void claimed(Step step) throws IOException {
    try (Resources resources = new Resources()) {
      Disk.Claim claim = resources.add(disk.claim(file, false));
      Device device = null;
      if (isDevice) {
        device = resources.add(disk.map(file, new Disk.Mapping(Medium.AUTO, false, 0)));
        claim.lockRing();
      }
      step.run(device);
    }
  }

  private void write(@Nullable Device device) throws IOException {
    if (device == null ? disk.exists(file) : !RingFiles.isBlank(device)) {
      throw new FileAlreadyExistsException(
          file.toString(), null, "it exists, and a restore overwrites nothing");
    }
    Catalog catalog = new Catalog(new BackupFolder(disk, request.folder()));
    RestorePlan plan = RestorePlan.of(catalog, request.target());
    ArchiveLink link = new ArchiveLink(disk, file, options);
    ArchiveSetting setting =
        archive == null ? ArchiveSetting.NONE : link.setting(plan.source().archive());
    long elapsedMillis =
        host.scheduler().wallMillis() - catalog.entries().getFirst().taken().toEpochMilli();
    var header =
        new RestoredHeader(
            file, plan, setting, catalog.entries().getLast().endLsn(), elapsedMillis);
    long capacity = header.capacity(options.capacity(), device);
    Superblock block = header.superblock(LogIdentity.random(host.random()), capacity);
    var parts = new PartReader(catalog.folder(), catalog.manifest(), block.identity());
    var frames = new RestoredFrames(parts, block, request.progress());

    try (var _ = archive == null ? null : archive.claim(link)) {
      try {
        if (archive != null) {
          prescan = archive.write(block, frames);
        }
        if (device == null) {
          RingFiles.write(disk, file, block, frames);
        } else {
          fill(device, block, frames);
        }
      } catch (IOException | RuntimeException | Error e) {
        Resources.closeAfter(e, () -> delete(device));
        throw e;
      }
    }
  }

  private static void fill(Device device, Superblock block, RestoredFrames frames)
      throws IOException {
    Ring ring = new Ring(device, block);
    byte[] chunk = new byte[BackupFolder.CALL_LENGTH];
    for (long place = block.ringStart(); place < block.stableLsn(); place += chunk.length) {
      int length = (int) Math.min(chunk.length, block.stableLsn() - place);
      frames.load(place, chunk, 0, length);
      ring.store(place, chunk, 0, length);
      ring.fence(); // before the next load, which may block
    }
    RingFiles.replaceHeader(device, SuperblockLayout.encodeHeader(block));
  }

  private void delete(@Nullable Device device) throws IOException {
    if (device != null) {
      RingFiles.replaceHeader(device, new byte[SuperblockLayout.HEADER_LENGTH]);
    } else if (disk.exists(file)) {
      disk.delete(file);
      disk.syncFolder(requireNonNull(file.getParent()));
    }
    if (archive != null) {
      archive.delete();
    }
  }
}
