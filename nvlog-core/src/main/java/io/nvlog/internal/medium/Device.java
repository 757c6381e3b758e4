package io.nvlog.internal.medium;

import io.nvlog.Durability;
import io.nvlog.Medium;
import java.io.IOException;

/**
 * A mapped file or device. Thread-safe.
 *
 * <p>Bytes are on stable storage after {@link #store}, a {@link #fence} on the same thread, and a
 * {@link #sync} on any. Each medium needs only one of the last two, and makes the other free.
 * Before that, any of the bytes may have landed or not, in any order, in aligned units of at least
 * 8.
 */
public interface Device extends Contents {
  /** Returns the medium, which is never {@link Medium#AUTO}. */
  Medium medium();

  /** Returns what a commit survives. */
  Durability durability();

  /** Tells whether stores and fences go through libpmem. */
  boolean usesLibpmem();

  /** Copies bytes in. The caller makes sure that the device is not closed meanwhile. */
  void store(long offset, byte[] source, int from, int length) throws IOException;

  /**
   * Raises an aligned little-endian word to at least {@code value}. It counts as a store by this
   * thread even if another had raised the word first. Unless {@link #syncBlocks}, it is atomic. It
   * may race with {@link #close}.
   */
  void raise(long offset, long value) throws IOException;

  /** Returns a part of the file to keep notes in. Not for {@link Medium#FILE}. */
  Notes notes(long offset, int length);

  /**
   * Waits until this thread's stores are in memory, and visible to other threads. It covers one
   * CPU, so a virtual thread must not block between a store and its fence.
   */
  void fence();

  /**
   * Puts a range on stable storage. The kernel reports a failed write-back once, to one caller, so
   * callers take turns, and trust no sync after one has failed.
   */
  void sync(long offset, long length) throws IOException;

  /** Tells whether {@link #sync} can wait for a disk, and is not free. */
  default boolean syncBlocks() {
    return medium() != Medium.PMEM;
  }

  /** Returns a number that changes when the file is replaced by a copy. */
  long fileIdentity() throws IOException;

  /** Gives the file blocks of its own throughout, so that no later store finds the disk full. */
  void allocate() throws IOException;

  /** Lengthens the file with zeros, durably. Only a new mapping shows them. */
  void growTo(long size) throws IOException;

  /** Takes the page faults of the first lap now, where that needs no disk. */
  void prefault();
}
