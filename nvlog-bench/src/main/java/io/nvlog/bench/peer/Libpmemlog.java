package io.nvlog.bench.peer;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.contender.UnavailableException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/**
 * PMDK's log, called as a C program would: the payload is in native memory already. It has no
 * checksum and no record boundaries. When the pool is full it is rewound, which is one store.
 */
public final class Libpmemlog implements Target {
  private static final int OWNER_ONLY = 0b110_000_000;
  private static final int PAGE = 4096;

  private final Arena arena = Arena.ofAuto();
  private final MemorySegment pool;
  private final long capacity;

  /** Creates a pool, and touches all its pages. */
  public Libpmemlog(Config config) throws IOException {
    try {
      library();
    } catch (IllegalArgumentException _) {
      throw new UnavailableException(
          "it is not installed; on Debian or Ubuntu, 'apt-get install libpmemlog1' installs it");
    }
    if (!config.dax()) {
      forceFlushInstructions();
    }
    MemorySegment path = arena.allocateFrom(config.path().toString());
    pool = (MemorySegment) call(Native.CREATE, path, config.ringBytes(), OWNER_ONLY);
    if (pool.equals(MemorySegment.NULL)) {
      var message = (MemorySegment) call(Native.ERRORMSG);
      throw new IOException("pmemlog_create: " + message.reinterpret(Long.MAX_VALUE).getString(0));
    }
    capacity = (long) call(Native.NBYTE, pool);
    MemorySegment zeros = arena.allocate(capacity / PAGE * PAGE / 16);
    while (tryAppend(zeros)) {
      // until the pool is full
    }
    call(Native.REWIND, pool);
  }

  /** Without DAX it would call msync, which on tmpfs does nothing. */
  private void forceFlushInstructions() throws UnavailableException {
    call(Native.SETENV, arena.allocateFrom("PMEM_IS_PMEM_FORCE"), arena.allocateFrom("1"), 1);
    if ((int) call(Native.IS_PMEM, arena.allocate(PAGE), (long) PAGE) != 1) {
      throw new UnavailableException("libpmem ignored PMEM_IS_PMEM_FORCE, and would not flush");
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    if (payload.length > capacity) {
      throw new IllegalArgumentException(
          "a record of %d bytes does not fit in a pool of %d".formatted(payload.length, capacity));
    }
    MemorySegment source = Arena.global().allocateFrom(JAVA_BYTE, payload);
    return () -> {
      while (!tryAppend(source)) {
        rewindIfFull(payload.length);
      }
      return 1;
    };
  }

  private boolean tryAppend(MemorySegment source) {
    try {
      // Not a critical call, as it may sleep on the pool's lock.
      return (int) Native.APPEND.invokeExact(pool, source, source.byteSize()) == 0;
    } catch (Throwable e) {
      throw new IllegalStateException("pmemlog_append failed", e);
    }
  }

  private synchronized void rewindIfFull(int length) {
    if ((long) call(Native.TELL, pool) + length > capacity) {
      call(Native.REWIND, pool);
    }
  }

  @Override
  public void close() {
    call(Native.CLOSE, pool);
  }

  private static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("a call to libpmemlog failed", e);
    }
  }

  private static SymbolLookup library() {
    return SymbolLookup.libraryLookup("libpmemlog.so.1", Arena.global());
  }

  private static final class Native {
    static final MethodHandle CREATE =
        link("pmemlog_create", FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT));
    static final MethodHandle APPEND =
        link("pmemlog_append", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG));
    static final MethodHandle NBYTE =
        link("pmemlog_nbyte", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle TELL =
        link("pmemlog_tell", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle REWIND = link("pmemlog_rewind", FunctionDescriptor.ofVoid(ADDRESS));
    static final MethodHandle CLOSE = link("pmemlog_close", FunctionDescriptor.ofVoid(ADDRESS));
    static final MethodHandle ERRORMSG = link("pmemlog_errormsg", FunctionDescriptor.of(ADDRESS));
    static final MethodHandle IS_PMEM =
        link("pmem_is_pmem", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG));
    static final MethodHandle SETENV =
        link("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));

    /** The lookup also finds what the library itself links: libpmem and libc. */
    private static MethodHandle link(String name, FunctionDescriptor descriptor) {
      return Linker.nativeLinker().downcallHandle(library().findOrThrow(name), descriptor);
    }
  }
}
