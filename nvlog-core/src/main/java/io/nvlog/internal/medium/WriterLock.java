package io.nvlog.internal.medium;

import io.nvlog.error.LogLockedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A writer's hold on a ring's file: the lock, the {@link WriterMark} that outlasts the lock, and
 * the check that the path still leads to that file.
 */
final class WriterLock implements Closeable {
  /** The lock is taken again this often, in case that the application has dropped it. */
  private static final int ROUNDS_PER_RENEWAL = 5;

  private final Path ring;
  private final RandomAccessFile file;
  private final @Nullable Object key;

  private WriterMark mark;
  private @Nullable FileLock lock;
  private boolean signed;
  private long size;
  private int rounds;
  private @Nullable FileTime seenTime;
  private @Nullable IOException loss;
  private @Nullable Consumer<IOException> onLoss;

  /** Opens the file that had this key when it was claimed. */
  WriterLock(Path ring, @Nullable Object key, long bootId) throws IOException {
    this.ring = ring;
    this.key = key;
    this.mark = WriterMark.own(bootId, key);
    this.file = SystemDisk.openRandomAccess(ring, false);
  }

  /** Takes the lock, or takes it anew, unless another writer has it or is at work without it. */
  synchronized void take() throws IOException {
    if (!renew() || !Objects.equals(key, attributes().fileKey())) {
      throw RingClaim.inUse(ring);
    }
    WriterMark found = WriterMark.read(file);
    if (found.isAtWork(mark, ring, file)) {
      throw new LogLockedException(ring, "the log is open in another process, " + found.pid());
    }
  }

  /** The JDK does not know of a lock that was dropped, and has to let go of it first. */
  private boolean renew() throws IOException {
    if (lock != null) {
      lock.release();
      lock = null;
    }
    lock = file.getChannel().tryLock(RingClaim.LOCKED_BYTE, 1, false);
    return lock != null;
  }

  /** Leaves the mark. The file has to be known for a ring by now. */
  synchronized void sign() throws IOException {
    take();
    mark.write(file);
    signed = true;
    size = file.length();
  }

  /** Wipes the mark, unless the file is no longer this writer's. */
  synchronized void unsign() {
    signed = false;
    try {
      if (WriterMark.read(file).equals(mark)) {
        WriterMark.NONE.write(file);
      }
    } catch (IOException e) {
      // The next writer finds that this process no longer has the file open.
    }
  }

  synchronized void onLoss(Consumer<IOException> action) {
    onLoss = action;
  }

  /** Does a round of the {@link Watch}. */
  void attend() {
    Consumer<IOException> action;
    IOException found;
    synchronized (this) {
      found = look();
      action = onLoss;
      if (found == null || action == null) {
        return;
      }
      onLoss = null;
    }
    action.accept(found);
  }

  /** Returns why the file is no longer this writer's, or null if it is. */
  synchronized @Nullable IOException look() {
    if (signed && loss == null) {
      try {
        String problem = problem();
        loss = problem == null ? null : new FileSystemException(ring.toString(), null, problem);
      } catch (NoSuchFileException e) {
        String problem = "the file was deleted or moved, or its disk unmounted, while it was open";
        loss = new NoSuchFileException(ring.toString(), null, problem);
      } catch (IOException e) {
        // A path that cannot be examined just now proves nothing. The next round looks again.
      }
    }
    return loss;
  }

  private @Nullable String problem() throws IOException {
    BasicFileAttributes now = attributes();
    if (!Objects.equals(key, now.fileKey())) {
      return "another file took its place while it was open";
    }
    if (now.size() < size) {
      return "the file was cut short while it was open";
    }
    if (!now.lastModifiedTime().equals(seenTime)) {
      if (!WriterMark.read(file).equals(mark)) {
        return "another process wrote over the file while it was open";
      }
      // This answers a knock, and tells the file from a copy that is put back over it.
      WriterMark next = mark.nextBeat();
      next.write(file);
      mark = next;
      seenTime = attributes().lastModifiedTime();
    }
    if (lock == null || ++rounds % ROUNDS_PER_RENEWAL == 0) {
      renew();
    }
    return null;
  }

  private BasicFileAttributes attributes() throws IOException {
    return Files.readAttributes(ring, BasicFileAttributes.class);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
