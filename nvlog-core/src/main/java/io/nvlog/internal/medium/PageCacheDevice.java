package io.nvlog.internal.medium;

import io.nvlog.Medium;

/** Plain stores to the mapping, and msync. */
final class PageCacheDevice extends MappedDevice {
  PageCacheDevice(MappedFile mapped, Backing backing) {
    super(mapped, Medium.PAGE_CACHE, backing);
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) {
    mapped.store(offset, source, from, length);
  }

  @Override
  public void raise(long offset, long value) {
    mapped.raise(offset, value);
  }
}
