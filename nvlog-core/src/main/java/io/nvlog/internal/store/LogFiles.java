package io.nvlog.internal.store;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.store.Ownership.Standing;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Optional;

/** What is done to a log without recovering it. Each method takes the resolved path of its ring. */
public final class LogFiles {
  static final Disk.Mapping READING = new Disk.Mapping(Medium.AUTO, true, 0);

  private LogFiles() {}

  /** Reads the header of a log. One in a file may be open meanwhile. */
  public static Superblock readSuperblock(Disk disk, Path file) throws IOException {
    try (Resources resources = new Resources()) {
      // A device has no lock file, and mapping it here would drop this process's only lock on it.
      if (disk.isDevice(file)) {
        resources.add(disk.claim(file, true));
      }
      return RingFiles.readHeader(file, resources.add(disk.peek(file))).superblock();
    }
  }

  /** Deletes a closed log, with its archive if that is provably its own and is not kept. */
  public static void delete(Disk disk, Path file) throws IOException {
    boolean isDevice = disk.isDevice(file);
    try (Disk.Claim claim = disk.claim(file, false)) {
      try (Device device = disk.map(file, new Disk.Mapping(Medium.AUTO, !isDevice, 0))) {
        Optional<Superblock> block = lockAndRead(claim, file, device);
        if (!isDevice) {
          claim.requireReplaceable(); // or the ring would stay, without its archive
        }
        if (block.isPresent() && block.get().archive().exists() && !block.get().archive().keep()) {
          deleteArchive(disk, file, block.get());
        }
        if (isDevice) {
          RingFiles.replaceHeader(device, new byte[SuperblockLayout.HEADER_LENGTH]);
          return;
        }
      }
      disk.delete(file.resolveSibling(file.getFileName() + Disk.PARTIAL_SUFFIX));
      disk.delete(file);
      disk.syncFolder(requireNonNull(file.getParent()));
    }
  }

  private static Optional<Superblock> lockAndRead(Disk.Claim claim, Path file, Device device)
      throws IOException {
    claim.lockRing();
    try {
      return Optional.of(RingFiles.readHeader(file, device).superblock());
    } catch (LogDamagedException e) {
      return Optional.empty(); // it is a log, so it may go, but it cannot name its archive
    }
  }

  private static void deleteArchive(Disk disk, Path file, Superblock block) throws IOException {
    Path recorded = block.archive().path(file);
    Ownership ownership = new Ownership(disk, file, block);
    try {
      Path folder = ownership.locate();
      Archive archive = Archive.find(disk, folder).orElse(null);
      if (archive == null) {
        if (disk.exists(recorded)) {
          disk.syncFolder(recorded); // an earlier deletion may have died just before its own sync
        }
      } else if (archive.identity().equals(block.identity())) {
        if (ownership.standing(folder, archive.owner()) == Standing.OWNER) {
          try (var _ = disk.claim(Archive.identityFile(folder), false)) {
            archive.deleteAll();
          }
        } else {
          String message = "the archive in " + folder + " stays, as it may be another copy's";
          Messages.log(Level.WARNING, file, message, null);
        }
      }
    } catch (ArchiveMismatchException e) {
      // This ring is a copy, and the archive is the original's.
    }
  }
}
