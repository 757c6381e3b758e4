package io.nvlog.internal.medium;

import io.nvlog.Durability;
import io.nvlog.Medium;
import java.io.IOException;

/** What the media share: a mapping to read from and to sync. */
abstract sealed class MappedDevice implements Device
    permits FileDevice, JdkDaxDevice, LibpmemDevice, PageCacheDevice {
  /** After a shorter sync, the next stores would soon map the same pages again. */
  private static final int MIN_UNLOAD_LENGTH = 256 << 10;

  final MappedFile mapped;

  private final Medium medium;
  private final Backing backing;

  /** What holds the file's bytes. */
  enum Backing {
    DAX,
    DISK,
    MEMORY,

    /** Something that takes syncs, and loses its bytes with the power all the same. */
    VOLATILE,

    /** An overlay, which does not tell what is under it. */
    OVERLAY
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
  public Durability durability() {
    return medium == Medium.PMEM ? Durability.POWER_LOSS : Durability.PROCESS_CRASH;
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
    return backing != Backing.DAX && backing != Backing.MEMORY;
  }

  @Override
  public void sync(long offset, long length) throws IOException {
    if (syncBlocks()) {
      mapped.force(offset, length);
      if (length >= MIN_UNLOAD_LENGTH) {
        mapped.unload(offset, length);
      }
    }
  }

  @Override
  public final Notes notes(long offset, int length) {
    return mapped.notes(offset, length);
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
    // To FILE a full disk is an error. To a mapping it is a signal, so no block may be shared.
    mapped.allocate(medium != Medium.FILE && Mounts.mayShareBlocks(mapped.path()));
  }

  @Override
  public final void prefault() {
    if (!syncBlocks()) {
      mapped.prefault();
    } else {
      mapped.unload(0, size());
    }
  }

  @Override
  public void close() throws IOException {
    mapped.close();
  }
}
