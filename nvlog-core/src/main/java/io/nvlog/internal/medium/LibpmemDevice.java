package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.util.Objects;

/** Non-temporal stores and a store fence, through libpmem: {@code PMEM} and its emulation. */
final class LibpmemDevice extends MappedDevice {
  private final long address;
  private final long size;
  private final long writeLatencyNanos;

  LibpmemDevice(MappedFile mapped, Backing backing, long writeLatencyNanos) {
    super(mapped, backing == Backing.DAX ? Medium.PMEM : Medium.EMULATED_PMEM, backing);
    this.address = mapped.segment().address();
    this.size = mapped.segment().byteSize();
    this.writeLatencyNanos = writeLatencyNanos;
  }

  @Override
  public boolean usesLibpmem() {
    return true;
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) {
    // A raw address, because a shared arena would count every call on one contended word.
    Objects.checkFromIndexSize(offset, length, size);
    Pmem.copy(address + offset, source, from, length);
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
