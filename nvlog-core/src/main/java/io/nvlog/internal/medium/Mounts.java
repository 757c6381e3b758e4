package io.nvlog.internal.medium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.internal.medium.MappedDevice.Backing;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What Linux tells of the storage under a file. A mount is found by the file's device number: by
 * its path, as {@link Files#getFileStore} does it, one may find a mount that another has covered.
 */
final class Mounts {
  private static final Path TABLE = Path.of("/proc/self/mountinfo");
  private static final Set<String> IN_MEMORY = Set.of("tmpfs", "ramfs", "devtmpfs", "rootfs");

  /** How the device of a file system in memory, or of an overlay, starts. */
  private static final String NO_DISK = "0:";

  private record Mount(String device, String point, String type, List<String> options) {
    static Mount parse(String line) {
      List<String> fields = List.of(line.split(" ", -1));
      int dash = fields.indexOf("-");
      List<String> options = List.of(fields.getLast().split(",", -1));
      return new Mount(fields.get(2), fields.get(4), fields.get(dash + 1), options);
    }
  }

  private Mounts() {}

  /** Returns what holds a file's bytes. What cannot be told counts as a disk, and is synced. */
  static Backing backingOf(Path file) {
    return backingOf(file, new HashSet<>());
  }

  private static Backing backingOf(Path file, Set<String> disksSeen) {
    // Reading the table takes long, and only a file system with no disk of its own needs it.
    String device = deviceOf(file.resolveSibling("."));
    if (!device.startsWith(NO_DISK) && device.equals(deviceOf(file))) {
      return isVolatileDisk(device, disksSeen) ? Backing.VOLATILE : Backing.DISK;
    }
    Mount mount = mountOf(file).orElse(null);
    if (mount == null) {
      return Backing.DISK;
    }
    if (IN_MEMORY.contains(mount.type())) {
      return Backing.MEMORY;
    }
    if (mount.type().equals("overlay")) {
      boolean skipsSyncs = mount.options().stream().anyMatch(o -> o.matches("(fsync=)?volatile"));
      return skipsSyncs ? Backing.VOLATILE : Backing.OVERLAY;
    }
    return isVolatileDisk(mount.device(), disksSeen) ? Backing.VOLATILE : Backing.DISK;
  }

  /** Tells a RAM disk, and a loop device whose image is in memory. */
  private static boolean isVolatileDisk(String device, Set<String> disksSeen) {
    if (!disksSeen.add(device)) {
      return false; // a mount covers the image, whose path now leads back into the device
    }
    try {
      Path disk = Path.of("/sys/dev/block", device).toRealPath();
      if (String.valueOf(disk.getFileName()).matches("z?ram\\d+")) {
        return true;
      }
      Path loop = disk.resolve("loop/backing_file");
      Backing image =
          Files.exists(loop) ? backingOf(Path.of(read(loop).strip()), disksSeen) : Backing.DISK;
      return image == Backing.MEMORY || image == Backing.VOLATILE;
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  /** Tells whether a copy may share the file's blocks, where a write is otherwise made in place. */
  static boolean mayShareBlocks(Path file) {
    return mountOf(file).filter(mount -> mount.type().equals("xfs")).isPresent();
  }

  /** Returns the type of a file's file system and the name of its disk, such as "ext4/sda1". */
  static Optional<String> typeAndDisk(Path file) throws IOException {
    Mount mount = mountOf(file).orElse(null);
    if (mount == null) {
      return Optional.empty();
    }
    // Not by /sys/dev/block, which some containers hide.
    return read(Path.of("/proc/partitions"))
        .lines()
        .map(line -> line.strip().split(" +", -1))
        .filter(fields -> fields.length == 4 && mount.device().equals(fields[0] + ":" + fields[1]))
        .map(fields -> mount.type() + "/" + fields[3])
        .findAny();
  }

  /** Tells whether something is mounted on the path itself, as a bind mount of one file is. */
  static boolean isMountPoint(Path path) {
    String escaped =
        path.toString()
            .replace("\\", "\\134")
            .replace(" ", "\\040")
            .replace("\t", "\\011")
            .replace("\n", "\\012");
    return all().stream().anyMatch(mount -> mount.point().equals(escaped));
  }

  /**
   * Returns the bytes that this thread has left for a disk to write so far, or 0 if that is not
   * told. A write to a file in memory does not count.
   */
  static long bytesDirtied() {
    try {
      return read(Path.of("/proc/thread-self/io"))
          .lines()
          .filter(line -> line.startsWith("write_bytes: "))
          .mapToLong(line -> Long.parseLong(line.substring(line.indexOf(' ') + 1)))
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }

  /** Returns a device number in the form "major:minor". */
  static String deviceName(long number) {
    long major = (number >>> 8 & 0xfff) | (number >>> 32 & ~0xfffL);
    long minor = (number & 0xff) | (number >>> 12 & 0xffffff00L);
    return major + ":" + minor;
  }

  /** A file in an overlay may have a device number that no mount has. Its folder never does. */
  private static Optional<Mount> mountOf(Path file) {
    List<Mount> mounts = all();
    return withDeviceOf(file, mounts).or(() -> withDeviceOf(file.resolveSibling("."), mounts));
  }

  private static Optional<Mount> withDeviceOf(Path path, List<Mount> mounts) {
    String device = deviceOf(path);
    return mounts.stream().filter(mount -> mount.device().equals(device)).findAny();
  }

  /** Returns a name that no device has if the system does not tell. */
  private static String deviceOf(Path path) {
    try {
      return Access.isUnix(path)
          ? deviceName((Long) Files.getAttribute(path, "unix:dev"))
          : NO_DISK;
    } catch (IOException e) {
      return NO_DISK;
    }
  }

  private static List<Mount> all() {
    try {
      return read(TABLE).lines().filter(line -> line.contains(" - ")).map(Mount::parse).toList();
    } catch (IOException e) {
      return List.of(); // another system, or a chroot
    }
  }

  private static String read(Path file) throws IOException {
    try (InputStream input = new FileInputStream(file.toFile())) {
      return new String(input.readAllBytes(), UTF_8);
    }
  }
}
