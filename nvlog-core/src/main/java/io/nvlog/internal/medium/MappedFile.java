package io.nvlog.internal.medium;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A file or a DAX device as one {@link MemorySegment}, with what every medium needs of it. */
final class MappedFile implements Closeable {
  private static final VarHandle WORD =
      ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
  private static final int PAGE = 4096;
  private static final long UNKNOWN = -1;
  static final boolean MAC = System.getProperty("os.name", "").startsWith("Mac");
  private static final int PROBE_ATTEMPTS = 3;
  private static final int SLICE_ATTEMPTS = 100;
  private static final long SLICE_PAUSE_NANOS = 100_000_000;

  private final Path path;
  private final Arena arena;
  private final MemorySegment segment;
  private final @Nullable RandomAccessFile file;
  private final Closeable descriptor;

  /** Where the descriptor stands. Only a writer writes, and it has a descriptor of its own. */
  private long writePosition = UNKNOWN;

  private MappedFile(
      Path path,
      Arena arena,
      MemorySegment segment,
      @Nullable RandomAccessFile file,
      Closeable descriptor) {
    this.path = path;
    this.arena = arena;
    this.segment = segment;
    this.file = file;
    this.descriptor = descriptor;
  }

  /** Maps all of a file. */
  static MappedFile ofFile(Path path, MapMode mode, boolean readOnly) throws IOException {
    return readOnly ? mapShared(path, mode) : mapOwn(path, mode);
  }

