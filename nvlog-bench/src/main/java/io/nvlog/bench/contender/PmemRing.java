package io.nvlog.bench.contender;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.nvlog.bench.support.MemoryOptions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;

/**
 * A mapped file that is written with the cheapest call to libpmem that Java can make. It shares no
 * code with nvlog, so that a slowdown there cannot move the baselines too.
 */
final class PmemRing implements AutoCloseable {
  private static final int PMEM_F_MEM_NODRAIN = 1;
  private static final int PMEM_F_MEM_NONTEMPORAL = 1 << 1;

  private final Arena arena = Arena.ofShared();
  private final Config config;
  private final long address;

  PmemRing(Config config) throws IOException {
    try {
      findMemcpy(); // fails here with a message, and not later in a class initializer
    } catch (IllegalArgumentException _) {
      throw new UnavailableException("it needs libpmem. " + MemoryOptions.INSTALL_LIBPMEM);
    }
    this.config = config;
    try (FileChannel channel = Preallocated.create(config.path(), config.ringBytes())) {
      MemorySegment ring = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
      address = ring.fill((byte) 0).address(); // takes the page faults now
    }
  }

  /**
   * One copy past the cache, and if asked one fence, which covers the thread's earlier copies too.
   * The caller keeps within the ring, and stops before closing it.
   */
  void copy(long offset, MemorySegment source, boolean fence) {
    int flags = PMEM_F_MEM_NONTEMPORAL | (fence ? 0 : PMEM_F_MEM_NODRAIN);
    try {
      Native.MEMCPY.invokeExact(address + offset, source, source.byteSize(), flags);
    } catch (Throwable e) {
      throw new IllegalStateException("pmem_memcpy failed", e);
    }
    if (fence) {
      config.emulateLatency();
    }
  }

  @Override
  public void close() {
    arena.close();
  }

  private static MemorySegment findMemcpy() {
    return SymbolLookup.libraryLookup("libpmem.so.1", Arena.global()).findOrThrow("pmem_memcpy");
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
