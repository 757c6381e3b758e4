package io.nvlog.internal.medium;

import io.nvlog.error.MediumUnavailableException;
import io.nvlog.internal.libpmem.LibPmem;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** The calls into libpmem. Ask {@link #problem()} before any other. */
@SuppressWarnings("restricted")
public final class Pmem {
  /** A critical call holds up safepoints, so long copies are made in pieces. */
  private static final int MAX_COPY = 64 << 10;

  private static final Optional<String> PROBLEM = probe();

  private Pmem() {}

  /** Returns why libpmem cannot be used and what to do about it, or nothing if it can. */
  public static Optional<String> problem() {
    return PROBLEM;
  }

  /** Without the library, merely touching the bindings fails their class for good. */
  private static Optional<String> probe() {
    try (Arena arena = Arena.ofConfined()) {
      return SymbolLookup.libraryLookup("libpmem.so.1", arena).find("pmem_memcpy").isPresent()
          ? Optional.empty()
          : Optional.of("libpmem is too old; install version 1.5 or later");
    } catch (IllegalArgumentException e) {
      return Optional.of(
          "libpmem.so.1 was not found; install libpmem1 (Debian, Ubuntu) or libpmem (Fedora)");
    } catch (IllegalCallerException e) {
      Module module = Pmem.class.getModule();
      String name = module.isNamed() ? module.getName() : "ALL-UNNAMED";
      return Optional.of("native access is denied; add --enable-native-access=" + name);
    }
  }

  /** Tells whether the CPU's caches survive a power loss, for all persistent memory here (eADR). */
  public static boolean hasAutoFlush() {
    return LibPmem.pmem_has_auto_flush() == 1; // -1 means that it could not tell
  }

  /**
   * Copies bytes, and does not wait for them.
   *
   * @param cached whether to use ordinary stores, and not non-temporal ones. After those, libpmem
   *     flushes unless it {@link #hasAutoFlush}, so either choice is durable after a {@link
   *     #drain}.
   */
  static void copy(long address, byte[] source, int from, int length, boolean cached) {
    int flags = cached ? Calls.CACHED : Calls.NON_TEMPORAL;
    Objects.checkFromIndexSize(from, length, source.length);
    try {
      if (from == 0 && length <= MAX_COPY) {
        // Nearly every frame comes this way, with no slice: the JIT cannot always optimize one
        // away.
        Calls.MEMCPY.invokeExact(address, MemorySegment.ofArray(source), (long) length, flags);
        return;
      }
      for (int done = 0; done < length; done += MAX_COPY) {
        MemorySegment rest = MemorySegment.ofArray(source).asSlice(from + done);
        Calls.MEMCPY.invokeExact(
            address + done, rest, (long) Math.min(MAX_COPY, length - done), flags);
      }
    } catch (Throwable e) {
      throw new IllegalStateException("pmem_memcpy failed", e);
    }
  }

  /** Starts to write back the cache lines of a range. Under eADR, it does nothing. */
  static void flush(MemorySegment range) {
    LibPmem.pmem_flush(range, range.byteSize());
  }

  /** The store fence. */
  static void drain() {
    try {
      Calls.DRAIN.invokeExact();
    } catch (Throwable e) {
      throw new IllegalStateException("pmem_drain failed", e);
    }
  }

  /** Maps the whole of a DAX device, until the arena is closed. */
  static MemorySegment mapDevice(Path device, Arena arena) throws IOException {
    try (Arena call = Arena.ofConfined()) {
      MemorySegment length = call.allocate(ValueLayout.JAVA_LONG);
      MemorySegment name = call.allocateFrom(device.toString());
      MemorySegment base = LibPmem.pmem_map_file(name, 0, 0, 0, length, MemorySegment.NULL);
      if (base.address() == 0) {
        String reason = LibPmem.pmem_errormsg().reinterpret(Integer.MAX_VALUE).getString(0);
        throw new MediumUnavailableException(device, "cannot map the device: " + reason, null);
      }
      long size = length.get(ValueLayout.JAVA_LONG, 0);
      return base.reinterpret(size, arena, mapping -> LibPmem.pmem_unmap(mapping, size));
    }
  }

  /** Critical handles skip the thread-state change, and take heap arrays. Loaded on first use. */
  private static final class Calls {
    static final int CACHED = LibPmem.PMEM_F_MEM_NODRAIN() | LibPmem.PMEM_F_MEM_TEMPORAL();
    static final int NON_TEMPORAL = LibPmem.PMEM_F_MEM_NODRAIN() | LibPmem.PMEM_F_MEM_NONTEMPORAL();

    /** The generated descriptor, with the target as a number and without the result. */
    static final MethodHandle MEMCPY =
        Linker.nativeLinker()
            .downcallHandle(
                LibPmem.pmem_memcpy$address(),
                FunctionDescriptor.ofVoid(
                    LibPmem.C_LONG, LibPmem.C_POINTER, LibPmem.C_LONG, LibPmem.C_INT),
                Linker.Option.critical(true));

    static final MethodHandle DRAIN =
        Linker.nativeLinker()
            .downcallHandle(
                LibPmem.pmem_drain$address(),
                LibPmem.pmem_drain$descriptor(),
                Linker.Option.critical(false));

    private Calls() {}
  }
}