  /**
   * Only a channel can map, and an interrupt closes it. That would fail the open, or make {@code
   * AUTO} take a DAX file for an ordinary one. A writer has its own descriptor, and opens another.
   */
  private static MappedFile mapOwn(Path path, MapMode mode) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        RandomAccessFile file = SystemDisk.openRandomAccess(path, false);
        try {
          return map(path, mode, file, file);
        } catch (ClosedByInterruptException e) {
          // The interrupt came during the call.
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A reader's descriptor must stay open for others, so a thread that nobody knows maps it. */
  private static MappedFile mapShared(Path path, MapMode mode) throws IOException {
    var mapping =
        new FutureTask<>(
            () -> {
              ReadHandle handle = ReadHandle.open(path);
              return map(path, mode, handle.file(), handle);
            });
    Scheduler threads = new SystemScheduler();
    threads.join(threads.start("nvlog-mapper", mapping));
    if (mapping.state() == Future.State.SUCCESS) {
      return mapping.resultNow();
    }
    switch (mapping.exceptionNow()) {
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Throwable e -> throw new IOException("cannot map the file", e);
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // close() closes the arena
  private static MappedFile map(
      Path path, MapMode mode, RandomAccessFile file, Closeable descriptor) throws IOException {
    Arena arena = Arena.ofShared();
    try {
      MemorySegment segment = file.getChannel().map(mode, 0, file.length(), arena);
      return new MappedFile(path, arena, segment, file, descriptor);
    } catch (IOException | RuntimeException e) {
      arena.close();
      Resources.closeAfter(e, descriptor);
      throw e;
    }
  }

  /** Maps a DAX device, which the JDK cannot. */
  @SuppressWarnings("MustBeClosedChecker") // close() closes the arena
  static MappedFile ofDevice(Path path) throws IOException {
    Arena arena = Arena.ofShared();
    try {
      return new MappedFile(path, arena, Pmem.mapDevice(path, arena), null, () -> {});
    } catch (IOException | RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  Path path() {
    return path;
  }

  MemorySegment segment() {
    return segment;
  }

  /** Writes with a system call, and not through the mapping. */
  synchronized void write(long offset, byte[] source, int from, int length) throws IOException {
    RandomAccessFile output = requireNonNull(file);
    boolean follows = offset == writePosition; // as appends do, which saves them a system call
    writePosition = UNKNOWN;
    if (!follows) {
      output.seek(offset);
    }
    output.write(source, from, length);
    writePosition = offset + length;
  }

  /** Tries it out on a ring, by writing a byte as it is. A page that is dirty shows nothing. */
  boolean writesReachADisk() {
    try {
      for (int attempt = 0; attempt < PROBE_ATTEMPTS; attempt++) {
        requireNonNull(file).getFD().sync();
        long before = Mounts.bytesDirtied();
        write(WriterMark.KNOCK_OFFSET, new byte[1], 0, 1);
        if (Mounts.bytesDirtied() > before) {
          return true;
        }
      }
    } catch (IOException e) {
      // What cannot be shown is not promised.
    }
    return false;
  }

  void growTo(long size) throws IOException {
    byte[] zeros = new byte[Math.toIntExact(size - segment.byteSize())];
    write(segment.byteSize(), zeros, 0, zeros.length);
    requireNonNull(file).getFD().sync();
  }

  void load(long offset, byte[] target, int from, int length) throws IOException {
    try {
      MemorySegment.copy(segment, ValueLayout.JAVA_BYTE, offset, target, from, length);
    } catch (InternalError e) {
      throw unreadable(offset, e);
    }
  }

  /** On tmpfs, even reading a hole through a mapping needs a free page. */
  private IOException unreadable(long offset, InternalError fault) {
    boolean full = file != null && path.toFile().getUsableSpace() == 0;
    String reason = full ? "No space left on device for a sparse file" : "I/O error";
    return new IOException(path + ": cannot read at offset " + offset + ": " + reason, fault);
  }

  void store(long offset, byte[] source, int from, int length) {
    MemorySegment.copy(source, from, segment, ValueLayout.JAVA_BYTE, offset, length);
  }

  long word(long offset) {
    return (long) WORD.getVolatile(segment, offset);
  }

  void putWord(long offset, long value) {
    WORD.setRelease(segment, offset, value);
  }

  /** With a slice of their own and constant offsets, a store compiles to few instructions. */
  Notes notes(long offset, int length) {
    MemorySegment words = segment.asSlice(offset, length);
    return (at, value) -> WORD.setRelease(words, (long) at, value);
  }

  void raise(long offset, long value) {
    long seen = word(offset);
    while (seen < value && !WORD.compareAndSet(segment, offset, seen, value)) {
      seen = word(offset);
    }
  }

  /** Calls msync, or on a synchronous mapping writes the cache lines back and fences. */
  void force(long offset, long length) throws IOException {
    if (segment.isReadOnly()) { // Linux would ignore the msync
      requireNonNull(file).getFD().sync();
      return;
    }
    try {
      slice(offset, length).force();
    } catch (UncheckedIOException e) {
      throw new IOException(path + ": sync failed: " + e.getMessage(), e);
    }
    if (MAC) { // there, only a channel's force also empties the disk's own cache
      try (var channel = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE)) {
        channel.force(false);
      }
    }
  }

  /** A sync that throws stops its log, which a heap that is full for a moment should not do. */
  private MemorySegment slice(long offset, long length) {
    for (int attempt = 1; ; attempt++) {
      try {
        return segment.asSlice(offset, length);
      } catch (OutOfMemoryError e) {
        if (attempt == SLICE_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(SLICE_PAUSE_NANOS);
      }
    }
  }

  /**
   * Takes a range out of the page tables, and leaves it in the page cache. A clean page that is
   * mapped takes a fault of its own at the next store. If it is not mapped, Linux can make its
   * whole folio writable in one fault.
   */
  void unload(long offset, long length) {
    try {
      slice(offset, length).unload();
    } catch (UncheckedIOException e) {
      // It is only advice, which the kernel refuses for memory that the process has locked.
    }
  }

  /** Fills the page tables now, so that the first lap does not pay a fault for every page. */
  void prefault() {
    if (segment.isMapped()) {
      segment.load();
    }
  }

  long identity() throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    // An inode number can be reused; the birth time tells the files apart.
    return 31 * attributes.creationTime().to(TimeUnit.NANOSECONDS)
        + Objects.hashCode(attributes.fileKey());
  }

  /**
   * Writes pages again as they are. That fills a hole, which reads as zeros, and ends the sharing
   * of a block with a copy, of which nothing tells.
   */
  void allocate(boolean everyPage) throws IOException {
    if (file == null) {
      return;
    }
    byte[] pages = new byte[everyPage ? 16 * PAGE : PAGE];
    long offset = 0;
    try {
      for (; offset + PAGE <= segment.byteSize(); offset += pages.length) {
        int length = (int) Math.min(pages.length, segment.byteSize() - offset);
        if (everyPage || isZeroPage(offset)) {
          MemorySegment.copy(segment, ValueLayout.JAVA_BYTE, offset, pages, 0, length);
          write(offset, pages, 0, length);
        }
      }
      file.getFD().sync();
    } catch (InternalError e) {
      throw unreadable(offset, e);
    } catch (IOException e) {
      throw new IOException(path + ": cannot allocate its blocks: " + e.getMessage(), e);
    }
  }

  private boolean isZeroPage(long offset) {
    for (int at = 0; at < PAGE; at += Long.BYTES) {
      if (word(offset + at) != 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    while (arena.scope().isAlive()) {
      try {
        arena.close();
      } catch (IllegalStateException e) {
        // Another thread is in a sync, which holds the arena until it returns.
        LockSupport.parkNanos(100_000);
      }
    }
    descriptor.close();
  }
}
