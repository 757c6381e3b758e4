package io.nvlog.internal.store;

import static java.util.Objects.requireNonNull;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogFormatException;
import io.nvlog.internal.format.ArchiveOwner;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.Terms;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a ring owns. All copies of a log have its identity, so that alone proves nothing. An
 * archive also names the place of its ring, and a ring elsewhere is a copy for as long as that
 * place holds a ring of the log. Otherwise it has moved. This class writes nothing.
 */
public final class Ownership {
  private final Disk disk;
  private final Path ring;
  private final Superblock block;

  /** How a ring stands to an archive that has its identity. */
  public enum Standing {
    /** The archive is provably its own. */
    OWNER,

    /** No other ring is known to own it. Opening the log for writing makes this one the owner. */
    HEIR
  }

  /** Speaks for the ring at a resolved path, which has an archive. */
  Ownership(Disk disk, Path ring, Superblock block) {
    this.disk = disk;
    this.ring = ring;
    this.block = block;
  }

  /**
   * Returns the folder of a ring's archive, if the user has named none: the recorded one, or the
   * one that was moved or copied along with the ring. If there is neither, it returns the recorded
   * path, and the caller finds out what is wrong there.
   *
   * @throws ArchiveMismatchException if the ring is a copy, and finds only the original's archive
   */
  public static Path locate(Disk disk, Path ring, Superblock block) throws IOException {
    return new Ownership(disk, disk.resolve(ring), block).locate();
  }

  Path locate() throws IOException {
    Path recorded = block.archive().path(ring);
    Archive.Label label = labelIn(recorded);
    if (label != null && isAtHome(recorded, label.owner())) {
      return recorded;
    }
    ArchiveMismatchException refusal = null;
    for (Path folder : placesFor(recorded)) {
      Archive.Label found = labelIn(folder);
      if (found != null) {
        try {
          standing(folder, found.owner());
          return folder;
        } catch (ArchiveMismatchException e) {
          refusal = Objects.requireNonNullElse(refusal, e);
        }
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    return recorded;
  }

  /** Returns each ending of the recorded path below each folder above the ring, nearest first. */
  private Set<Path> placesFor(Path recorded) {
    Set<Path> places = new LinkedHashSet<>();
    int names = recorded.getNameCount();
    for (Path above = ring.getParent(); above != null; above = above.getParent()) {
      for (int first = 0; first < names; first++) {
        places.add(above.resolve(recorded.subpath(first, names)));
      }
    }
    return places;
  }

  /** Returns null unless the folder can be seen to hold an archive of this log. */
  private Archive.@Nullable Label labelIn(Path folder) {
    try {
      Archive.Label label = Archive.readLabel(disk, folder);
      return label.identity().equals(block.identity()) ? label : null;
    } catch (IOException e) {
      return null;
    }
  }

  /**
   * Judges an archive that has this log's identity.
   *
   * @throws ArchiveMismatchException if it is another copy's
   */
  Standing standing(Path folder, @Nullable ArchiveOwner owner) throws IOException {
    if (owner == null) {
      return isAtHome(folder, null) ? Standing.OWNER : Standing.HEIR;
    }
    Path home = spell(owner.ring());
    Path oldFolder = spell(owner.folder());
    Path beside = folder.resolve(oldFolder.relativize(home)).normalize();
    List<Path> rivals = new ArrayList<>(List.of(beside, home));
    if (!disk.isSame(folder, oldFolder) && disk.exists(Archive.identityFile(oldFolder))) {
      rivals.removeIf(home::equals); // the archive was copied, and the old ring still has its own
    }
    for (Path rival : rivals) {
      if (!isThisRing(rival) && mayHoldThisLog(rival)) {
        throw new ArchiveMismatchException(
            ring,
            ("this is a copy of %s, which owns the archive in %s. To adopt it, copy that folder"
                    + " too, and name the copy as the archive. To have this ring replace the other,"
                    + " delete the other's file, or move this one over it")
                .formatted(rival, folder));
      }
    }
    Optional<Terms> terms = Terms.of(block);
    if (terms.filter(t -> t.current() != owner.term() && t.former() != owner.term()).isPresent()) {
      throw new ArchiveMismatchException(
          ring,
          ("this ring and the archive in %s are from different copies of the log; the archive's"
                  + " ring was last in %s. Use each with its own partner, or run `nvlog salvage` on"
                  + " the one that is left")
              .formatted(folder, home));
    }
    boolean proven = isThisRing(beside) || isThisRing(home) || isAtHome(folder, null);
    return proven ? Standing.OWNER : Standing.HEIR;
  }

  /** An archive of format 1 names no ring. There the ring has to be the file that last ran. */
  private boolean isAtHome(Path folder, @Nullable ArchiveOwner owner) throws IOException {
    if (owner != null) {
      return owner.ring().equals(ring.toString()) && owner.folder().equals(folder.toString());
    }
    if (!folder.toString().equals(block.archive().folder())) {
      return false;
    }
    if (disk.isDevice(ring)) {
      return true;
    }
    try (Device device = disk.map(ring, LogFiles.READING)) {
      return device.fileIdentity() == block.run().fileIdentity();
    }
  }

  /**
   * A symbolic link, or a second mount of its folder, leads to this ring. A hard link is a copy.
   */
  private boolean isThisRing(Path path) throws IOException {
    if (!disk.isSame(path, ring)) {
      return false;
    }
    Path other = disk.resolve(path);
    return other.equals(ring)
        || (Objects.equals(other.getFileName(), ring.getFileName())
            && disk.isSame(requireNonNull(other.getParent()), requireNonNull(ring.getParent())));
  }

  private boolean mayHoldThisLog(Path path) {
    try {
      return disk.exists(path)
          && LogFiles.readSuperblock(disk, disk.resolve(path)).identity().equals(block.identity());
    } catch (LogFormatException | NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      return true; // it is damaged, or another user's
    }
  }

  private Path spell(String path) throws ArchiveMismatchException {
    return ring.resolve(new ArchiveSetting(path, false).path(ring));
  }
}
