package io.nvlog.internal.medium;

import static java.util.Objects.requireNonNull;

import io.nvlog.error.LogLockedException;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second writer off a ring.
 *
 * <p>A POSIX lock dies when its process closes <em>any</em> descriptor of the file, so one lock is
 * not enough. There are three layers:
 *
 * <ol>
 *   <li>A system property turns away this JVM, whatever the class loader, before it opens anything.
 *   <li>A {@link LockFile} turns away other processes while the ring is created or replaced. A ring
 *       that exists does without one where none can be made.
 *   <li>A lock on the ring itself turns them away by whatever name they come. A writer backs it
 *       with a {@link WriterMark}, which no closing of a descriptor takes away.
 * </ol>
 */
final class RingClaim implements Disk.Claim {
  /** Far past the end, because Windows locks also block I/O. */
  static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

  private static final String WRITER = "writer";

  private final SystemDisk disk;
  private final Path ring;
  private final boolean readOnly;
  private final Resources resources;
  private @Nullable BasicFileAttributes registered;
  private @Nullable WriterLock writerLock;

  private RingClaim(SystemDisk disk, Path ring, boolean readOnly, Resources resources) {
    this.disk = disk;
    this.ring = ring;
    this.readOnly = readOnly;
    this.resources = resources;
  }

  static RingClaim take(SystemDisk disk, Path ring, boolean readOnly) throws IOException {
    return Resources.gather(
        resources -> {
          RingClaim claim = new RingClaim(disk, ring, readOnly, resources);
          claim.register(ring.toString());
          claim.registerFile();
          if (readOnly) {
            claim.shareLockFile();
          } else if (!disk.isDevice(ring)) {
            claim.takeLockFile();
          }
          return claim;
        });
  }

  /** Under another name, the ring would be opened before it is refused, and lose its lock. */
  private void registerFile() throws IOException {
    if (registered == null && Files.exists(ring)) {
      BasicFileAttributes file = Files.readAttributes(ring, BasicFileAttributes.class);
      if (file.fileKey() != null) {
        register(file.fileKey() + "@" + file.creationTime());
        if (file.isRegularFile()) {
          resources.add(ReadHandle.open(ring));
        }
      }
      registered = file;
    }
  }

  /** The property holds "writer", or the number of readers. */
  private void register(String name) throws IOException {
    String key = "io.nvlog.open:" + name;
    synchronized (System.getProperties()) {
      String holders = System.getProperty(key);
      if (holders != null && (!readOnly || holders.equals(WRITER))) {
        throw new LogLockedException(ring, "the log is already open in this process");
      }
      int readers = holders == null ? 0 : Integer.parseInt(holders);
      System.setProperty(key, readOnly ? Integer.toString(readers + 1) : WRITER);
    }
    resources.add(() -> unregister(key));
  }

  private void unregister(String key) {
    synchronized (System.getProperties()) {
      int others = readOnly ? Integer.getInteger(key, 1) - 1 : 0;
      if (others == 0) {
        System.clearProperty(key);
      } else {
        System.setProperty(key, Integer.toString(others));
      }
    }
  }

  private void takeLockFile() throws IOException {
    try {
      resources.add(LockFile.take(ring, registered == null ? disk.access : Access.of(ring, false)));
    } catch (OverlappingFileLockException e) {
      throw underAnotherName();
    } catch (FileSystemException e) {
      if (registered == null) {
        throw e;
      }
    }
  }

  /** A reader creates no file, but has to notice a writer that has lost its lock on the ring. */
  private void shareLockFile() throws IOException {
    try {
      share(LockFile.of(ring));
    } catch (FileSystemException | FileNotFoundException e) {
      // There is no writer, or it is another user's; the ring has to tell.
    }
  }

  @Override
  public void lockRing() throws IOException {
    registerFile();
    BasicFileAttributes file = registered;
    if (file == null) {
      throw new NoSuchFileException(ring.toString());
    }
    try {
      if (readOnly) {
        RandomAccessFile shared = share(ring);
        WriterMark own = WriterMark.own(disk.bootId(), file.fileKey());
        if (file.isRegularFile() && WriterMark.read(shared).isAtWork(own, ring, null)) {
          throw inUse(ring);
        }
      } else if (file.isRegularFile()) {
        writerLock = resources.add(new WriterLock(ring, file.fileKey(), disk.bootId()));
        writerLock.take();
      } else {
        var device = resources.add(AsynchronousFileChannel.open(ring, StandardOpenOption.WRITE));
        if (device.tryLock(LOCKED_BYTE, 1, false) == null) {
          throw inUse(ring);
        }
      }
    } catch (OverlappingFileLockException e) {
      throw underAnotherName();
    }
  }

  private RandomAccessFile share(Path file) throws IOException {
    ReadHandle handle = resources.add(ReadHandle.open(file));
    try {
      if (!handle.tryLock(LOCKED_BYTE)) {
        throw inUse(ring);
      }
    } catch (OverlappingFileLockException e) {
      // Readers in several class loaders share the first one's lock.
    }
    return handle.file();
  }

  @Override
  public Closeable sign() throws IOException {
    WriterLock lock = writerLock;
    if (lock == null) {
      return () -> {};
    }
    lock.sign();
    disk.watch.add(lock);
    return () -> {
      lock.unsign();
      disk.watch.remove(lock);
    };
  }

  @Override
  public void onLoss(Consumer<IOException> action) {
    if (writerLock != null) {
      writerLock.onLoss(action);
    }
  }

  @Override
  public Optional<IOException> loss() {
    return Optional.ofNullable(writerLock).map(WriterLock::look);
  }

  @Override
  public void requireReplaceable() throws IOException {
    Path folder = requireNonNull(ring.getParent());
    if (!Files.isWritable(folder)) {
      throw new AccessDeniedException(folder.toString(), null, "the folder has to be writable");
    }
    if (Mounts.isMountPoint(ring)) {
      throw new FileSystemException(
          ring.toString(), null, "the file is a mount point; do this where it is mounted from");
    }
  }

  static LogLockedException inUse(Path ring) {
    return new LogLockedException(ring, "the log is open in another process");
  }

  private LogLockedException underAnotherName() {
    return new LogLockedException(ring, "the log is open in this process under another name");
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
