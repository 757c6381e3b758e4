package io.nvlog.internal.medium;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Names, in a ring's file, the process that has it open for writing. A process loses its locks
 * without notice, so whoever gets the lock still asks whether that process is at work. The mark is
 * never synced, since it means nothing on another boot.
 *
 * <pre>
 *  4040  six u64: the fields of this record, or zeros if there is no writer
 *  4088  a zero, which is written again to knock: that changes only the file's time
 * </pre>
 *
 * @param bootId the boot of the operating system
 * @param fileKey a hash of the file's device and inode, which a copy does not share
 * @param namespace the namespace of the process id, or 0 if it is unknown
 * @param pid the process id
 * @param token a random number of the process, as its id is used again
 * @param beat goes up when the writer finds the file's time changed
 */
record WriterMark(long bootId, long fileKey, long namespace, long pid, long token, long beat) {
  static final WriterMark NONE = new WriterMark(0, 0, 0, 0, 0, 0);
  static final int KNOCK_OFFSET = 4088;

  private static final int OFFSET = 4040;
  private static final int LENGTH = 6 * Long.BYTES;
  private static final long KNOCK_NANOS = 50_000_000;
  private static final long PATIENCE_NANOS = 4 * Watch.ROUND_NANOS;

  private static final long OWN_PID = ProcessHandle.current().pid();
  private static final long OWN_NAMESPACE = ownNamespace();
  private static final long OWN_TOKEN = ThreadLocalRandom.current().nextLong();

  /** The tokens of writers that did not answer, so that all their logs cost one wait. */
  private static final Set<Long> SILENT = ConcurrentHashMap.newKeySet();

  /** Returns this process's mark for a file. */
  static WriterMark own(long bootId, @Nullable Object fileKey) {
    long key = String.valueOf(fileKey).hashCode();
    return new WriterMark(bootId, key, OWN_NAMESPACE, OWN_PID, OWN_TOKEN, 0);
  }

  /** Returns 0 unless {@code /proc} shows every process of this one's namespace. */
  private static long ownNamespace() {
    try {
      boolean complete =
          Files.readSymbolicLink(Path.of("/proc/self")).toString().equals(Long.toString(OWN_PID))
              && Files.exists(Path.of("/proc/1/stat"));
      return complete ? (Long) Files.getAttribute(Path.of("/proc/self/ns/pid"), "unix:ino") : 0;
    } catch (IOException e) {
      return 0;
    }
  }

  static WriterMark read(RandomAccessFile file) throws IOException {
    byte[] bytes = new byte[LENGTH];
    synchronized (file) { // readers share one descriptor
      file.seek(OFFSET);
      if (file.read(bytes) < LENGTH) {
        return NONE;
      }
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return new WriterMark(
        in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }

  void write(RandomAccessFile file) throws IOException {
    ByteBuffer out = ByteBuffer.allocate(LENGTH).order(ByteOrder.LITTLE_ENDIAN);
    out.putLong(bootId).putLong(fileKey).putLong(namespace).putLong(pid).putLong(token);
    file.seek(OFFSET);
    file.write(out.putLong(beat).array());
  }

  WriterMark nextBeat() {
    return new WriterMark(bootId, fileKey, namespace, pid, token, beat + 1);
  }

  /**
   * Tells whether the process that left this mark in a ring still has it open for writing.
   *
   * @param own the caller's mark for that ring
   * @param writable the ring, if the caller may knock
   */
  boolean isAtWork(WriterMark own, Path ring, @Nullable RandomAccessFile writable)
      throws IOException {
    // Within one process, the registry of open logs has answered already.
    if (pid == 0 || bootId != own.bootId || fileKey != own.fileKey || token == own.token) {
      return false;
    }
    if (namespace != 0 && namespace == own.namespace) {
      try {
        return pid != own.pid && hasOpenForWriting(ring);
      } catch (NoSuchFileException e) {
        return false;
      } catch (IOException | DirectoryIteratorException e) {
        // It is another user's process.
      }
    }
    return writable != null && !SILENT.contains(token) && answersKnock(writable);
  }

  private boolean hasOpenForWriting(Path ring) throws IOException {
    try (DirectoryStream<Path> open = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
      for (Path descriptor : open) {
        try {
          if (Files.getPosixFilePermissions(descriptor, NOFOLLOW_LINKS)
                  .contains(PosixFilePermission.OWNER_WRITE)
              && Files.isSameFile(descriptor, ring)) {
            return true;
          }
        } catch (NoSuchFileException e) {
          // It was closed meanwhile.
        }
      }
      return false;
    }
  }

  /** This is for a writer that cannot be seen, such as one in another container. */
  private boolean answersKnock(RandomAccessFile ring) throws IOException {
    Scheduler scheduler = new SystemScheduler();
    for (long start = scheduler.nanoTime(); scheduler.nanoTime() - start < PATIENCE_NANOS; ) {
      ring.seek(KNOCK_OFFSET);
      ring.write(0);
      scheduler.parkUninterruptibly(KNOCK_NANOS);
      WriterMark now = read(ring);
      if (!now.equals(this)) {
        return !now.equals(NONE);
      }
    }
    SILENT.add(token);
    return false;
  }
}
