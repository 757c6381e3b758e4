package io.nvlog.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether a folder is the archive of a ring. The log's identity counts, not the path. */
public final class ArchiveLink {
  private final Disk disk;
  private final Path file;
  private final OpenOptions options;
  private final @Nullable Path named;

  /** Prepares to link the ring in a file to the archive that the options name, if any. */
  public ArchiveLink(Disk disk, Path file, OpenOptions options) throws IOException {
    this.disk = disk;
    this.file = file;
    this.options = options;
    Path folder = options.archive();
    this.named = folder == null ? null : disk.resolve(folder);
    if (named != null
        && named.toString().getBytes(UTF_8).length > SuperblockLayout.MAX_PATH_LENGTH) {
      throw new IllegalArgumentException(
          "the archive's path is longer than " + SuperblockLayout.MAX_PATH_LENGTH + " bytes");
    }
  }

  /** Returns what a new log records, after checking that the folder is free. */
  public ArchiveSetting settingForNewLog() throws IOException {
    if (named != null) {
      if (Archive.hasFiles(disk, named)) {
        throw new ArchiveMismatchException(
            file,
            "there is no log here, but "
                + named
                + " holds the archive of one; bring that log back,"
                + " or name another folder");
      }
      disk.createFolder(named);
    }
    return setting(ArchiveSetting.NONE);
  }

  /** Returns what the log records from now on. */
  public ArchiveSetting setting(ArchiveSetting recorded) {
    if (named == null) {
      return recorded;
    }
    return new ArchiveSetting(
        named.toString(), Objects.requireNonNullElse(options.keepArchive(), recorded.keep()));
  }

  /** Finds and claims the log's archive, if it has one, and checks that it has what is needed. */
  public @Nullable Archive attach(Superblock block, Resources resources) throws IOException {
    String recorded = block.archive().folder();
    if (recorded.isEmpty()) {
      if (named != null) {
        throw new ArchiveMismatchException(
            file, "the log was created without an archive, so it cannot archive to " + named);
      }
      return null;
    }
    if (named == null && !options.readOnly()) {
      throw new ArchiveMismatchException(
          file, "the log has its archive in " + recorded + "; name it with archiveTo");
    }
    Path folder = named == null ? block.archive().path(file) : named;
    if (!disk.exists(Archive.identityFile(folder))) {
      return start(block, folder, resources);
    }
    claim(folder, resources);
    Archive archive = Archive.find(disk, folder).orElseThrow(() -> notTheArchive(folder, recorded));
    if (!archive.identity().equals(block.identity())) {
      throw notTheArchive(folder, recorded);
    }
    // The stable LSN is persisted before a segment is, so the archive cannot be ahead of it.
    if (archive.endLsn(0) > block.stableLsn()) {
      throw new ArchiveMismatchException(
          file,
          "the archive in %s reaches LSN %d, but the ring only %d; the ring is an old copy"
              .formatted(folder, archive.endLsn(0), block.stableLsn()));
    }
    archive.requireRange(block.checkpoint().retainedLsn(), block.headLsn());
    return archive;
  }

  /** The ring is created first, so a log that has archived nothing may have no archive yet. */
  private @Nullable Archive start(Superblock block, Path folder, Resources resources)
      throws IOException {
    String recorded = block.archive().folder();
    if (!folder.toString().equals(recorded)) {
      throw notTheArchive(folder, recorded);
    }
    if (block.headLsn() > Superblock.FIRST_LSN || Archive.hasFiles(disk, folder)) {
      throw new LogDamagedException(
          Archive.identityFile(folder),
          block.checkpoint().retainedLsn(),
          "the log's archive is missing; is its disk mounted?");
    }
    if (options.readOnly()) {
      return null;
    }
    disk.createFolder(folder);
    claim(folder, resources);
    if (Archive.hasFiles(disk, folder)) {
      throw notTheArchive(folder, recorded); // another new log was quicker
    }
    return Archive.empty(disk, folder, block.identity());
  }

  /** A copy of the ring names the same archive, and must not write to it at the same time. */
  private void claim(Path folder, Resources resources) throws IOException {
    if (!options.readOnly()) {
      resources.add(disk.claim(Archive.identityFile(folder), false));
    }
  }

  private ArchiveMismatchException notTheArchive(Path folder, String recorded) {
    return new ArchiveMismatchException(
        file, folder + " does not hold this log's archive, which was last in " + recorded);
  }
}
