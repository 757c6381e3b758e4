package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Plain stores to the mapping, and msync. */
final class PageCacheDevice extends MappedDevice {
  /** A loop of this many rounds is one that no compiler can count, so it keeps its safepoint. */
  private volatile int one = 1;

  private final MemorySegment segment;

  PageCacheDevice(MappedFile mapped, Backing backing) {
    super(mapped, Medium.PAGE_CACHE, backing);
    this.segment = mapped.segment();
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) {
    MemorySegment.copy(source, from, segment, ValueLayout.JAVA_BYTE, offset, length);
    for (int round = 0; round < one; round++) {
      // If the disk has no block for a page, compiled code skips the store, and throws at its next
      // safepoint. That has to be here, before the caller counts the bytes as stored.
    }
  }

  @Override
  public void raise(long offset, long value) {
    if (syncBlocks()) {
      // The JVM outlives a fault in a plain store, but not one in a compare-and-set.
      mapped.putWord(offset, Math.max(value, mapped.word(offset)));
    } else {
      mapped.raise(offset, value);
    }
  }
}
