package io.nvlog.internal.medium;

import io.nvlog.Durability;
import io.nvlog.Medium;
import java.io.IOException;

/** What the media share: a mapping to read from and to sync. */
abstract sealed class MappedDevice implements Device
    permits FileDevice, JdkDaxDevice, LibpmemDevice, PageCacheDevice {
  final MappedFile mapped;

  private final Medium medium;
  private final Backing backing;

  /** What holds the file's bytes. */
  enum Backing {
    DAX,
    DISK,
    MEMORY
  }

  MappedDevice(MappedFile mapped, Medium medium, Backing backing) {
    this.mapped = mapped;
    this.medium = medium;
    this.backing = backing;
  }

  @Override
  public final Medium medium() {
    return medium;
  }

  @Override
  public final Durability durability() {
    return medium == Medium.PMEM || (medium == Medium.FILE && backing == Backing.DISK)
        ? Durability.POWER_LOSS
        : Durability.PROCESS_CRASH;
  }

  @Override
  public boolean usesLibpmem() {
    return false;
  }

  @Override
  public final long size() {
    return mapped.segment().byteSize();
  }

  @Override
  public void fence() {}

  @Override
  public final boolean syncBlocks() {
    return backing == Backing.DISK || medium == Medium.FILE;
  }

  @Override
  public void sync(long offset, long length) throws IOException {
    if (syncBlocks()) {
      mapped.force(offset, length);
    }
  }

  @Override
  public final void note(long offset, long value) {
    mapped.putWord(offset, value);
  }

  @Override
  public final void growTo(long size) throws IOException {
    mapped.growTo(size);
  }

  @Override
  public final void load(long offset, byte[] target, int from, int length) throws IOException {
    mapped.load(offset, target, from, length);
  }

  @Override
  public final long fileIdentity() throws IOException {
    return mapped.identity();
  }

  @Override
  public final void allocate() throws IOException {
    mapped.allocate();
  }

  @Override
  public final void prefault() {
    if (!syncBlocks()) {
      mapped.prefault();
    }
  }

  @Override
  public void close() throws IOException {
    mapped.close();
  }
}
