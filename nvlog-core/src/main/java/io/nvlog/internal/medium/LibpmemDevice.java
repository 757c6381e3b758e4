package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.util.Objects;

/**
 * Stores and a store fence, through libpmem: {@code PMEM} and its emulation.
 *
 * <p>The stores are non-temporal, which means that they bypass the CPU's caches. Where those caches
 * survive a power loss (eADR), real persistent memory gets ordinary stores, and a commit does not
 * wait for the memory. The emulation never does, so that it costs the same on every machine.
 */
final class LibpmemDevice extends MappedDevice {
  private final long address;
  private final long size;
  private final long writeLatencyNanos;
  private final boolean cachedStores;

  LibpmemDevice(MappedFile mapped, Backing backing, long writeLatencyNanos) {
    this(mapped, backing, writeLatencyNanos, Pmem.hasAutoFlush());
  }

  LibpmemDevice(MappedFile mapped, Backing backing, long writeLatencyNanos, boolean eadr) {
    super(mapped, backing == Backing.DAX ? Medium.PMEM : Medium.EMULATED_PMEM, backing);
    this.address = mapped.segment().address();
    this.size = mapped.segment().byteSize();
    this.writeLatencyNanos = writeLatencyNanos;
    this.cachedStores = eadr && backing == Backing.DAX;
  }

  boolean usesCachedStores() {
    return cachedStores;
  }

  @Override
  public boolean usesLibpmem() {
    return true;
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) {
    // A raw address, because a shared arena would count every call on one contended word.
    Objects.checkFromIndexSize(offset, length, size);
    Pmem.copy(address + offset, source, from, length, cachedStores);
  }

  @Override
  public void raise(long offset, long value) {
    mapped.raise(offset, value);
    Pmem.flush(mapped.segment().asSlice(offset, Long.BYTES));
  }

  @Override
  public void fence() {
    Pmem.drain();
    if (writeLatencyNanos > 0) {
      long start = System.nanoTime();
      while (System.nanoTime() - start < writeLatencyNanos) {
        Thread.onSpinWait();
      }
    }
  }
}
