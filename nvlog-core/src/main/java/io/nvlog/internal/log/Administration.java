package io.nvlog.internal.log;

import static java.util.Objects.requireNonNull;

import io.nvlog.LogInfo;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.RecordHandler;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.recovery.OpenedLog;
import io.nvlog.internal.recovery.Opener;
import io.nvlog.internal.recovery.Resizer;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.OpenOptions;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The static methods of {@link NvLog}, which work on logs that are not open. */
public final class Administration {
  private static final Disk.Mapping READING = new Disk.Mapping(Medium.AUTO, true, 0);

  private final Host host;
  private final Disk disk;

  /** Works on the files of a host. */
  public Administration(Host host) {
    this.host = host;
    this.disk = host.disk();
  }

  /** See {@link NvLog#describe}. */
  public LogInfo describe(Path path) throws IOException {
    Path file = disk.resolve(path);
    try (Resources resources = new Resources()) {
      // A device has no lock file, and mapping it here would drop this process's only lock on it.
      if (disk.isDevice(file)) {
        resources.add(disk.claim(file, true));
      }
      return new InfoImpl(
          file, RingFiles.readHeader(file, resources.add(disk.map(file, READING))).superblock());
    }
  }

  /** See {@link NvLog#delete}. */
  public void delete(Path path) throws IOException {
    Path file = disk.resolve(path);
    boolean isDevice = disk.isDevice(file);
    try (Disk.Claim claim = disk.claim(file, false)) {
      try (Device device = disk.map(file, new Disk.Mapping(Medium.AUTO, !isDevice, 0))) {
        claim.lockRing();
        deleteArchive(file, device);
        if (isDevice) {
          RingFiles.replaceHeader(device, new byte[SuperblockLayout.HEADER_LENGTH]);
          return;
        }
      }
      disk.delete(file);
      disk.syncFolder(requireNonNull(file.getParent()));
    }
  }

  private void deleteArchive(Path file, Device device) throws IOException {
    Superblock block;
    try {
      block = RingFiles.readHeader(file, device).superblock();
    } catch (LogDamagedException e) {
      return; // it is a log, so it may go, but it cannot be trusted to name its archive
    }
    // A copy of a ring names the original's archive.
    long original = block.run().fileIdentity();
    boolean isCopy = original != 0 && original != device.fileIdentity();
    if (!block.archive().exists() || block.archive().keep() || isCopy) {
      return;
    }
    Path folder = block.archive().path(file);
    Optional<Archive> archive = Archive.find(disk, folder);
    if (archive.isPresent() && archive.get().identity().equals(block.identity())) {
      try (var _ = disk.claim(Archive.identityFile(folder), false)) {
        archive.get().deleteAll();
      }
    } else if (archive.isEmpty() && disk.exists(folder)) {
      disk.syncFolder(folder); // an earlier deletion may have died just before its own sync
    }
  }

  /** See {@link NvLog#resize}. */
  public void resize(Path path, long bytes) throws IOException {
    long capacity = RingFiles.checkedCapacity(bytes);
    if (disk.isDevice(path)) {
      throw new IllegalArgumentException(path + " is a device, and only a file can be resized");
    }
    Path archive = describe(path).archive().orElse(null);
    OpenedLog log =
        Opener.open(
            host, new OpenOptions(path, OpenMode.OPEN_ONLY, 0, Medium.AUTO, 0, archive, null));
    Resizer.resize(host, log, capacity);
  }

  /** See {@link NvLog#replayArchive}. */
  public long replayArchive(Path folder, long fromLsn, long toLsn, RecordHandler handler)
      throws IOException {
    if (fromLsn < 0 || toLsn < fromLsn) {
      throw new IllegalArgumentException("LSNs " + fromLsn + " to " + toLsn + " are not a range");
    }
    Archive archive =
        Archive.find(disk, folder)
            .orElseThrow(
                () -> new NoSuchFileException(folder.toString(), null, "there is no archive here"));
    long firstLsn = archive.firstLsn(Superblock.FIRST_LSN);
    long endLsn = archive.endLsn(Superblock.FIRST_LSN);
    long startLsn = Math.max(fromLsn, Superblock.FIRST_LSN);
    if (startLsn < firstLsn) {
      throw new LogTruncatedException(folder, startLsn, firstLsn);
    }
    archive.jumps().check(folder, startLsn);
    long beforeLsn = toLsn == Long.MAX_VALUE ? Math.max(endLsn, startLsn) : toLsn + 1;
    if (beforeLsn > endLsn) {
      throw new LogDamagedException(
          folder,
          endLsn,
          "the archive ends here, so a later segment is missing or was never archived");
    }
    archive.requireRange(startLsn, beforeLsn);
    try (var cursor = new FrameCursor(new Frame(archive.identity().salt()), archive.reader())) {
      Commits commits = new Commits(cursor, cursor.frameAtOrAfter(startLsn, firstLsn, endLsn));
      commits.visitAll(beforeLsn, endLsn, RecordImpl.visitor(handler));
      return commits.position();
    }
  }
}
