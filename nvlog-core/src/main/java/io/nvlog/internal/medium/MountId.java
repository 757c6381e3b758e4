package io.nvlog.internal.medium;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Tells one mount of a file's file system from the next within a boot, and so one page cache from
 * the next. Nothing in the file can: what the kernel wrote back just before the cache was lost is
 * what a kill at that moment would have left.
 *
 * <p>Linux makes a folder such as {@code /sys/fs/ext4/sda1} when it mounts ext4 or XFS, and gives
 * it an inode number that it does not use again. Bind mounts and containers see the same one.
 *
 * @param folder that folder
 * @param number its inode number
 * @param file a hash of the file's inode number and birth time, which only a snapshot shares
 */
public record MountId(String folder, long number, long file) {
  private static final Path FILE_SYSTEMS = Path.of("/sys/fs");

  /** Returns nothing where Linux does not tell, as for an overlay or in a sandbox. */
  static Optional<MountId> of(Path file) {
    try {
      Optional<Path> folder = Mounts.typeAndDisk(file).map(FILE_SYSTEMS::resolve);
      if (folder.isEmpty()) {
        return Optional.empty();
      }
      var birth = Files.readAttributes(file, BasicFileAttributes.class).creationTime();
      long hash = 31 * birth.to(TimeUnit.NANOSECONDS) + inodeOf(file);
      return Optional.of(new MountId(folder.get().toString(), inodeOf(folder.get()), hash));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** See {@link Disk#isCutOffFrom}. */
  boolean isCutOffFrom(Path ring) throws IOException {
    boolean isSnapshot =
        of(ring).filter(now -> now.file == file && now.number != number).isPresent();
    return isSnapshot || hasEnded();
  }

  private boolean hasEnded() throws IOException {
    Path path = Path.of(folder);
    if (Files.exists(path)) {
      return inodeOf(path) != number;
    }
    return Files.notExists(path) && Files.exists(path.resolveSibling("."));
  }

  private static long inodeOf(Path path) throws IOException {
    return (Long) Files.getAttribute(path, "unix:ino");
  }
}
