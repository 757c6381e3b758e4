package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.io.IOException;

/** A DAX file without libpmem. The JDK cannot flush without a fence, so each store has its own. */
final class JdkDaxDevice extends MappedDevice {
  JdkDaxDevice(MappedFile mapped) {
    super(mapped, Medium.PMEM, Backing.DAX);
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) throws IOException {
    mapped.store(offset, source, from, length);
    mapped.force(offset, length);
  }

  @Override
  public void raise(long offset, long value) throws IOException {
    mapped.raise(offset, value);
    mapped.force(offset, Long.BYTES);
  }
}
