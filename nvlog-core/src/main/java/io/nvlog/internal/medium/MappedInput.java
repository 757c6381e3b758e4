package io.nvlog.internal.medium;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file that is read through a mapping, and takes no descriptor. */
final class MappedInput implements Disk.Input {
  private final Path file;
  private final Arena arena;
  private final MemorySegment bytes;

  private MappedInput(Path file, Arena arena, MemorySegment bytes) {
    this.file = file;
    this.arena = arena;
    this.bytes = bytes;
  }

  @SuppressWarnings("MustBeClosedChecker") // close() closes the arena
  static MappedInput open(Path file) throws IOException {
    Arena arena = Arena.ofShared();
    try {
      return new MappedInput(file, arena, map(file, arena));
    } catch (IOException | RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  private static MemorySegment map(Path file, Arena arena) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try (FileChannel channel = FileChannel.open(file)) {
          return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
        } catch (ClosedByInterruptException e) {
          interrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void read(long offset, byte[] target, int from, int length) throws IOException {
    if (offset + length > bytes.byteSize()) {
      throw new EOFException(file.toString());
    }
    try {
      MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, offset, target, from, length);
    } catch (InternalError e) {
      throw new IOException(file + ": cannot read at offset " + offset + ": I/O error", e);
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
