package io.nvlog.bench.contender;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.MemoryOptions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * A mapped file that is written with the cheapest call to libpmem that Java can make. It shares no
 * code with nvlog, so that a slowdown there cannot move the baselines too.
 */
final class PmemRing implements AutoCloseable {
  private static final int PMEM_F_MEM_NONTEMPORAL = 1 << 1;

  private final Arena arena = Arena.ofShared();
  private final long address;

  PmemRing(Path file, long bytes) throws IOException {
    findMemcpy(); // fails here with a message, and not later in a class initializer
    try (FileChannel channel = Preallocated.create(file, bytes)) {
      address = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena).address();
    }
  }

  /** One copy, and one fence. The caller keeps within the ring, and stops before closing it. */
  void persist(long offset, MemorySegment source) {
    try {
      Native.MEMCPY.invokeExact(
          address + offset, source, source.byteSize(), PMEM_F_MEM_NONTEMPORAL);
    } catch (Throwable e) {
      throw new IllegalStateException("pmem_memcpy failed", e);
    }
  }

  @Override
  public void close() {
    arena.close();
  }

  private static MemorySegment findMemcpy() {
    try {
      return SymbolLookup.libraryLookup("libpmem.so.1", Arena.global()).findOrThrow("pmem_memcpy");
    } catch (IllegalArgumentException _) {
      throw new BenchException("this benchmark needs libpmem. " + MemoryOptions.INSTALL_LIBPMEM);
    }
  }

  private static final class Native {
    static final MethodHandle MEMCPY =
        Linker.nativeLinker()
            .downcallHandle(
                findMemcpy(),
                FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_INT),
                Linker.Option.critical(true));
  }
}
