package io.nvlog.internal.medium;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A share in the one read-only descriptor that is kept of a ring. Closing any descriptor drops the
 * process's POSIX locks on the file, so a claim holds a share too, and the descriptor outlives it.
 */
final class ReadHandle implements Closeable {
  /** By file key. It guards all the state of this class. */
  private static final Map<Object, Descriptor> OPEN = new HashMap<>();

  private final Object key;
  private final Descriptor descriptor;
  private boolean locks;
  private boolean closed;

  private static final class Descriptor {
    final RandomAccessFile file;
    int handles;
    int lockers;
    @Nullable FileLock lock;

    Descriptor(RandomAccessFile file) {
      this.file = file;
    }
  }

  private ReadHandle(Object key, Descriptor descriptor) {
    this.key = key;
    this.descriptor = descriptor;
    descriptor.handles++;
  }

  static ReadHandle open(Path path) throws IOException {
    Object fileKey = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    Object key = fileKey == null ? path : fileKey;
    synchronized (OPEN) {
      Descriptor descriptor = OPEN.get(key);
      if (descriptor == null) {
        descriptor = new Descriptor(SystemDisk.openRandomAccess(path, true));
        OPEN.put(key, descriptor);
      }
      return new ReadHandle(key, descriptor);
    }
  }

  /** Returns the descriptor, which others use too: neither close it nor rely on its position. */
  RandomAccessFile file() {
    return descriptor.file;
  }

  /** Holds a shared lock on one byte until this is closed, or returns false. Call it once. */
  boolean tryLock(long position) throws IOException {
    synchronized (OPEN) {
      if (descriptor.lock == null) {
        descriptor.lock = descriptor.file.getChannel().tryLock(position, 1, true);
      }
      locks = descriptor.lock != null;
      descriptor.lockers += locks ? 1 : 0;
      return locks;
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (OPEN) {
      if (closed) {
        return;
      }
      closed = true;
      FileLock lock = descriptor.lock;
      if (--descriptor.handles == 0) {
        OPEN.remove(key);
        descriptor.file.close();
      } else if (locks && --descriptor.lockers == 0 && lock != null) {
        descriptor.lock = null;
        lock.release();
      }
    }
  }
}
