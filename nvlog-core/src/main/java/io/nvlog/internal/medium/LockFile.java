package io.nvlog.internal.medium;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A lock on {@code <ring>.lock}, which also holds while the ring is being created or replaced. */
final class LockFile implements Closeable {
  private static final int ATTEMPTS = 8;

  private final Path file;
  private final @Nullable Object key;
  private final AsynchronousFileChannel channel;

  private LockFile(Path file, @Nullable Object key, AsynchronousFileChannel channel) {
    this.file = file;
    this.key = key;
    this.channel = channel;
  }

  static Path of(Path ring) {
    return ring.resolveSibling(ring.getFileName() + ".lock");
  }

  /** The holder deletes the file as it leaves, so a lock counts only if the path still has it. */
  static LockFile take(Path ring, Access access) throws IOException {
    Path file = of(ring);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        return Resources.gather(resources -> lock(ring, access, resources));
      } catch (NoSuchFileException e) {
        if (Files.notExists(requireNonNull(ring.getParent()))) {
          throw new NoSuchFileException(ring.toString(), null, "its folder does not exist");
        }
      } catch (AccessDeniedException e) {
        // Another user left it. If that one is still at work, the ring's own lock says so.
        if ((Files.exists(ring) && !Files.isWritable(ring)) || !Files.deleteIfExists(file)) {
          throw e;
        }
      }
    }
    throw RingClaim.inUse(ring);
  }

  private static LockFile lock(Path ring, Access access, Resources resources) throws IOException {
    Path file = of(ring);
    boolean created = create(file);
    Object key = keyOf(file);
    var channel =
        resources.add(
            AsynchronousFileChannel.open(
                file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS));
    if (created) {
      access.grant(file);
    }
    if (!tryLock(channel)) {
      throw RingClaim.inUse(ring);
    }
    if (!Objects.equals(key, keyOf(file))) {
      throw new NoSuchFileException(file.toString());
    }
    return new LockFile(file, key, channel);
  }

  private static boolean tryLock(AsynchronousFileChannel channel) throws IOException {
    try {
      return channel.tryLock(RingClaim.LOCKED_BYTE, 1, false) != null;
    } catch (AssertionError e) {
      // This is how the JDK reports that it cannot examine the file, as on a disk that has failed.
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw e;
    }
  }

  private static boolean create(Path file) throws IOException {
    try {
      Access.createPrivate(file);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false; // its holder is alive or has crashed; the lock tells which
    }
  }

  private static @Nullable Object keyOf(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      if (Objects.equals(key, keyOf(file))) {
        Files.delete(file);
      }
    } catch (IOException e) {
      // It is gone, or out of reach. One that stays behind does no harm.
    }
  }
}
