package io.nvlog.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.ArchiveOwner;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.Terms;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.store.Ownership.Standing;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Ties a ring that is being opened to its archive, as far as {@link Ownership} allows. */
public final class ArchiveLink {
  private final Disk disk;
  private final Path file;
  private final OpenOptions options;
  private final @Nullable Path named;
  private Standing standing = Standing.OWNER;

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
      return named == null ? null : add(block, named, resources);
    }
    if (named == null && !options.readOnly()) {
      throw new ArchiveMismatchException(
          file, "the log has its archive in " + recorded + "; name it with archiveTo");
    }
    Ownership ownership = new Ownership(disk, file, block);
    Path folder = named == null ? ownership.locate() : named;
    if (!disk.exists(Archive.identityFile(folder))) {
      return start(block, folder, resources);
    }
    if (!options.readOnly()) {
      // First as a reader, since a writer's lock file would go into what may be another's folder.
      try (var _ = disk.claim(Archive.identityFile(folder), true)) {
        judge(ownership, block, folder);
      }
      claim(folder, resources);
    }
    Archive archive = judge(ownership, block, folder);
    // If archiving fails after a segment has its name, a checkpoint can move the head into that
    // segment. The log then needs nothing of the archive.
    if (block.start().frameLsn() < block.headLsn() && archive.hasSegmentAcross(block.headLsn())) {
      throw new LogDamagedException(
          archive.fileOf(block.headLsn()),
          block.headLsn(),
          "the segment goes on where the ring starts, so it is too long or another copy's");
    }
    archive.requireRange(block.checkpoint().retainedLsn(), block.headLsn(), block.jumps());
    return archive;
  }

  /** Gives a log its first archive. A crash in an earlier try may have marked the folder. */
  private Archive add(Superblock block, Path folder, Resources resources) throws IOException {
    if (options.readOnly()) {
      throw new ArchiveMismatchException(
          file, "the log has no archive; to add one in " + folder + ", open it for writing");
    }
    unusedArchive(block, folder); // before the claim, whose lock file would go into the folder
    creating().createFolder(folder);
    claim(folder, resources);
    return unusedArchive(block, folder);
  }

  private Archive unusedArchive(Superblock block, Path folder) throws IOException {
    if (!Archive.hasFiles(disk, folder)) {
      return Archive.empty(creating(), folder, block.identity());
    }
    Archive found = Archive.find(creating(), folder).orElse(null);
    ArchiveOwner owner = found == null ? null : found.owner();
    if (found == null
        || owner == null
        || !owner.ring().equals(file.toString())
        || !found.identity().equals(block.identity())
        || !found.segments().isEmpty()) {
      throw new ArchiveMismatchException(
          file, "the log has no archive yet, and " + folder + " holds one; name an empty folder");
    }
    return found;
  }

  /** A reader changes nothing, so it may name the archive of any copy of its log. */
  private Archive judge(Ownership ownership, Superblock block, Path folder) throws IOException {
    Archive archive =
        Archive.find(creating(), folder)
            .filter(found -> found.identity().equals(block.identity()))
            .orElseThrow(() -> notTheArchive(folder, block.archive().folder()));
    // The stable LSN is persisted before a segment is, so the archive cannot be ahead of it.
    if (archive.endLsn(0) > block.stableLsn()) {
      throw new ArchiveMismatchException(
          file,
          ("the archive in %s reaches LSN %d, but the ring only %d; the ring is an old copy. To"
                  + " adopt it, name a copy of the archive from the same time; if the newer ring is"
                  + " lost, run `nvlog salvage` on the archive")
              .formatted(folder, archive.endLsn(0), block.stableLsn()));
    }
    if (!options.readOnly()) {
      standing = ownership.standing(folder, archive.owner());
    }
    return archive;
  }

  /** Tells whether the archive that was attached, if any, is provably this ring's. */
  public boolean isProven() {
    return standing == Standing.OWNER;
  }

  /**
   * Records on both sides that the archive is this ring's, and clears it of what a crash left. The
   * ring learns of a new term first and forgets the old one last, so they match after any crash.
   */
  public void takeOver(Archive archive, Superblocks superblocks, RandomGenerator random)
      throws IOException {
    ArchiveOwner old = archive.owner();
    var owner =
        new ArchiveOwner(
            old == null ? 0 : old.term(), file.toString(), archive.folder().toString());
    if (!owner.equals(old)) {
      Terms changing = new Terms(random.nextLong(), owner.term());
      superblocks.update(changing::storedIn);
      owner = new ArchiveOwner(changing.current(), owner.ring(), owner.folder());
      if (!assign(archive, owner)) {
        tidy(archive, superblocks.current());
        return;
      }
    }
    tidy(archive, superblocks.current());
    Terms settled = new Terms(owner.term(), owner.term());
    if (!Terms.of(superblocks.current()).equals(Optional.of(settled))) {
      superblocks.update(settled::storedIn);
    }
  }

  /** A full disk must not keep a log shut, since a checkpoint may be the only way to free it. */
  private boolean assign(Archive archive, ArchiveOwner owner) throws IOException {
    boolean established = disk.exists(Archive.identityFile(archive.folder()));
    try {
      archive.assignTo(owner);
      return true;
    } catch (IOException e) {
      if (!established) {
        throw e;
      }
      Messages.log(Level.WARNING, file, "cannot record its place in the archive this time", e);
      return false;
    }
  }

  private void tidy(Archive archive, Superblock block) throws IOException {
    archive.deleteLeftovers(block.headLsn());
    archive.deleteBelow(block.start().frameLsn());
    disk.syncFolder(archive.folder());
  }

  /**
   * What the archive creates is as accessible as the ring. A device's mode says nothing of that.
   */
  private Disk creating() throws IOException {
    return disk.isDevice(file) ? disk : disk.like(file);
  }

  /** The ring is created first, so a crash may have left it with no archive yet. */
  private @Nullable Archive start(Superblock block, Path folder, Resources resources)
      throws IOException {
    String recorded = block.archive().folder();
    if (!folder.toString().equals(recorded)) {
      throw notTheArchive(folder, recorded);
    }
    if (block.headLsn() > Superblock.FIRST_LSN
        || Terms.of(block).filter(Terms::settled).isPresent()
        || Archive.hasFiles(disk, folder)) {
      throw new LogDamagedException(
          Archive.identityFile(folder),
          block.checkpoint().retainedLsn(),
          "the log's archive is missing; is its disk mounted?");
    }
    if (options.readOnly()) {
      return null;
    }
    creating().createFolder(folder);
    claim(folder, resources);
    if (Archive.hasFiles(disk, folder)) {
      throw notTheArchive(folder, recorded); // another new log was quicker
    }
    return Archive.empty(creating(), folder, block.identity());
  }

  /** A copy of the ring names the same archive, and must not write to it at the same time. */
  private void claim(Path folder, Resources resources) throws IOException {
    resources.add(disk.claim(Archive.identityFile(folder), false)).requireReplaceable();
  }

  private ArchiveMismatchException notTheArchive(Path folder, String recorded) {
    return new ArchiveMismatchException(
        file, folder + " does not hold this log's archive, which was last in " + recorded);
  }
}
