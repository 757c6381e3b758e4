package io.nvlog.internal.medium;

import static java.util.Objects.requireNonNull;

import io.nvlog.error.LogLockedException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second writer off a ring.
 *
 * <p>A POSIX lock dies when its process closes <em>any</em> descriptor of the file, so one lock is
 * not enough. There are three layers:
 *
 * <ol>
 *   <li>A system property turns away this JVM, whatever the class loader, before it opens anything.
 *   <li>A lock on {@code <ring>.lock} turns away other processes. It covers creation and resizing,
 *       and outlives an application's reading or copying of the ring.
 *   <li>A lock on the ring itself covers readers, devices, hard links and a deleted lock file.
 * </ol>
 *
 * <p>Only the third stops a writer in another process that comes by a hard link, or while there are
 * only readers. {@link ReadHandle} keeps it through our own reading, but it does not last if the
 * application closes a descriptor of the ring.
 */
final class RingClaim implements Disk.Claim {
  private static final String WRITER = "writer";
  private static final int LOCK_FILE_ATTEMPTS = 8;

  /** Far past the end, because Windows locks also block I/O. */
  private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

  private final Path ring;
  private final boolean readOnly;
  private final Resources resources;
  private boolean fileRegistered;

  private RingClaim(Path ring, boolean readOnly, Resources resources) {
    this.ring = ring;
    this.readOnly = readOnly;
    this.resources = resources;
  }

  static RingClaim take(Path ring, boolean readOnly, boolean withLockFile) throws IOException {
    return Resources.gather(
        resources -> {
          RingClaim claim = new RingClaim(ring, readOnly, resources);
          claim.register(ring.toString());
          claim.registerFile();
          if (withLockFile) {
            claim.takeLockFile();
          } else if (readOnly) {
            claim.shareLockFile();
          }
          return claim;
        });
  }

  /** Under another name, the ring would be opened before it is refused, and lose its lock. */
  private void registerFile() throws IOException {
    if (!fileRegistered && Files.exists(ring)) {
      BasicFileAttributes file = Files.readAttributes(ring, BasicFileAttributes.class);
      if (file.fileKey() != null) {
        register(file.fileKey() + "@" + file.creationTime());
        if (file.isRegularFile()) {
          resources.add(ReadHandle.open(ring));
        }
      }
      fileRegistered = true;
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

  /** The holder deletes the file as it leaves, so a lock counts only if the path still has it. */
  private void takeLockFile() throws IOException {
    Path lockFile = lockFile();
    for (int attempt = 0; attempt < LOCK_FILE_ATTEMPTS; attempt++) {
      try {
        Object key = createOrFind(lockFile);
        lock(lockFile);
        if (Objects.equals(key, fileKey(lockFile))) {
          resources.add(() -> Files.deleteIfExists(lockFile));
          return;
        }
      } catch (NoSuchFileException e) {
        if (Files.notExists(requireNonNull(ring.getParent()))) {
          throw new NoSuchFileException(ring.toString(), null, "its folder does not exist");
        }
      }
    }
    throw inUse();
  }

  /** A reader creates no file, but has to notice a writer that has lost its lock on the ring. */
  private void shareLockFile() throws IOException {
    try {
      lock(lockFile());
    } catch (NoSuchFileException | FileNotFoundException e) {
      // There is no writer, or it is another user's; the lock on the ring has to tell.
    }
  }

  private Path lockFile() {
    return ring.resolveSibling(ring.getFileName() + ".lock");
  }

  private static @Nullable Object createOrFind(Path file) throws IOException {
    try {
      SystemDisk.createPrivate(file);
    } catch (FileAlreadyExistsException e) {
      // Its holder is alive or has crashed; the lock tells which.
    }
    return fileKey(file);
  }

  private static @Nullable Object fileKey(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  @Override
  public void lockRing() throws IOException {
    registerFile();
    lock(ring);
  }

  private void lock(Path file) throws IOException {
    try {
      if (!tryLock(file)) {
        throw inUse();
      }
    } catch (OverlappingFileLockException e) {
      // Readers in several class loaders share the first one's lock.
      if (!readOnly) {
        throw new LogLockedException(ring, "the log is open in this process under another name");
      }
    }
  }

  private boolean tryLock(Path file) throws IOException {
    if (readOnly) {
      return resources.add(ReadHandle.open(file)).tryLock(LOCKED_BYTE);
    }
    var channel = resources.add(AsynchronousFileChannel.open(file, StandardOpenOption.WRITE));
    return channel.tryLock(LOCKED_BYTE, 1, false) != null;
  }

  private LogLockedException inUse() {
    return new LogLockedException(ring, "the log is open in another process");
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
