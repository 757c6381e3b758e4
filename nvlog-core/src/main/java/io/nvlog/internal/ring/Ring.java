package io.nvlog.internal.ring;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import java.io.IOException;

/** A device's ring, addressed by LSN. A frame that reaches the end goes on at the start. */
public final class Ring {
  private static final long START = SuperblockLayout.HEADER_LENGTH;

  private final Device device;
  private final long capacity;
  private final Frame layout;
  private final Jumps jumps;

  /** Where the lap of a recent store began. It saves a division, and any lap's start is correct. */
  private volatile long lapLsn;

  /** Views the ring that a superblock describes. */
  public Ring(Device device, Superblock block) {
    this.device = device;
    this.capacity = block.capacity();
    this.layout = new Frame(block.identity().salt());
    this.jumps = block.jumps();
  }

  /** Returns the size in bytes. */
  public long capacity() {
    return capacity;
  }

  /** Returns the layout of this log's frames. */
  public Frame layout() {
    return layout;
  }

  /** Returns the device. */
  public Device device() {
    return device;
  }

  /** As {@link Device#store}. */
  public void store(long lsn, byte[] source, int from, int length) throws IOException {
    long offset = lsn - lapLsn;
    if (offset < 0 || offset >= capacity) {
      offset = lsn % capacity;
      lapLsn = lsn - offset;
    }
    int first = (int) Math.min(length, capacity - offset);
    device.store(START + offset, source, from, first);
    if (first < length) {
      device.store(START, source, from + first, length - first);
    }
  }

  /**
   * Stores each frame of a buffer that lies from one LSN up to another at its own LSN. Neighbours
   * go in one copy.
   */
  public void storeFrames(byte[] frames, int length, long fromLsn, long toLsn) throws IOException {
    int at = 0;
    while (at < length && layout.lsn(frames, at) < fromLsn) {
      at += Frame.footprint(frames, at);
    }
    while (at < length && layout.lsn(frames, at) < toLsn) {
      int start = at;
      long lsn = layout.lsn(frames, start);
      do {
        at += Frame.footprint(frames, at);
      } while (at < length
          && layout.lsn(frames, at) == lsn + at - start
          && lsn + at - start < toLsn);
      store(lsn, frames, start, at - start);
    }
  }

  /** As {@link Device#load}, from an LSN or from its {@linkplain Jumps#place place}. */
  public void load(long lsn, byte[] target, int from, int length) throws IOException {
    long offset = jumps.place(lsn) % capacity;
    int first = (int) Math.min(length, capacity - offset);
    device.load(START + offset, target, from, first);
    if (first < length) {
      device.load(START, target, from + first, length - first);
    }
  }

  /** As {@link Device#fence}. */
  public void fence() {
    device.fence();
  }

  /** As {@link Device#sync}. */
  public void sync(long fromLsn, long toLsn) throws IOException {
    long offset = fromLsn % capacity;
    if (offset + (toLsn - fromLsn) <= capacity) {
      device.sync(START + offset, toLsn - fromLsn);
    } else {
      device.sync(START, capacity);
    }
  }
}
