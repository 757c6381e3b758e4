package io.nvlog.internal.follow;

import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Observed;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * One ring file that another process may be writing, and its header. As a source of frames it gives
 * whatever the ring holds, also from another lap. Not thread-safe.
 */
final class WatchedRing implements FrameSource {
  private final Path file;
  private final Observed observed;
  private final long fileIdentity;
  private final Ring ring;

  /** The sequence numbers of the header's two copies, from just before it was read. */
  private final byte[] sequences = new byte[2 * Long.BYTES];

  private final byte[] latestSequences = new byte[sequences.length];
  private Header header;

  private WatchedRing(Path file, long fileIdentity, Observed observed) throws IOException {
    this.file = file;
    this.observed = observed;
    this.fileIdentity = fileIdentity;
    this.header = RingFiles.readHeader(file, observed.device());
    this.ring = new Ring(observed.device(), header.superblock());
  }

  static WatchedRing open(Disk disk, Path file) throws IOException {
    // The identity goes by the path. Read after the mapping, it could be that of a newer file.
    long fileIdentity;
    try (Observed earlier = disk.observe(file)) {
      fileIdentity = earlier.device().fileIdentity();
    }
    return Resources.gather(
        resources -> new WatchedRing(file, fileIdentity, resources.add(disk.observe(file))));
  }

  /** Returns the superblock as it is now. That takes two loads, unless it has changed. */
  Superblock block() throws IOException {
    for (int copy = 0; copy < 2; copy++) {
      long offset = (long) copy * SuperblockLayout.COPY_LENGTH + SuperblockLayout.SEQUENCE;
      observed.device().load(offset, latestSequences, copy * Long.BYTES, Long.BYTES);
    }
    if (!Arrays.equals(latestSequences, sequences)) {
      header = RingFiles.readHeader(file, observed.device());
      System.arraycopy(latestSequences, 0, sequences, 0, sequences.length);
    }
    return header.superblock();
  }

  /** Returns an LSN that no frame has passed so far. */
  long limit() throws IOException {
    return RingFiles.readHeader(file, observed.device()).limit();
  }

  /** Tells whether the path now leads to another file, as it does after a resize. */
  boolean isReplaced() throws IOException {
    return observed.device().fileIdentity() != fileIdentity;
  }

  /** Puts on stable storage what a writer on a disk has written. */
  void sync() throws IOException {
    observed.sync();
  }

  /** Puts on stable storage what a writer on persistent memory has stored in a range. */
  void flush(long fromLsn, long toLsn) throws IOException {
    long offset = fromLsn % ring.capacity();
    long length = Math.min(toLsn - fromLsn, ring.capacity());
    long first = Math.min(length, ring.capacity() - offset);
    observed.flush(SuperblockLayout.HEADER_LENGTH + offset, first);
    if (first < length) {
      observed.flush(SuperblockLayout.HEADER_LENGTH, length - first);
    }
  }

  @Override
  public void read(long lsn, byte[] target, int from, int length) throws IOException {
    ring.load(lsn, target, from, length);
  }

  @Override
  public Path fileOf(long lsn) {
    return file;
  }

  @Override
  public void close() throws IOException {
    observed.close();
  }
}
