package io.nvlog.internal.medium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.Medium;
import io.nvlog.error.LogFormatException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The real file system. It avoids {@link FileChannel}, which an interrupt closes, in favour of
 * streams and of the synchronous methods of {@link AsynchronousFileChannel}.
 */
final class SystemDisk implements Disk {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

  final Watch watch;
  final Access access;

  SystemDisk(Watch watch, Access access) {
    this.watch = watch;
    this.access = access;
  }

  @Override
  public Disk permitting(Set<PosixFilePermission> permissions) {
    return new SystemDisk(watch, Access.permitting(permissions));
  }

  @Override
  public Disk like(Path file) throws IOException {
    return new SystemDisk(watch, Access.of(file, false));
  }

  @Override
  public Disk exactlyLike(Path file) throws IOException {
    return new SystemDisk(watch, Access.of(file, true));
  }

  @Override
  public boolean isSame(Path first, Path second) throws IOException {
    return Files.exists(first) && Files.exists(second) && Files.isSameFile(first, second);
  }

  @Override
  public long bootId() throws IOException {
    return readBootId(BOOT_ID);
  }

  @Override
  public Optional<MountId> mountOf(Path file) {
    return MountId.of(file);
  }

  @Override
  public boolean isCutOffFrom(MountId mount, Path file) throws IOException {
    return mount.isCutOffFrom(file);
  }

  static long readBootId(Path file) throws IOException {
    if (!Files.isReadable(file)) {
      return 0;
    }
    try (InputStream input = new FileInputStream(file.toFile())) {
      UUID id = UUID.fromString(new String(input.readAllBytes(), UTF_8).strip());
      return id.getMostSignificantBits() ^ id.getLeastSignificantBits();
    } catch (IllegalArgumentException e) {
      return 0;
    }
  }

  @Override
  public boolean exists(Path path) {
    // A path that cannot be examined must not pass for a missing one.
    return !Files.notExists(path);
  }

  @Override
  public boolean isDevice(Path path) throws IOException {
    return exists(path) && Files.readAttributes(path, BasicFileAttributes.class).isOther();
  }

  @Override
  public long size(Path file) throws IOException {
    return Files.size(file);
  }

  @Override
  public List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (UncheckedIOException e) {
      throw new IOException("cannot list " + folder, e);
    }
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolder(parent);
      access.createFolder(folder);
      syncFolder(parent);
    }
  }

  @Override
  public Output create(Path file, long expectedSize) throws IOException {
    Files.deleteIfExists(file);
    Access.createPrivate(file);
    access.grant(file);
    // A file system that reports no size at all has no limit to check.
    long free = file.toFile().getUsableSpace();
    if (free < expectedSize && file.toFile().getTotalSpace() > 0) {
      throw new FileSystemException(
          file.toString(),
          null,
          "No space left on device: it needs "
              + expectedSize
              + " bytes, and "
              + free
              + " are free");
    }
    FileOutputStream stream = new FileOutputStream(file.toFile());
    return new Output() {
      @Override
      public void write(byte[] source, int length) throws IOException {
        stream.write(source, 0, length);
      }

      @Override
      public void sync() throws IOException {
        stream.getFD().sync();
        if (MappedFile.MAC) { // there, only a channel's force also empties the disk's own cache
          try (var channel = AsynchronousFileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
          }
        }
      }

      @Override
      public void close() throws IOException {
        stream.close();
      }
    };
  }

  @Override
  public Input open(Path file) throws IOException {
    RandomAccessFile input = openRandomAccess(file, true);
    return new Input() {
      @Override
      public void read(long offset, byte[] target, int from, int length) throws IOException {
        input.seek(offset);
        input.readFully(target, from, length);
      }

      @Override
      public void close() throws IOException {
        input.close();
      }
    };
  }

  @Override
  public Input openMapped(Path file) throws IOException {
    return MappedInput.open(file);
  }

  @Override
  public Contents peek(Path ring) throws IOException {
    return Files.isRegularFile(ring) ? UnmappedFile.open(ring) : Disk.super.peek(ring);
  }

  @Override
  public Observed observe(Path ring) throws IOException {
    var reading = new Mapping(Medium.AUTO, true, 0);
    return Resources.gather(
        resources -> new ObservedFile((MappedDevice) resources.add(map(ring, reading))));
  }

  /** Opens a file that exists. */
  static RandomAccessFile openRandomAccess(Path file, boolean readOnly) throws IOException {
    try {
      return new RandomAccessFile(file.toFile(), readOnly ? "r" : "rw");
    } catch (FileNotFoundException e) {
      // This throws an exception whose type tells the cause.
      file.getFileSystem()
          .provider()
          .checkAccess(file, readOnly ? AccessMode.READ : AccessMode.WRITE);
      throw e;
    }
  }

  @Override
  public void rename(Path source, Path target) throws IOException {
    Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path path) throws IOException {
    Files.deleteIfExists(path);
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    // Windows cannot open a folder.
    if (Access.isUnix(folder)) {
      try (var channel = AsynchronousFileChannel.open(folder, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }

  @Override
  public Path resolve(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    if (Files.exists(absolute) || Files.isSymbolicLink(absolute) || parent == null) {
      return absolute.toRealPath();
    }
    return resolve(parent).resolve(absolute.getFileName()).normalize();
  }

  @Override
  public Claim claim(Path ring, boolean readOnly) throws IOException {
    return RingClaim.take(this, ring, readOnly);
  }

  @Override
  public Device map(Path ring, Mapping mapping) throws IOException {
    if (Files.isDirectory(ring)) {
      throw new LogFormatException(ring, "this is a folder, and a log is a file");
    }
    return isDevice(ring) ? Devices.mapDevice(ring, mapping) : Devices.mapFile(ring, mapping);
  }
}
